//! The same scene gives the same bits, however it is ordered, turned or paced.

use std::time::Duration;

use bevy::{math::DVec2, prelude::*, time::TimeUpdateStrategy};
use emberpond::{
    scene::Scene,
    sim::{TickSystems, clock::Clock, ids::Id},
};
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_pcg::Pcg32;

use crate::support::*;

const BUSY: &str = "[world]\nsize = [16, 12]\ngravity = [0, -3]\nrestitution = 0.6\n[[firework]]\ntime = 0.5\nposition = [1, 2]\n";

/// Balls and cells on a grid, so that many things happen at the same instant.
fn busy_bodies() -> Vec<String> {
    let mut rng = Pcg32::seed_from_u64(6);
    let bodies = itertools::iproduct!(-7..=7, -5..=0).map(|(x, y)| {
        let kind = if rng.random_bool(0.3) { "cell" } else { "ball" };
        let velocity = [f64::from(rng.random_range(-1..=1)), 0.0];
        body(
            kind,
            &format!("{x} {y}"),
            [x, y].map(f64::from),
            velocity,
            if rng.random() { 0.5 } else { 0.4 },
        )
    });
    bodies.collect()
}

#[test]
fn the_result_is_the_same_at_30_60_and_144_frames_a_second() {
    let scene = BUSY.to_owned() + &busy_bodies().concat();
    let expected = Pond::new(&scene).run(2.0).digest();
    for rate in [30, 60, 144] {
        let mut pond = Pond::new(&scene);
        pond.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / rate));
        pond.app.configure_sets(
            FixedUpdate,
            TickSystems::Begin.run_if(|clock: Res<Clock>| clock.ticks < 120),
        );
        (0..=2 * rate + 2).for_each(|_| pond.app.update());
        assert_eq!(pond.digest(), expected, "at {rate}");
    }
}

#[test]
fn reordering_a_scenes_bodies_changes_no_bit() {
    let mut bodies = busy_bodies();
    let expected = Pond::new(&(BUSY.to_owned() + &bodies.concat())).run(6.0).digest();
    bodies.shuffle(&mut Pcg32::seed_from_u64(7));
    assert_eq!(Pond::new(&(BUSY.to_owned() + &bodies.concat())).run(6.0).digest(), expected);
}

#[test]
fn the_order_of_entities_changes_no_bit() {
    #[derive(Component)]
    struct Moved;

    let busy = scene(&(BUSY.to_owned() + &busy_bodies().concat()));
    for (scene, seconds) in [(busy, 6), (Scene::load("pond".as_ref(), None).unwrap(), 90)] {
        let (mut plain, mut shuffled) = (Pond::of(&scene), Pond::of(&scene));
        let mut rng = Pcg32::seed_from_u64(8);
        for _ in 0..seconds {
            let world = shuffled.world();
            let mut entities: Vec<_> =
                world.query_filtered::<Entity, With<Id>>().iter(world).collect();
            entities.shuffle(&mut rng);
            entities.iter().for_each(|&entity| _ = world.entity_mut(entity).insert(Moved));
            entities[..20]
                .iter()
                .for_each(|&entity| _ = world.entity_mut(entity).remove::<Moved>());
            assert_eq!(shuffled.run(1.0).digest(), plain.run(1.0).digest());
        }
        assert!(!plain.times_of("escape").is_empty());
    }
}

#[test]
fn the_seed_decides_a_crowd() {
    let digest =
        |seed| Pond::of(&Scene::load("pond".as_ref(), Some(seed)).unwrap()).run(5.0).digest();
    assert_eq!(digest(1), digest(1));
    assert_ne!(digest(1), digest(2));
}

#[test]
fn a_mirrored_or_turned_break_gives_the_mirrored_or_turned_result() {
    let rack = itertools::iproduct!(0..5, 0..5).filter(|(row, place)| place <= row);
    let mut balls: Vec<_> = rack
        .map(|(row, place)| {
            (DVec2::new(f64::from(row) * 3f64.sqrt(), f64::from(2 * place - row)), DVec2::ZERO)
        })
        .collect();
    balls.push((DVec2::new(-3.0, 0.7), DVec2::new(1.0, -0.1)));
    let outcome = |map: &dyn Fn(DVec2) -> DVec2, restitution: f64| {
        let tables = (0..).zip(&balls).map(|(name, &(at, velocity))| {
            ball(&format!("{name}"), map(at).into(), map(velocity).into(), 1.0)
        });
        let mut pond = Pond::new(
            &(arena(&format!("restitution = {restitution}")) + &String::from_iter(tables)),
        )
        .reporting();
        pond.run_until("impact");
        Vec::from_iter((0..balls.len()).map(|name| pond.velocity(&format!("{name}"))))
    };
    let maps: [&dyn Fn(DVec2) -> DVec2; 3] =
        [&|point| point * DVec2::new(-1.0, 1.0), &|point| point.perp(), &|point| {
            DVec2::from_angle(2.3).rotate(point)
        }];
    for (map, restitution) in itertools::iproduct!(maps, [1.0, 0.6]) {
        for (plain, mapped) in
            outcome(&|point| point, restitution).into_iter().zip(outcome(map, restitution))
        {
            assert_near(mapped, map(plain).into(), 1e-9);
        }
    }
}
