//! Rockets, bursts and sparks.

use bevy::{math::DVec2, prelude::*};
use emberpond::sim::{
    actions::Action,
    bodies::{Position, Velocity},
    fireworks::{Firework, Flame, Fuse, Launch, Particle, Shell, Shells, Stars},
    ids::{Directory, Id},
    limits,
    settings::Pyrotechnics,
};

use itertools::Itertools;

use crate::support::*;

fn burst(scene: &str, shell: &str, at: [f64; 2]) -> Pond {
    let mut pond = Pond::new(scene);
    assert!(pond.launch(shell, at).run_until("burst") <= 1.0 + Shells::default()[shell].pause);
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
    assert!(pond.all::<Flame>().iter().all(|flame| flame.colours == [Color::WHITE; 3]));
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

#[test]
fn kamuro_weaves_up_waits_in_the_dark_and_opens_into_four_rings() {
    let mut pond = Pond::new("");
    pond.launch("kamuro", [0.0, 3.0]).tick();
    let mut drifts = Vec::new();
    while pond.all::<Fuse>()[0].remaining > 0.0 {
        drifts.push(pond.tick().all::<Velocity>()[0].0.x);
    }
    let turns = drifts.array_windows().filter(|[a, b, c]| (b - a) * (c - b) < 0.0).count();
    assert!(turns >= 5, "{drifts:?}");
    assert_eq!(pond.run(0.3).count::<Particle>(), 0);

    pond.run_until("burst");
    let speeds = sparks(&mut pond).into_iter().map(|spark| (spark.1.length() * 1e6).round() as u64);
    let rings = speeds.sorted().dedup_with_count().map(|(count, _)| count);
    assert_eq!(Vec::from_iter(rings), [12, 24, 36, 48]);
}

#[test]
fn stars_on_a_sphere_crowd_toward_the_rim() {
    // Seen from the side, a share √(1 − s²) of a sphere lies beyond s of its radius.
    let sparks = sparks(&mut burst("", "strobe", [0.0, 0.0]));
    let top = Shells::default()["strobe"].stars[0].speed * 0.98;
    let beyond = sparks.iter().filter(|spark| spark.1.length() > 0.8 * top).count();
    assert_close(beyond as f64 / sparks.len() as f64, 0.6, 0.03);
}

#[test]
fn rings_are_tilted_at_random() {
    let tilts = (0..6).map(|seed| {
        let sparks = sparks(&mut burst(&format!("seed = {seed}"), "ring", [0.0, 0.0]));
        let by_speed =
            sparks.iter().map(|spark| spark.1).minmax_by(|a, b| a.length().total_cmp(&b.length()));
        let (minor, major) = by_speed.into_option().unwrap();
        assert!(minor.length() < 0.65 * major.length());
        (100.0 * minor.length() / major.length()) as u32
    });
    assert!(tilts.unique().count() >= 4);
}

#[test]
fn each_star_of_a_crossette_splits_into_a_cross_of_its_own_colour() {
    let mut pond = burst("", "crossette", [0.0, 0.0]);
    let (stars, colour) = (pond.count::<Particle>(), pond.all::<Flame>()[0].colours[2]);
    assert_eq!(pond.run(1.0).times_of("split").len(), stars);
    assert_eq!(pond.count::<Particle>(), 4 * stars);
    assert!(pond.all::<Flame>().iter().all(|flame| flame.colours == [colour; 3]));
}

#[test]
fn a_scene_defines_shells_with_others_inside() {
    let mut pond = Pond::new(
        "[shell.Mine]\ninner = 'Classic'\n[[shell.Mine.stars]]\ncount = 7\npattern = 'wheel'\nspeed = 9\n\
         [[firework]]\nshell = 'MINE'",
    );
    pond.run_until("burst mine");
    let speeds = Vec::from_iter(sparks(&mut pond).iter().map(|spark| spark.1.length()));
    assert_eq!(speeds.len(), 407);
    assert_close(speeds[0], 9.0, 1e-12);
    assert_close(speeds[7], Shells::default()["classic"].stars[0].speed / 2.0, 1e-12);
}

#[test]
fn an_edited_shell_bursts_as_edited_and_an_unsound_one_is_refused() {
    let mut pond = Pond::new("");
    let shell = |count| Shell { stars: vec![Stars { count, ..default() }], ..default() };
    for count in [33, 0, limits::SHELL_SPARKS + 1] {
        pond.act(Action::SetShell("peony".into(), shell(count)));
    }
    pond.launch("peony", [0.0, 0.0]).run_until("burst");
    assert_eq!(pond.count::<Particle>(), 33);
}

#[test]
fn clicks_go_through_every_colourful_shell_before_one_repeats() {
    let mut pond = Pond::new("");
    (0..15).for_each(|_| pond.act(Action::Launch(Launch::at(DVec2::ZERO))));
    assert_eq!(pond.tick().log.iter().map(|(_, line)| line).unique().count(), 15);
    assert_eq!(pond.log[0].1, "launch peony");
}

#[test]
fn a_festival_has_singles_pairs_rests_and_a_finale_and_a_gentle_show_stays_gentle() {
    let launches = |show: &str| {
        Pond::new(&format!("[fireworks]\nshow = '{show}'")).run(64.0).times_of("launch")
    };
    let (festival, gentle) = (launches("festival"), launches("gentle"));
    let gaps = Vec::from_iter(festival.array_windows().map(|[a, b]| b - a));
    assert!(gaps.contains(&0.0) && gaps.iter().any(|&gap| gap > 3.0));
    assert!(gaps.array_windows().any(|[before, after]| *before > 1.0 && *after > 1.0));
    let between = |from, to| festival.iter().filter(|time| (from..to).contains(*time)).count();
    assert!(between(48.0, 56.0) > between(0.0, 24.0));
    assert!((6..20).contains(&gentle.len()) && launches("off").is_empty());
}

#[test]
fn at_the_spark_limit_the_oldest_give_way() {
    let launch = |time: f64, shell| format!("[[firework]]\ntime = {time}\nshell = '{shell}'\n");
    let barrage = String::from_iter((0..9).map(|tick| launch(f64::from(tick) / 60.0, "big")));
    let shell = "[[shell.big.stars]]\ncount = 20000\nlife = 30\n";
    let mut pond = Pond::new(&(barrage + &launch(0.9, "classic") + shell));
    pond.run_until("burst classic");
    assert_eq!(pond.count::<Particle>(), limits::SPARKS);
    assert_eq!(pond.all::<Particle>().iter().filter(|spark| spark.life < 30.0).count(), 400);
    assert!(pond.world().resource::<Directory>().find(Id(4)).is_none());
}
