//! A save resumes bit for bit, and a damaged one is refused.

use emberpond::{
    scene::{self, Save, Scene},
    sim::{
        cells::Inside,
        ecosystem::Dividing,
        fireworks::{Fuse, Particle},
    },
};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;

use crate::support::*;

fn saved(pond: &mut Pond) -> String {
    Save::of(pond.world()).to_toml()
}

#[track_caller]
fn assert_resumes(pond: &mut Pond, seconds: f64) {
    let text = saved(pond);
    let mut resumed = Pond::new(&text);
    assert_eq!(saved(&mut resumed), text);
    assert_eq!(resumed.run(seconds).digest(), pond.run(seconds).digest());
}

#[test]
fn pond_resumes_in_mid_flight_mid_burst_mid_meal_and_mid_division() {
    let (mut pond, mut seen) = (Pond::built_in("pond"), [0; 4]);
    for _ in 0..40 {
        let counts = [
            pond.count::<Fuse>(),
            pond.count::<Particle>(),
            pond.count::<Inside>(),
            pond.count::<Dividing>(),
        ];
        seen = std::array::from_fn(|kind| seen[kind] + counts[kind]);
        assert_resumes(&mut pond, 0.75);
    }
    assert!(!seen.contains(&0));
}

#[test]
fn every_built_in_scene_resumes() {
    for (name, _) in scene::built_in() {
        let mut pond = Pond::built_in(name);
        assert_resumes(pond.run(if name == "swarm" { 0.5 } else { 2.4 }), 0.6);
    }
}

#[test]
fn a_pile_resumes_as_it_pours_settles_and_sleeps() {
    let mut pond = Pond::new(&format!(
        "[world]\nsize = [6, 12]\ngravity = [0, -10]\nrestitution = 0.5\n{}[[crowd]]\nkind = 'ball'\ncount = 60\nradius = [0.2, 0.4]",
        wall([-3.0, -2.0], [0.0, -3.0])
    ));
    (0..40).for_each(|_| assert_resumes(&mut pond, 0.4));
    assert_eq!(pond.top_speed(), 0.0);
}

#[test]
fn what_a_run_takes_beyond_the_typed_limits_still_loads() {
    let balls = body("ball", "light", [0.0, 0.0], [0.0, 0.0], 1.0)
        + &ball("heavy", [-3.0, 0.0], [1e6, 0.0], 1e12);
    let scene =
        Scene::parse("test", &format!("[world]\nsize = [1e6, 1e6]\n{balls}"), Some(u64::MAX))
            .unwrap();
    let mut pond = Pond::of(&scene);
    assert!(pond.tick().top_speed() > 1.9e6);
    assert_resumes(&mut pond, 0.1);
}

#[test]
fn names_come_back_as_they_were_typed() {
    let name = "Мира \"[[ball]]\" \\ 花\n#";
    let mut pond = Pond::new(&format!("[[cell]]\nposition = [0, 0]\nname = {name:?}"));
    assert_eq!(Pond::new(&saved(&mut pond)).position(name), pond.position(name));
}

#[test]
fn a_body_can_be_added_to_a_save_by_hand() {
    let mut pond = Pond::new(&ball("old", [-5.0, 0.0], [1.0, 0.0], 1.0));
    let mut resumed =
        Pond::new(&(saved(pond.run(1.0)) + &ball("new", [0.0, 0.0], [0.0, 0.0], 1.0)));
    assert_near(resumed.run(3.0).position("new"), [1.0, 0.0], 1e-12);
}

#[test]
fn a_save_cut_off_anywhere_says_so() {
    let text = saved(Pond::built_in("pond").run(1.0));
    for end in (30..text.len() - 2).step_by(397).chain([text.len() - 3]) {
        let message = Scene::parse("cut.toml", &text[..end], None).unwrap_err().to_string();
        assert!(message.contains("cut off"), "{message}");
    }
}

#[test]
fn a_save_with_any_line_changed_is_refused_or_runs() {
    let scene = "[life]\nrules = 'ecosystem'\nfood = 2\n[world]\nsize = [9, 7]\n[[crowd]]\ncount = 8\nradius = [0.3, 0.7]\n\
                 [[shell.peony.stars]]\ncount = 2\n[[shell.peony.stars.split]]\ncount = 2\n[[firework]]\n[[firework]]\ntime = 1";
    let text = saved(Pond::new(scene).run(1.3));
    // The built-in shells would take up most of the lines.
    let (start, end) = (text.find("[shell.").unwrap(), text.find("[[flying]]").unwrap());
    let lines = Vec::from_iter(text[..start].lines().chain(text[end..].lines()));
    let values = [
        "0",
        "-1",
        "5",
        "9",
        "1e9",
        "1e-9",
        "nan",
        "4611686018427387904",
        "[0, 0]",
        "[1e6, -1e6]",
        "'hunter'",
        "true",
    ];
    let (mut rng, mut accepted) = (Pcg32::seed_from_u64(9), 0);
    for _ in 0..1200 {
        let mut lines = Vec::from_iter(lines.iter().map(|&line| line.to_owned()));
        let line = &mut lines
            [rng.random_range(2..text[..start].lines().count() + text[end..].lines().count())];
        *line = line
            .split_once(" = ")
            .filter(|_| rng.random_bool(0.9))
            .map_or(String::new(), |(key, _)| {
                format!("{key} = {}", values.choose(&mut rng).unwrap())
            });
        if let Ok(scene) = Scene::parse("fuzz", &lines.join("\n"), None) {
            accepted += 1;
            assert!(Pond::of(&scene).run(0.15).top_speed().is_finite());
        }
    }
    assert!(accepted > 100);
}

#[test]
fn sim_saves_and_goes_on_from_its_own_save_but_never_writes_over_a_scene() {
    let folder = Folder::with_scene("");
    folder.succeeds("sim pond --seconds 3.5 --save a.toml");
    folder.succeeds("sim a.toml --seconds 1 --save a.toml");
    assert_eq!(
        folder.succeeds("sim a.toml --seconds 5.5"),
        folder.succeeds("sim pond --seconds 10")
    );
    assert!(
        folder
            .fails("sim scene.toml --seconds 1 --save scene.toml", 2)
            .contains("the scene itself")
    );
    assert!(folder.fails("sim pond --seconds 1 --save no/such.toml", 1).contains("cannot write"));
}

#[test]
fn the_saves_of_version_1_open_whole() {
    for name in ["pond", "pile"] {
        let text =
            std::fs::read_to_string(repository(&format!("tests/saves/version-1-{name}.toml")))
                .unwrap();
        let mut pond = Pond::new(&text);
        assert_eq!(saved(&mut pond).parse::<toml::Table>().unwrap(), text.parse().unwrap());
        assert!(pond.run(2.0).worst_overlap() < 0.01);
    }
}
