//! Times our ECS systems beside Rapier, from the same starting states.
//!
//! `cargo bench --bench impacts [-- WORDS]` runs the scenarios whose names hold `WORDS`.
//! Add `--alone` to leave Rapier out.

mod job;
#[path = "../common/parts.rs"]
#[expect(dead_code, reason = "the other benchmarks use the rest")]
mod parts;
mod scenarios;

use std::{
    alloc::System,
    error::Error,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

use bevy::{math::DVec2, prelude::*};
use emberpond::{
    physics::search::{Circle, Grid},
    scene::Scene,
    sim::{
        bodies::{Metaball, Position, Velocity},
        cells::{Cell, Inside},
        headless,
        settings::Arena,
    },
};
use job::{Disc, Job, Outcome};
use scenarios::Scenario;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[global_allocator]
static MEMORY: cap::Cap<System> = cap::Cap::new(System, usize::MAX);

/// Rapier's builds for one thread and for every core. Each gets its fastest, at its fastest settings.
const BUILDS: [(&str, &[&str]); 2] =
    [("one thread", &["", "simd8"]), ("every core", &["parallel", "parallel,simd8"])];
const SOLVER_ITERATIONS: [&str; 2] = ["1", "4"];

fn main() -> Result<()> {
    let words = parts::words();
    let alone = std::env::args().any(|word| word == "--alone");
    let mut peers = Vec::new();
    for (threads, builds) in BUILDS.into_iter().filter(|_| !alone) {
        let programs: Result<Vec<_>> =
            builds.iter().map(|&features| Ok((features, build_peer(features)?))).collect();
        peers.push((threads, programs?));
    }

    println!(
        "| scenario | engine | ms a tick | energy drift | worst overlap | notes |\n|{}",
        " --- |".repeat(6)
    );
    for scenario in
        scenarios::all().iter().filter(|scenario| scenario.name.contains(&words.join(" ")))
    {
        let (job, ours, bytes) = run_ours(scenario)?;
        let row = |engine: &str, outcome: &Outcome, notes: String| {
            let drift = (energy(&job, &outcome.discs) / energy(&job, &job.discs) - 1.0).abs();
            let overlap = 100.0 * worst_overlap(&job, &outcome.discs);
            println!(
                "| {} | {engine} | {:.4} | {drift:.1e} | {overlap:.2}% | {notes} |",
                scenario.name, outcome.ms_per_tick
            );
        };
        row("Emberpond", &ours, format!("{bytes} bytes a body"));

        for (threads, programs) in &peers {
            let mut runs = Vec::new();
            for ((features, program), iterations) in
                itertools::iproduct!(programs, SOLVER_ITERATIONS)
            {
                runs.push((
                    run_peer(program, iterations, &job)?,
                    format!("[{features}], {iterations} iterations"),
                ));
            }
            let (best, settings) = runs
                .iter()
                .min_by(|a, b| a.0.ms_per_tick.total_cmp(&b.0.ms_per_tick))
                .ok_or("no runs")?;
            let target =
                scenario.target.map_or(String::new(), |target| format!(" (target {target}×)"));
            let ratio = best.ms_per_tick / ours.ms_per_tick;
            row(
                &format!("Rapier, {threads}"),
                best,
                format!("we are {ratio:.1}× as fast{target}; {settings}"),
            );
        }
    }
    Ok(())
}

/// Returns the job that it amounted to, the outcome, and the memory held for each body.
fn run_ours(scenario: &Scenario) -> Result<(Job, Outcome, usize)> {
    let scene = Scene::parse(scenario.name, &scenario.scene, Some(11))?;
    let mut app = headless::app();
    let world = app.world_mut();
    headless::run(world, 1);
    let empty = MEMORY.allocated();
    scene.spawn(world);
    if scenario.truce {
        world.query::<&mut Cell>().iter_mut(world).for_each(|mut cell| cell.safe_for = 1e9);
    }
    headless::run(world, scenario.settling_ticks);

    let arena = *world.resource::<Arena>();
    let job = Job {
        size: arena.size.to_array(),
        gravity: arena.gravity.to_array(),
        restitution: arena.restitution,
        discs: discs(world),
        warm_up_ticks: scenario.warm_up_ticks,
        timed_ticks: scenario.timed_ticks,
    };
    headless::run(world, job.warm_up_ticks);
    let start = Instant::now();
    headless::run(world, job.timed_ticks);
    let ms_per_tick = start.elapsed().as_secs_f64() * 1e3 / job.timed_ticks as f64;
    let bytes =
        (MEMORY.allocated() - empty - job.discs.capacity() * size_of::<Disc>()) / job.discs.len();
    Ok((job, Outcome { ms_per_tick, discs: discs(world) }, bytes))
}

fn discs(world: &mut World) -> Vec<Disc> {
    let mut bodies = world.query_filtered::<(&Position, &Velocity, &Metaball), Without<Inside>>();
    let discs = bodies.iter(world).map(|(position, velocity, &Metaball { radius, mass })| Disc {
        position: position.0.to_array(),
        velocity: velocity.0.to_array(),
        radius,
        mass,
    });
    discs.collect()
}

/// Rapier is compiled for this very processor, which we are not.
fn build_peer(features: &str) -> Result<PathBuf> {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/rapier/Cargo.toml");
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("rapier");
    let status = Command::new(env!("CARGO"))
        .args(["build", "--release", "--quiet", "--examples", "--features", features])
        .arg("--manifest-path")
        .arg(manifest)
        .env("CARGO_TARGET_DIR", &folder)
        .env("CARGO_INCREMENTAL", "0")
        .env("RUSTFLAGS", "-C target-cpu=native")
        .status()?;
    if !status.success() {
        return Err("the Rapier peer did not build".into());
    }
    let suffix = std::env::consts::EXE_SUFFIX;
    let program = folder.join(format!("peer-{features}{suffix}"));
    std::fs::copy(folder.join(format!("release/examples/peer{suffix}")), &program)?;
    Ok(program)
}

fn run_peer(program: &Path, iterations: &str, job: &Job) -> Result<Outcome> {
    let mut peer = Command::new(program)
        .arg(iterations)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    serde_json::to_writer(std::io::BufWriter::new(peer.stdin.take().ok_or("no pipe")?), job)?;
    Ok(serde_json::from_slice(&peer.wait_with_output()?.stdout)?)
}

/// Potential energy counts from the floor.
fn energy(job: &Job, discs: &[Disc]) -> f64 {
    let each = |disc: &Disc| {
        let height = disc.position[1] + job.size[1] / 2.0;
        disc.mass * (0.5 * DVec2::from(disc.velocity).length_squared() - job.gravity[1] * height)
    };
    discs.iter().map(each).sum()
}

/// The deepest overlap with a wall or another disc, as a share of the smaller radius.
fn worst_overlap(job: &Job, discs: &[Disc]) -> f64 {
    let circle = |index: u32| Circle {
        centre: discs[index as usize].position.into(),
        radius: discs[index as usize].radius,
    };
    let (mut grid, mut near, mut worst) = (Grid::default(), Vec::new(), 0f64);
    for index in 0..discs.len() as u32 {
        let own = circle(index);
        near.clear();
        grid.overlapping(own, &mut near);
        grid.insert(index, own);
        let into_walls = (own.centre.abs() + own.radius - DVec2::from(job.size) / 2.0)
            .max_element()
            / own.radius;
        let into_others = near
            .iter()
            .map(|&other| -own.gap(circle(other)) / own.radius.min(circle(other).radius));
        worst = into_others.fold(worst.max(into_walls), f64::max);
    }
    worst
}
