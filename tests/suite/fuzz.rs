//! Whatever the scene checker accepts runs, stays finite, and saves as a file that opens.
//!
//! `FUZZ_SEEDS=0..100000 scripts/test fuzz` makes a longer run.

use std::{fmt::Write, ops::Range, time::Instant};

use bevy::prelude::*;
use emberpond::{
    scene::{Save, Scene},
    sim::clock::{Clock, Deadline, Phase},
};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;

use crate::support::*;

const SEEDS: Range<u64> = 0..300;
const TICKS: u64 = 6;
/// A world whose ticks need more slices than this is overloaded, and is left where it has got to.
const SLICES: usize = 150;

type Keys = &'static [(&'static str, &'static [&'static str])];

const LENGTHS: &[&str] = &["0.001", "0.01", "0.3", "0.5", "1", "2", "1000", "2e5"];
const RANGES: &[&str] = &["0.001", "0.2", "1", "[0.001, 1]", "[0.3, 0.6]", "[0.001, 1e5]"];
const PLACES: &[&str] = &[
    "[0, 0]",
    "[2, 0]",
    "[-2, 0]",
    "[1, 1.732]",
    "[1, -1.732]",
    "[0, -8]",
    "[15, -8]",
    "[-16, 9]",
    "[0.002, 0]",
    "[1e-300, 0]",
    "[4e5, -4e5]",
];
const VECTORS: &[&str] =
    &["[0, 0]", "[1, 0]", "[0, -10]", "[-30, 7]", "[1e-300, 0]", "[3e-9, 1e-160]", "[1e6, -1e6]"];
const MASSES: &[&str] = &["1e-6", "1", "50", "1e12"];
const SHARES: &[&str] = &["0", "1e-300", "0.5", "0.999999", "1"];
const STRENGTHS: &[&str] = &["0", "1e-300", "3", "100"];
const TIMES: &[&str] = &["0.05", "1", "3600"];
const DIETS: &[&str] = &["'grazer'", "'Hunter'"];

const BODY: Keys = &[
    ("position", PLACES),
    ("velocity", VECTORS),
    ("radius", LENGTHS),
    ("mass", MASSES),
    ("diet", DIETS),
    ("sight", STRENGTHS),
];
const STARS: Keys = &[
    ("count", &["1", "2", "9"]),
    ("pattern", &["'sphere'", "'ring'", "'heart'", "'fan'", "'plume'", "'cloud'", "'wheel'"]),
    ("speed", STRENGTHS),
    ("drag", STRENGTHS),
    ("weight", STRENGTHS),
    ("sway", STRENGTHS),
    ("size", SHARES),
    ("life", &["0.05", "[0.05, 60]"]),
];

/// Each table's header, the most that a scene gets, how many of its first keys it always has, and
/// the values that each key may take.
const TABLES: [(&str, usize, usize, Keys); 9] = [
    (
        "[world]",
        1,
        0,
        &[
            ("size", &["[2, 2]", "[6, 2]", "[0.01, 0.01]", "[1e6, 1e6]", "[1e6, 2]", "[0.001, 9]"]),
            ("gravity", VECTORS),
            ("restitution", SHARES),
            ("impacts", &["'average'", "'shift-time'", "'shift-position'", "'strict'"]),
        ],
    ),
    (
        "[life]",
        1,
        0,
        &[
            ("rules", &["'ecosystem'"]),
            ("growth", &["1", "2"]),
            ("slowdown", &["0.25", "1"]),
            ("escape_distance", &["1", "2"]),
            ("struggle_time", TIMES),
            ("safe_time", TIMES),
            ("recovery", STRENGTHS),
            ("food", &["0", "60", "600"]),
            ("upkeep", STRENGTHS),
            ("mutation", &["0", "10"]),
        ],
    ),
    ("[fireworks]", 1, 0, &[("gravity", STRENGTHS), ("blast", STRENGTHS)]),
    ("[[shell.own.stars]]", 1, 1, STARS),
    ("[[ball]]", 2, 1, BODY),
    ("[[cell]]", 3, 1, BODY),
    ("[[wall]]", 2, 2, &[("from", PLACES), ("to", PLACES)]),
    (
        "[[crowd]]",
        2,
        1,
        &[
            ("count", &["0", "1", "7", "30"]),
            ("kind", &["'ball'", "'cell'"]),
            ("radius", RANGES),
            ("speed", &["0", "1e-300", "5", "[0, 1e6]"]),
            ("mass", MASSES),
            ("from", PLACES),
        ],
    ),
    (
        "[[firework]]",
        1,
        1,
        &[("shell", &["'own'", "'palm'"]), ("position", PLACES), ("power", &["1e-9", "4"])],
    ),
];

/// What gets typed by mistake.
const SLIPS: &[&str] =
    &["", "-", ",", "0", "e9", "nan", "inf", "[", "]", "'", "\"", "\n", "=", "é", "\0", "{", "#"];

fn random_tables(rng: &mut Pcg32) -> Vec<String> {
    let mut tables = Vec::new();
    for (header, most, needed, keys) in TABLES {
        for _ in 0..rng.random_range(0..=most) {
            let mut table = format!("{header}\n");
            for (place, (key, values)) in keys.iter().enumerate() {
                if place < needed || rng.random_bool(0.45) {
                    writeln!(table, "{key} = {}", values.choose(rng).unwrap()).unwrap();
                }
            }
            if rng.random_bool(0.1) {
                let start = rng.random_range(0..table.len());
                let end = (table.len() - 1).min(start + rng.random_range(0..3));
                table.replace_range(start..end, SLIPS.choose(rng).unwrap());
            }
            tables.push(table);
        }
    }
    tables
}

/// Takes out the table on the line that the checker blames, until it accepts the rest.
fn accepted(seed: u64) -> (Scene, String) {
    let mut tables = random_tables(&mut Pcg32::seed_from_u64(seed));
    loop {
        let text = tables.concat();
        let _blame = Blame(seed, &text.clone());
        let message = match Scene::parse("fuzz", &text, Some(seed)) {
            Ok(scene) => return (scene, text),
            Err(error) => error.to_string(),
        };
        let (line, mut seen): (usize, _) = (message.split(':').nth(1).unwrap().parse().unwrap(), 0);
        let blamed = tables.iter().position(|table| {
            seen += table.lines().count();
            seen >= line
        });
        tables.remove(blamed.unwrap());
    }
}

/// Returns whether it got through its ticks.
fn run_in_slices(pond: &mut Pond, ticks: u64) -> bool {
    let world = pond.world();
    world.insert_resource(Deadline::At(Instant::now()));
    (0..SLICES + ticks as usize).any(|_| {
        world.run_schedule(FixedUpdate);
        let clock = world.resource::<Clock>();
        clock.ticks >= ticks && clock.phase == Phase::Between
    })
}

/// Says which scene it was when a test fails.
struct Blame<'a>(u64, &'a str);

impl Drop for Blame<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("in the scene of seed {}:\n{}", self.0, self.1);
        }
    }
}

#[test]
fn a_random_scene_is_refused_with_its_line_or_runs_and_saves() {
    let seeds = std::env::var("FUZZ_SEEDS").map_or(SEEDS, |range| {
        let (start, end) = range.split_once("..").expect("a range such as 0..1000");
        start.parse().unwrap()..end.parse().unwrap()
    });
    let (total, mut finished) = (seeds.clone().count(), 0);
    for seed in seeds {
        let (scene, text) = accepted(seed);
        let (mut pond, _blame) = (Pond::of(&scene), Blame(seed, &text));
        // Some go on to bursts, escapes and divisions.
        if run_in_slices(&mut pond, if seed % 4 == 0 { 15 * TICKS } else { TICKS }) {
            finished += 1;
            // No limit admits a number that is not finite.
            let saved = Save::of(pond.world()).to_toml();
            assert_eq!(Pond::new(&saved).digest(), pond.digest());
        }
    }
    assert!(finished > total * 3 / 4, "only {finished} of {total} finished");
}
