//! Properties of the impact law, on seeded random groups of touching discs.

use bevy::math::DVec2;
use emberpond::physics::law::{Contact, Group, Method, WALLS};
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_pcg::Pcg32;

const NOISE: f64 = 1e-13;

/// Discs on some sites of a hexagonal lattice, which is full of redundant contacts, or else stuck
/// on one another at random angles.
fn touching_discs(rng: &mut Pcg32, most: usize) -> Group {
    let (count, on_lattice) = (rng.random_range(3..=most), rng.random_bool(0.6));
    let mut centres = vec![DVec2::ZERO];
    while centres.len() < count {
        let sixths =
            if on_lattice { f64::from(rng.random_range(0..6)) } else { rng.random_range(0.0..6.0) };
        let centre = centres[rng.random_range(0..centres.len())]
            + DVec2::from_angle(sixths * std::f64::consts::FRAC_PI_3);
        if centres.iter().all(|other| other.distance(centre) > 1.0 - 1e-9) {
            centres.push(centre);
        }
    }
    let (mut group, spread) = (Group::default(), rng.random_range(0.01..2.0));
    for (index, &centre) in centres.iter().enumerate() {
        let velocity = DVec2::new(rng.random_range(-1.0..1.0), rng.random_range(-1.0..1.0));
        let member = group.add(
            velocity * f64::from(index == 0 || rng.random_bool(0.5)),
            10f64.powf(rng.random_range(-spread..spread)),
        );
        for (other, &there) in centres[..index]
            .iter()
            .enumerate()
            .filter(|(_, there)| there.distance(centre) < 1.0 + 1e-9)
        {
            group.contacts.push(Contact::new(
                other + 1,
                member,
                (centre - there).normalize(),
                NOISE,
            ));
        }
    }
    group
}

fn momentum(group: &Group) -> DVec2 {
    group.bodies().iter().map(|body| body.velocity / body.inverse_mass).sum()
}

fn for_random_groups(count: usize, most: usize, mut check: impl FnMut(Group, f64, &mut Pcg32)) {
    let mut rng = Pcg32::seed_from_u64(4);
    for index in 0..count {
        let restitution = [1.0, 0.0, rng.random()][index % 3];
        check(touching_discs(&mut rng, most), restitution, &mut rng);
    }
}

#[test]
fn every_method_keeps_momentum_gains_no_energy_only_pushes_and_leaves_nothing_approaching() {
    for_random_groups(300, 12, |before, restitution, _| {
        for method in Method::ALL {
            let mut after = before.clone();
            after.resolve(method, restitution, 2000);
            assert!(momentum(&after).abs_diff_eq(momentum(&before), 1e-9), "{method:?}");
            assert!(after.energy() <= before.energy() * (1.0 + 1e-12), "{method:?}");

            let mut replayed = before.clone();
            for (index, contact) in after.contacts.iter().enumerate() {
                assert!(contact.impulse >= 0.0 && after.approach(index) < 1e-10, "{method:?}");
                replayed.push(index, contact.impulse);
            }
            for (a, b) in replayed.bodies().iter().zip(after.bodies()) {
                assert!(
                    a.velocity.abs_diff_eq(b.velocity, 1e-8),
                    "{method:?}: the impulses do not add up"
                );
            }
        }
    });
}

#[test]
fn compose_keeps_all_energy_when_elastic() {
    for_random_groups(200, 30, |mut group, _, _| {
        let energy = group.energy();
        assert_eq!(group.resolve(Method::Compose, 1.0, group.patience()).jam_loss, 0.0);
        assert!((group.energy() / energy - 1.0).abs() < 1e-11);
    });
}

#[test]
fn compose_does_not_depend_on_the_order_of_contacts() {
    for_random_groups(300, 12, |mut group, restitution, rng| {
        let mut shuffled = group.clone();
        shuffled.contacts.shuffle(rng);
        for group in [&mut group, &mut shuffled] {
            group.resolve(Method::Compose, restitution, group.patience());
        }
        for (a, b) in group.bodies().iter().zip(shuffled.bodies()) {
            assert!(a.velocity.abs_diff_eq(b.velocity, 1e-9));
        }
    });
}

/// Feasibility, pushing only, and pushing only where closed are the Karush–Kuhn–Tucker conditions,
/// which prove that a point is the nearest. The large groups take the iterative path.
#[test]
fn the_projection_is_the_nearest_state_with_nothing_approaching() {
    for (count, most, tolerance) in [(300, 20, 1e-10), (8, 200, 1e-7)] {
        for_random_groups(count, most, |mut group, _, rng| {
            group.contacts.push(Contact::new(
                WALLS,
                1,
                DVec2::from_angle(rng.random_range(0.0..6.0)),
                NOISE,
            ));
            group.project();
            for (index, contact) in group.contacts.iter().enumerate() {
                let approach = group.approach(index);
                assert!(
                    approach < tolerance
                        && contact.impulse >= 0.0
                        && (contact.impulse * approach).abs() < 100.0 * tolerance,
                    "{contact:?} approaches at {approach}"
                );
            }
        });
    }
}
