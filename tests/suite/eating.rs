//! The five rules of eating.

use emberpond::sim::{
    bodies::Position,
    cells::{Cell, Inside},
    settings::Life,
};

use crate::support::*;

fn cell(name: &str, x: f64, speed: f64, radius: f64) -> String {
    body("cell", name, [x, 0.0], [speed, 0.0], radius)
}

fn pond(cells: &[String]) -> Pond {
    Pond::new(&(arena("") + &cells.concat())).reporting()
}

fn big_meets_small() -> Pond {
    pond(&[cell("big", -2.01, 1.0, 1.0), cell("small", 0.5, 0.0, 0.5)])
}

#[test]
fn a_cell_swims_straight_on() {
    let mut pond = pond(&[body("cell", "cell", [0.0, 0.0], [3.0, -1.0], 0.5)]);
    assert_near(pond.run(4.0).position("cell"), [12.0, -4.0], 1e-9);
}

#[test]
fn the_larger_swallows_the_smaller_at_the_instant_they_touch() {
    let mut pond = pond(&[cell("big", 0.0, 0.0, 1.0), cell("small", 6.55, -5.0, 0.5)]);
    assert_close(pond.run_until("swallow big small"), 1.01, 1e-12);
    assert_eq!((pond.predator_of("small"), pond.impacts()), (Some("big"), 0));
}

#[test]
fn touching_is_enough_for_a_meal() {
    assert_eq!(
        pond(&[cell("big", 0.0, 0.0, 1.0), cell("small", 1.5, 0.0, 0.5)])
            .run_until("swallow big small"),
        0.0
    );
}

#[test]
fn of_two_equals_the_one_moving_faster_toward_the_other_wins() {
    let sideways = body("cell", "sideways", [1.0, -9.0], [-0.5, 9.0], 1.0);
    assert_eq!(
        pond(&[cell("direct", -2.49, 1.0, 1.0), sideways]).run(1.2).times_of("swallow").len(),
        1
    );
    assert_eq!(
        pond(&[cell("slow", -2.0, 1.0, 1.0), cell("fast", 2.0, -1.1, 1.0)])
            .run(2.0)
            .predator_of("slow"),
        Some("fast")
    );
    assert_eq!(
        pond(&[cell("fast", -2.0, 3.0, 1.0), cell("fleeing", 2.0, 1.0, 1.0)])
            .run(2.0)
            .predator_of("fleeing"),
        Some("fast")
    );
}

#[test]
fn a_perfect_tie_bounces() {
    let mut pond = pond(&[cell("left", -2.0, 1.0, 1.0), cell("right", 2.0, -1.0, 1.0)]);
    assert_near(pond.run(2.0).velocity("left"), [-1.0, 0.0], 1e-12);
    assert_eq!(pond.count::<Inside>(), 0);
}

#[test]
fn cells_do_not_eat_balls() {
    let mut pond =
        pond(&[cell("cell", -2.0, 1.0, 1.0), body("ball", "ball", [0.0, 0.0], [0.0, 0.0], 0.2)]);
    assert_near(pond.run(2.0).velocity("ball"), [1.0, 0.0], 1e-12);
}

#[test]
fn prey_swims_inside_and_escapes_once_far_enough_from_the_centre() {
    let mut pond = big_meets_small();
    pond.run_until("swallow");
    let distance = |pond: &Pond| pond.position("small").distance(pond.position("big"));
    assert!(distance(pond.run(0.6)) < pond.radius("big") - pond.radius("small"));

    let needed = Life::default().escape_distance * (Life::default().growth + 0.5);
    while pond.predator_of("small").is_some() {
        assert!(distance(&pond) < needed);
        pond.tick();
    }
    assert_close(distance(&pond), needed, 1e-9);
    assert_eq!(pond.times_of("escape big small").len(), 1);
}

#[test]
fn escaped_prey_is_safe_for_a_moment_and_then_not() {
    for (wait, eaten) in [(0.0, false), (Life::default().safe_time, true)] {
        let mut pond = big_meets_small();
        pond.run_until("escape");
        assert!(pond.get::<Cell>("small").safe_for > 0.0);
        let ahead = pond.run(wait).position("big") + pond.velocity("big").normalize() * 1.6;
        let small = pond.entity("small");
        pond.world()
            .entity_mut(small)
            .insert((Position(ahead), emberpond::sim::bodies::Velocity::default()));
        assert_eq!(pond.run(0.5).predator_of("small").is_some(), eaten);
        assert_eq!(pond.impacts(), u64::from(!eaten));
    }
}

#[test]
fn a_predator_grows_and_slows_for_each_prey_and_gives_both_back() {
    let Life { growth, slowdown, .. } = Life::default();
    let mut pond = pond(&[
        cell("big", -2.0, 2.0, 1.0),
        cell("first", 0.0, 0.0, 0.3),
        cell("second", 1.5, 0.0, 0.3),
    ]);
    for prey in [1, 2] {
        pond.run_until("swallow");
        assert_close(pond.run(0.3).radius("big"), growth.powi(prey), 1e-12);
        assert_near(pond.velocity("big"), [2.0 * slowdown.powi(prey), 0.0], 1e-12);
    }
    for prey in [1, 0] {
        pond.run_until("escape");
        assert_close(pond.radius("big"), growth.powi(prey), 1e-12);
        assert_near(pond.velocity("big"), [2.0 * slowdown.powi(prey), 0.0], 1e-12);
    }
}

#[test]
fn the_larger_of_two_predators_gets_the_prey() {
    for side in [1.0, -1.0] {
        let mut pond = pond(&[
            cell("large", 2.71 * side, -side, 1.2),
            cell("prey", 0.0, 0.0, 0.5),
            cell("lesser", -2.51 * side, side, 1.0),
        ]);
        assert_close(pond.run_until("swallow"), 1.01, 1e-12);
        assert_eq!(pond.predator_of("prey"), Some("large"));
    }
}

#[test]
fn when_two_predators_tie_nobody_eats_and_the_impact_law_applies() {
    let mut pond = pond(&[
        cell("left", -2.51, 1.0, 1.0),
        cell("prey", 0.0, 0.0, 0.5),
        cell("right", 2.51, -1.0, 1.0),
    ]);
    pond.run(2.0);
    assert_eq!((pond.count::<Inside>(), pond.impacts()), (0, 1));
    assert_near(pond.velocity("left"), [-1.0, 0.0], 1e-12);
    assert_near(pond.velocity("prey"), [0.0, 0.0], 1e-12);
}

#[test]
fn a_swallowed_predator_keeps_its_own_prey() {
    let mut pond = pond(&[
        cell("small", 0.0, 0.0, 0.3),
        cell("middle", -1.5, 1.0, 0.7),
        cell("large", 7.0, -3.0, 2.0),
    ]);
    pond.run_until("swallow large middle");
    while pond.predator_of("middle").is_some() {
        assert_eq!(pond.predator_of("small"), Some("middle"));
        pond.tick();
    }
    pond.run_until("escape middle small");
}

#[test]
fn growth_waits_for_room_and_flings_nobody() {
    let neighbour = body("ball", "neighbour", [0.0, 2.1], [0.0, 0.0], 1.0);
    let mut pond = pond(&[cell("big", 0.0, 0.0, 1.0), cell("small", 2.0, -1.0, 0.5), neighbour]);
    pond.run(2.0);
    assert!((1.01..1.1).contains(&pond.radius("big")));
    assert_near(pond.position("neighbour"), [0.0, 2.1], 0.0);

    let neighbour = pond.entity("neighbour");
    pond.world().despawn(neighbour);
    assert_close(pond.run(0.3).radius("big"), Life::default().growth, 1e-12);
}

#[test]
fn prey_with_no_free_spot_waits_and_never_crosses_a_wall() {
    let cells = body("cell", "big", [0.0, 0.0], [0.0, 0.0], 1.0)
        + &body("cell", "small", [1.06, 1.06], [0.0, 0.0], 0.5);
    let corners = [[-1.57, -1.57], [1.57, -1.57], [1.57, 1.57], [-1.57, 1.57], [-1.57, -1.57]];
    let cage: String = corners.windows(2).map(|ends| wall(ends[0], ends[1])).collect();
    let mut pond = Pond::new(&(arena("") + &cage + &cells));
    for _ in 0..1200 {
        assert!(pond.tick().position("small").abs().max_element() <= 1.07 + 1e-9);
        assert_eq!(pond.predator_of("small"), Some("big"));
    }

    pond.erase("wall 1");
    pond.run_until("escape big small");
}

#[test]
fn a_classic_pond_stays_in_balance() {
    let mut pond = Pond::built_in("classic");
    for _ in 0..60 {
        assert!(pond.run(5.0).count::<Inside>() <= pond.count::<Cell>() * 2 / 3);
        assert!(pond.worst_overlap() < 1e-6);
    }
    assert!(pond.times_of("escape").len() > 300);
}
