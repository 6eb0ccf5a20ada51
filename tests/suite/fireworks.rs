//! Rockets, bursts and sparks.

use bevy::{math::DVec2, prelude::*};
use emberpond::sim::{
    actions::Action,
    bodies::{Position, Velocity},
    fireworks::{Firework, Particle, Shells},
    ids::Id,
    settings::Pyrotechnics,
};

use crate::support::*;

fn burst(scene: &str, shell: &str, at: [f64; 2]) -> Pond {
    let mut pond = Pond::new(scene);
    pond.act(Action::Launch { position: at.into(), shell: Some(shell.into()) });
    assert!(pond.run_until("burst") <= 1.0);
    pond
}

fn sparks(pond: &mut Pond) -> Vec<(DVec2, DVec2)> {
    let world = pond.world();
    let mut sparks = world.query_filtered::<(&Id, &Position, &Velocity), With<Particle>>();
    sparks
        .iter(world)
        .sort::<&Id>()
        .map(|(_, position, velocity)| (position.0, velocity.0))
        .collect()
}

#[test]
fn classic_bursts_at_its_target_into_400_white_sparks_of_equal_speed_heading_every_way() {
    let mut pond = burst("", "classic", [3.0, 8.5]);
    let sparks = sparks(&mut pond);
    assert_eq!(sparks.len(), 400);
    for &(position, velocity) in &sparks {
        assert_near(position, [3.0, 8.5], 0.0);
        assert_close(velocity.length(), sparks[0].1.length(), 1e-12);
    }
    assert!(sparks.iter().map(|spark| spark.1.normalize()).sum::<DVec2>().length() < 60.0);
    assert!(
        pond.world()
            .query::<&Particle>()
            .iter(pond.app.world())
            .all(|spark| spark.colours == [Srgba::WHITE.into(); 2])
    );
}

#[test]
fn classic_sparks_fall_in_parabolas() {
    let mut pond = burst("", "classic", [0.0, 2.0]);
    let start = sparks(&mut pond);
    let fall = DVec2::NEG_Y * Pyrotechnics::default().gravity / 2.0;
    for ((position, velocity), (later, _)) in start.into_iter().zip(sparks(pond.run(1.0))) {
        assert_near(later, (position + velocity + fall).into(), 1e-12);
    }
}

#[test]
fn sparks_under_drag_match_a_fine_integration() {
    let mut pond = burst("", "peony", [0.0, 0.0]);
    let (mut position, mut velocity) = sparks(&mut pond)[0];
    let drag = Shells::default()["peony"].stars[0].drag;
    for _ in 0..1_000_000 {
        position += velocity * 1e-6;
        velocity += (DVec2::NEG_Y * Pyrotechnics::default().gravity - velocity * drag) * 1e-6;
    }
    assert_near(sparks(pond.run(1.0))[0].0, position.into(), 1e-4);
}

#[test]
fn sparks_bounce_off_sides_and_segments() {
    let mut pond = burst(&wall([13.0, -9.0], [13.0, 9.0]), "peony", [15.0, -8.0]);
    let leftward = sparks(&mut pond).iter().filter(|spark| spark.1.x < -10.0).count();
    for _ in 0..60 {
        assert!(
            sparks(pond.tick()).iter().all(|(at, _)| (13.0..=16.0).contains(&at.x) && at.y >= -9.0)
        );
    }
    assert!(leftward > 0 && sparks(&mut pond).iter().all(|spark| spark.1.x > -2.0));
}

#[test]
fn a_blast_pushes_near_cells_away_the_hardest() {
    let cells = [("near", 2.0), ("further", -5.0), ("far", 12.0)]
        .map(|(name, x)| body("cell", name, [x, 0.0], [0.0, 0.0], 0.5));
    let pond = burst(&cells.concat(), "peony", [0.0, 0.0]);
    assert!(
        pond.velocity("near").x > -pond.velocity("further").x && pond.velocity("further").x < 0.0
    );
    assert_eq!(pond.velocity("far"), DVec2::ZERO);
}

#[test]
fn everything_a_firework_made_is_freed() {
    for shell in Shells::default().keys() {
        let before = Pond::new("").run(0.1).world().iter_entities().count();
        let mut pond = burst("", shell, [0.0, 0.0]);
        while pond.count::<Particle>() > 0 {
            assert_eq!(pond.count::<Firework>(), 1);
            pond.tick();
        }
        assert_eq!(pond.world().iter_entities().count(), before, "{shell}");
    }
}

#[test]
fn a_scenes_fireworks_go_up_at_their_times() {
    let mut pond = Pond::new("[[firework]]\ntime = 2\n[[firework]]\ntime = 0.5\nshell = 'Peony'");
    assert_eq!(pond.run(4.0).times_of("launch"), [0.5, 2.0]);
    assert_eq!(pond.log[1].1, "burst peony");
}
