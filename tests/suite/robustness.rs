//! Scenes that break other engines.

use bevy::prelude::*;
use emberpond::sim::{
    clock::{Clock, Deadline, Phase},
    headless,
    snapshot::Snapshot,
};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;

use crate::support::*;

fn gas(world: &str, crowd: &str) -> Pond {
    Pond::new(&format!("[world]\n{world}\n[[crowd]]\nkind = 'ball'\n{crowd}"))
}

#[test]
fn energy_holds_over_a_million_elastic_impacts() {
    for gravity in [0, -10] {
        let mut pond = gas(
            &format!("gravity = [0, {gravity}]"),
            "count = 500\nradius = [0.2, 0.45]\nspeed = 25",
        );
        let energy = pond.energy();
        while pond.impacts() < 1_000_000 {
            pond.run(1.0);
        }
        assert_close(pond.energy() / energy, 1.0, 1e-9);
        assert!(pond.worst_overlap() < 1e-9);
    }
}

#[test]
fn nothing_tunnels_at_the_highest_speed() {
    let bullet = body("ball", "bullet", [-5.0, 0.3], [1e6, 3.7e5], 1e-3);
    let mut pond = Pond::new(&(arena("") + &wall([0.0, -50.0], [0.0, 50.0]) + &bullet));
    for _ in 0..60 {
        assert!((-50.0..0.0).contains(&pond.tick().position("bullet").x));
    }
    assert!(pond.impacts() > 20_000);
}

#[test]
fn the_smallest_and_fastest_balls_hit_head_on_across_the_largest_arena() {
    let balls = body("ball", "a", [-4e5, 4e5], [1e6, 0.0], 1e-3)
        + &body("ball", "b", [4.1e5, 4e5], [-1e6, 0.0], 1e-3);
    let mut pond = Pond::new(&format!("[world]\nsize = [1e6, 1e6]\n{balls}"));
    assert_near(pond.run(0.5).velocity("a"), [-1e6, 0.0], 1e-6);
}

fn wedged_row(width: f64, bend: f64) -> Pond {
    let step = (4.0 - bend * bend).sqrt();
    let row = ball("left", [-step, 0.0], [1.0, 0.0], 1.0)
        + &ball("middle", [0.0, bend], [0.0, 0.0], 1.0)
        + &ball("right", [step, 0.0], [0.0, 0.0], 1.0);
    Pond::new(&format!("[world]\nsize = [{:?}, 100]\n{row}", 2.0 * step + 2.0 + width)).reporting()
}

#[test]
fn a_row_wedged_between_walls_stops_and_reports_its_loss() {
    let mut pond = wedged_row(0.0, 0.0);
    assert!(pond.run(1.0).top_speed() < 1e-12);
    assert_eq!(pond.times_of("jam"), [0.0]);
}

#[test]
fn a_slightly_bent_row_springs_free_with_all_its_energy() {
    let mut pond = wedged_row(0.0, 0.002);
    assert_close(pond.run(1.0).energy(), 0.5, 1e-9);
    assert!(pond.velocity("middle").y > 0.5);
}

#[test]
fn a_ball_with_a_hair_of_room_finishes_at_any_speed() {
    for speed in [1.0, 1e6] {
        let mut pond = Pond::new(&format!(
            "[world]\nsize = [2.00000002, 100]\n{}",
            ball("ball", [0.0, 0.0], [speed, 1.0], 1.0)
        ));
        assert_near(pond.run(0.1).position("ball"), [0.0, 0.1], 1e-6);
    }
}

#[test]
fn a_cooling_gas_gets_through_collapse() {
    for restitution in [0.0, 0.1, 0.5] {
        let mut pond =
            gas(&format!("restitution = {restitution}"), "count = 800\nradius = 0.32\nspeed = 10");
        let mut energy = pond.energy();
        for _ in 0..10 {
            let before = std::mem::replace(&mut energy, pond.run(1.0).energy());
            assert!(energy < before && pond.worst_overlap() < 0.01);
        }
    }
}

#[test]
fn growing_cells_in_a_crowd_never_overlap() {
    let mut pond = Pond::new("[[crowd]]\ncount = 600\nradius = [0.2, 0.5]\nspeed = 3");
    for _ in 0..100 {
        assert!(pond.run(0.2).worst_overlap() < 1e-6);
    }
    assert!(pond.times_of("escape").len() > 100);
}

#[test]
fn an_overloaded_tick_is_spread_over_frames_and_drops_no_impact() {
    let scene = arena("")
        + &ball("light", [-48.9, 0.0], [0.0, 0.0], 1.0)
        + &ball("heavy", [-46.8, 0.0], [-30.0, 0.0], 1e8);
    let (mut sliced, mut whole) = (Pond::new(&scene), Pond::new(&scene));
    whole.world().run_schedule(FixedUpdate);

    sliced.app.insert_resource(Deadline::At(std::time::Instant::now()));
    sliced.world().run_schedule(FixedUpdate);
    assert_eq!(sliced.world().resource::<Clock>().phase, Phase::Resolving);
    headless::run(sliced.world(), 1);
    assert!(whole.impacts() > 30_000);
    assert_eq!(sliced.digest(), whole.digest());
}

/// The shot tool takes one in every frame, to look ahead.
#[test]
fn a_snapshot_in_the_middle_of_a_tick_has_each_sustained_contact_once() {
    let mut pond = Pond::built_in("pile");
    let world = pond.run(1.5).world();
    world.insert_resource(Deadline::At(std::time::Instant::now()));
    let mut unfinished = 0;
    for _ in 0..50 {
        world.run_schedule(FixedUpdate);
        unfinished += usize::from(world.resource::<Clock>().phase == Phase::Resolving);
        let memory = Snapshot::of(world).memory;
        assert!(memory.is_sound() && !memory.is_empty());
    }
    assert!(unfinished > 25, "{unfinished}");
}

#[test]
fn random_scenes_run_without_overlap_or_gain() {
    let mut rng = Pcg32::seed_from_u64(5);
    for seed in 0..40 {
        let mut pick = |options: &[f64]| *options.choose(&mut rng).unwrap();
        let (gravity, restitution) =
            (pick(&[0.0, -1.0, -10.0, -40.0]), pick(&[0.0, 0.3, 0.7, 0.95, 1.0]));
        let (speed, heavy) = (pick(&[0.0, 1.0, 30.0]), pick(&[1.0, 10.0, 1e3]));
        let mut scene = format!(
            "seed = {seed}\n[world]\nsize = [12, 12]\ngravity = [0, {gravity}]\nrestitution = {restitution}\n"
        );
        for _ in 0..rng.random_range(0..4) {
            let mut point = || [(); 2].map(|()| rng.random_range(-6.0..6.0));
            scene += &wall(point(), point());
        }
        for (count, mass) in [(4, heavy), (40, 1.0)] {
            scene += &format!(
                "[[crowd]]\nkind = 'ball'\ncount = {count}\nradius = [0.2, 0.6]\nspeed = {speed}\nmass = {mass}\n"
            );
        }
        let mut pond = Pond::new(&scene);
        let energy = pond.energy();
        for _ in 0..8 {
            let overlap = pond.run(0.5).worst_overlap();
            assert!(overlap < 0.05, "{overlap} in\n{scene}");
            assert!(pond.energy() <= energy + 1e-6 * (energy.abs() + 1.0), "{scene}");
        }
    }
}
