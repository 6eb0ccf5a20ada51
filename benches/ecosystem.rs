//! Whether `pond` lasts, whether selection is real, and what life costs to simulate.
//!
//! `cargo bench --bench ecosystem [-- survival | selection | speed | memory | rewind]`.

#[path = "common/parts.rs"]
mod parts;

use std::{alloc::System, num::NonZero, ops::Range, thread, time::Instant};

use bevy::prelude::*;
use emberpond::{
    scene::Scene,
    sim::{
        clock::ticks_in,
        ecosystem::Census,
        headless,
        history::{self, History},
    },
};
use itertools::Itertools;

#[global_allocator]
static MEMORY: cap::Cap<System> = cap::Cap::new(System, usize::MAX);

const POND: &str = include_str!("../assets/scenes/pond.toml");
const SWARM: &str = include_str!("../assets/scenes/swarm.toml");
/// The model's numbers were chosen on seeds 1 to 20.
const UNSEEN_SEEDS: Range<u64> = 1001..1021;
/// A trait drifts so much in one small pond that twenty are too few to measure selection.
const MANY_UNSEEN_SEEDS: Range<u64> = 2001..2201;
const HOUR: usize = 3600;

fn main() {
    let parts: [(&str, fn()); 5] = [
        ("survival", survival),
        ("selection", selection),
        ("speed", speed),
        ("memory", memory),
        ("rewind", rewind),
    ];
    parts::chosen(parts).for_each(|run| run());
}

fn start(text: &str, seed: u64) -> App {
    let mut app = headless::app();
    Scene::parse("pond", text, Some(seed)).expect("the scene is valid").spawn(app.world_mut());
    app
}

/// `pond` with one piece of its text replaced.
fn altered(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "the pond no longer says {from}");
    text.replace(from, to)
}

/// A census for each second of a run on each seed, made on every core.
fn histories(text: &str, seeds: Range<u64>, seconds: usize) -> Vec<Vec<Census>> {
    let history = |&seed: &u64| {
        let mut app = start(text, seed);
        let second = |_| {
            headless::run(app.world_mut(), ticks_in(1.0));
            Census::of(app.world_mut())
        };
        Vec::from_iter((0..seconds).map(second))
    };
    let (seeds, cores) =
        (Vec::from_iter(seeds), thread::available_parallelism().map_or(1, NonZero::get));
    thread::scope(|scope| {
        let shares = seeds.chunks(seeds.len().div_ceil(cores));
        let workers = Vec::from_iter(
            shares.map(|seeds| scope.spawn(|| Vec::from_iter(seeds.iter().map(history)))),
        );
        workers.into_iter().flat_map(|worker| worker.join().expect("the run finished")).collect()
    })
}

fn survival() {
    println!(
        "| show | both diets and past generation 10 | never without either | grazers | hunters | least generation |"
    );
    for (show, text) in [("on", POND.to_owned()), ("off", altered(POND, "\"gentle\"", "\"off\""))] {
        let runs = histories(&text, UNSEEN_SEEDS, HOUR);
        let both = |census: &Census| census.flocks.iter().all(|flock| flock.count > 0);
        let lasted =
            runs.iter().filter(|run| both(&run[HOUR - 1]) && run[HOUR - 1].generation > 10).count();
        let unbroken = runs.iter().filter(|run| run.iter().all(both)).count();
        let [grazers, hunters] = [0, 1].map(|diet| {
            let counts = Vec::from_iter(
                runs.iter().flatten().map(|census| census.flocks[diet].count).sorted(),
            );
            [1, 50, 99].map(|percent| counts[counts.len() * percent / 100]).iter().join(", ")
        });
        let generation = runs.iter().map(|run| run[HOUR - 1].generation).min().unwrap_or(0);
        println!(
            "| {show} | {lasted} of {} | {unbroken} | {grazers} | {hunters} | {generation} |",
            runs.len()
        );
    }
}

fn selection() {
    println!("| condition | inheritance | {} |", Census::TRAITS.join(" | "));
    let calm = altered(POND, "\"gentle\"", "\"off\"");
    let unhunted = altered(&calm, "count = 4\n", "count = 0\n");
    let scarce = altered(&unhunted, "food = 24", "food = 8");
    let conditions = [("hunters", &calm), ("no hunters", &unhunted), ("scarce food", &scarce)];
    for ((condition, text), inheritance) in itertools::iproduct!(conditions, [true, false]) {
        let text = altered(text, "[life]", &format!("[life]\ninheritance = {inheritance}"));
        let runs = histories(&text, MANY_UNSEEN_SEEDS, HOUR / 6);
        let ends = Vec::from_iter(runs.iter().filter_map(|run| run.last()?.flocks[0].means));
        let summary = |place: usize| {
            let count = ends.len() as f64;
            let mean = ends.iter().map(|means| means[place]).sum::<f64>() / count;
            let variance =
                ends.iter().map(|means| (means[place] - mean).powi(2)).sum::<f64>() / (count - 1.0);
            format!("{mean:.3} ± {:.3}", (variance / count).sqrt())
        };
        println!(
            "| {condition} | {inheritance} | {} |",
            (0..Census::TRAITS.len()).map(summary).join(" | ")
        );
    }
}

fn speed() {
    println!("| cells | times real time | µs a tick for each cell |");
    for (side, seconds) in [(1, 600.0), (6, 20.0), (12, 10.0), (18, 10.0)] {
        let ponds = side * side;
        let text = altered(
            POND,
            "[life]",
            &format!("[world]\nsize = [{}, {}]\n[life]", 32 * side, 18 * side),
        );
        let text = altered(&text, "food = 24", &format!("food = {}", 24 * ponds));
        let text = altered(&text, "count = 30\n", &format!("count = {}\n", 30 * ponds));
        let mut app = start(&altered(&text, "count = 4\n", &format!("count = {}\n", 4 * ponds)), 1);
        headless::run(app.world_mut(), ticks_in(20.0));
        let start = Instant::now();
        headless::run(app.world_mut(), ticks_in(seconds));
        let taken = start.elapsed().as_secs_f64();
        let cells: usize = Census::of(app.world_mut()).flocks.iter().map(|flock| flock.count).sum();
        println!(
            "| {cells} | {:.1} | {:.2} |",
            seconds / taken,
            1e6 * taken / ticks_in(seconds) as f64 / cells as f64
        );
    }
}

fn memory() {
    let mut app = start(POND, UNSEEN_SEEDS.start);
    let mut hours = (0..10).map(|_| {
        headless::run(app.world_mut(), ticks_in(HOUR as f64));
        MEMORY.allocated() >> 10
    });
    println!("KiB after each of ten hours: {}", hours.join(", "));
}

fn rewind() {
    for (name, text, seconds) in [("pond", POND, HOUR as f64 / 4.0), ("swarm", SWARM, 20.0)] {
        let mut app = start(text, UNSEEN_SEEDS.start);
        let world = app.world_mut();
        world.init_resource::<History>();
        History::restart(world);
        let mut memory = (0..3).map(|_| {
            headless::run(world, ticks_in(seconds));
            MEMORY.allocated() >> 20
        });
        println!("{name}: MiB with a history, every {seconds} s: {}", memory.join(", "));
        let span = world.resource::<History>().span();
        let seeks = span.clone().step_by(131).map(|tick| {
            let start = Instant::now();
            history::seek(world, tick);
            start.elapsed()
        });
        println!(
            "{name}: slowest seek in the last {} s: {:.1?}",
            (span.end() - span.start()) / ticks_in(1.0),
            seeks.max().unwrap_or_default()
        );
    }
}
