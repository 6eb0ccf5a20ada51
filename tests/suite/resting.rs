//! Sustained contact: sliding, resting, waking and piles.

use bevy::math::DVec2;
use emberpond::sim::{actions::Action, settings::Arena, walls::Wall};

use crate::support::*;

fn falling(restitution: f64) -> String {
    arena(&format!("gravity = [0, -10]\nrestitution = {restitution}"))
}

#[test]
fn a_ball_slides_down_a_slope_at_g_sine_theta() {
    let scene = falling(1.0)
        + &wall([-8.0, 6.0], [40.0, -30.0])
        + &ball("ball", [0.6, 0.8], [0.0, 0.0], 1.0);
    let mut pond = Pond::new(&scene);
    pond.run(2.0);
    assert_near(pond.velocity("ball"), [12.0 * 0.8, -12.0 * 0.6], 1e-9);
    assert_near(pond.position("ball"), [0.6 + 12.0 * 0.8, 0.8 - 12.0 * 0.6], 1e-4);
    assert_eq!(pond.impacts(), 0);
}

#[test]
fn a_ball_sliding_over_a_point_leaves_it_at_two_thirds_of_the_height() {
    let start = DVec2::from_angle(1.55) * 5.0;
    let mut pond = Pond::new(
        &(falling(0.5)
            + &wall([0.0, 0.0], [0.0, -9.0])
            + &body("ball", "ball", start.into(), [0.0; 2], 5.0)),
    );
    let energy = pond.energy();
    pond.run(4.5);
    // Leaving at height h = ⅔ of the start, it has speed √(g·h), of which h/r is sideways.
    let height = start.y * 2.0 / 3.0;
    assert_close(pond.velocity("ball").x, (10.0 * height).sqrt() * height / 5.0, 2e-3);
    assert_close(pond.energy(), energy, 1e-3 * energy);
}

#[test]
fn a_ball_slides_over_the_joint_of_two_segments_and_off_the_end() {
    let shelf = wall([-9.0, 0.0], [0.0, 0.0]) + &wall([0.0, 0.0], [9.0, 0.0]);
    let mut pond =
        Pond::new(&(falling(0.5) + &shelf + &ball("ball", [-6.0, 1.0], [5.0, 0.0], 1.0)));
    assert_near(pond.run(2.5).position("ball"), [6.5, 1.0], 2e-3);
    assert_near(pond.run(1.5).position("ball"), [14.0, -4.0], 0.05);
}

#[test]
fn a_hit_at_a_ten_thousandth_is_still_a_hit_on_the_floor() {
    let balls = ball("slow", [-2.0002, -49.0], [1e-4, 0.0], 1.0)
        + &ball("still", [0.0, -49.0], [0.0, 0.0], 1.0);
    let mut pond = Pond::new(&(falling(0.5) + &balls));
    assert_near(pond.run(4.0).velocity("still"), [0.75e-4, 0.0], 1e-12);
    assert_near(pond.velocity("slow"), [0.25e-4, 0.0], 1e-12);
}

#[test]
fn a_sleeping_ball_wakes_when_it_is_hit() {
    let balls = ball("cue", [-12.0, -49.0], [2.0, 0.0], 1.0)
        + &ball("sleeper", [0.0, -49.0], [0.0, 0.0], 1.0);
    assert_near(
        Pond::new(&(falling(1.0) + &balls)).run(6.0).position("sleeper"),
        [2.0, -49.0],
        1e-9,
    );
}

#[test]
fn a_sleeping_ball_falls_when_the_ball_under_it_goes() {
    let balls = ball("below", [0.0, -49.0], [0.0, 0.0], 1.0)
        + &ball("above", [0.0, -47.0], [0.0, 0.0], 1.0);
    let mut pond = Pond::new(&(falling(0.5) + &balls));
    pond.run(3.0).erase("below");
    assert_near(pond.run(0.5).position("above"), [0.0, -48.25], 1e-6);
}

#[test]
fn a_sleeping_ball_falls_when_its_shelf_goes() {
    let mut pond = Pond::new(
        &(falling(0.5)
            + &wall([-3.0, 0.0], [3.0, 0.0])
            + &ball("ball", [0.0, 1.0], [0.0, 0.0], 1.0)),
    );
    assert_eq!(pond.run(3.0).erase("wall 1").count::<Wall>(), 1);
    assert_near(pond.run(1.0).position("ball"), [0.0, -4.0], 1e-6);
}

#[test]
fn a_sleeping_ball_wakes_when_gravity_turns() {
    let mut pond = Pond::new(&(falling(0.5) + &ball("ball", [0.0, -49.0], [0.0, 0.0], 1.0)));
    let arena = *pond.run(3.0).world().resource::<Arena>();
    pond.act(Action::SetArena(Arena { gravity: DVec2::new(2.0, 10.0), ..arena }));
    assert_near(pond.run(1.0).position("ball"), [1.0, -44.0], 1e-6);
}

#[test]
fn a_light_ball_bears_one_ten_billion_times_heavier() {
    let balls = ball("light", [0.0, -49.0], [0.0, 0.0], 1.0)
        + &ball("heavy", [0.0, -46.5], [0.0, 0.0], 1e10);
    let mut pond = Pond::new(&(falling(0.5) + &balls));
    assert_near(pond.run(5.0).position("heavy"), [0.0, -47.0], 1e-2);
    assert_eq!(pond.top_speed(), 0.0);
}

#[test]
fn a_pile_of_a_thousand_settles_lies_still_and_barely_overlaps() {
    let mut pond = Pond::built_in("pile");
    let mut energy = pond.energy();
    for _ in 0..22 {
        assert!(pond.run(1.0).worst_overlap() < 0.01);
        let before = std::mem::replace(&mut energy, pond.energy());
        assert!(energy <= before + 1e-4 * before.abs());
    }
    assert_eq!(pond.top_speed(), 0.0);
    assert!(pond.worst_overlap() < 0.002);
}
