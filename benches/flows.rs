//! Times what a player waits for, through the real binary.
//!
//! `cargo bench --bench flows [-- window | files | render | scenes]`. It needs what the tests need.

#[path = "../tests/suite/desktop.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod desktop;
#[path = "../tests/suite/folder.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod folder;
#[path = "common/parts.rs"]
mod parts;

use std::time::Instant;

use desktop::{Desktop, POND};
use folder::Folder;

/// A seed that nothing was tuned on.
const SEED: &str = "--seed 4242";

fn main() {
    let parts: [(&str, fn()); 4] =
        [("window", window), ("files", files), ("render", render), ("scenes", scenes)];
    parts::chosen(parts).for_each(|run| run());
}

/// The median of three.
fn typical(mut measure: impl FnMut() -> f64) -> f64 {
    let mut times = [(); 3].map(|()| measure());
    times.sort_unstable_by(f64::total_cmp);
    times[1]
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn run_time(folder: &Folder, arguments: &str) -> f64 {
    typical(|| seconds(|| _ = folder.succeeds(arguments)))
}

/// `count` bodies that cover a tenth of the arena.
fn crowd(kind: &str, rules: &str, count: u32) -> String {
    let side = (f64::from(count) * 8.0).sqrt();
    format!(
        "[world]\nsize = [{side}, {side}]\n[life]\nrules = '{rules}'\n\
         [[crowd]]\nkind = '{kind}'\ncount = {count}\nradius = [0.4, 0.6]"
    )
}

fn window() {
    let pond = include_str!("../assets/scenes/pond.toml").to_owned();
    for (name, scene) in [("pond", pond), ("200,000 balls", crowd("ball", "classic", 200_000))] {
        let start = typical(|| Desktop::playing(&scene).started.elapsed().as_secs_f64());
        println!("start to the first frame, {name}: {start:.2} s");
    }
    let (desktop, floor) = (Desktop::playing(""), [300, 200, 600, 470]);
    let click = typical(|| {
        desktop.wait("darkness", |desktop| desktop.brighter(150, floor) == 0);
        desktop.input("mousemove 450 120 mousedown 1");
        let time = seconds(|| {
            desktop.input("mouseup 1");
            desktop.wait("a rocket", |desktop| desktop.brighter(150, floor) > 0);
        });
        desktop.wait("its burst", |desktop| desktop.brighter(150, POND) > 500);
        desktop.wait("its end", |desktop| desktop.brighter(150, POND) == 0);
        time
    });
    println!("click to rocket: {:.0} ms", 1e3 * click);
}

fn files() {
    println!("| world | s to start a scene | and to save it | to open the save | MB |");
    for ((name, kind, rules), count) in itertools::iproduct!(
        [("balls", "ball", "classic"), ("living cells", "cell", "ecosystem")],
        [2_000, 20_000, 200_000]
    ) {
        let folder = Folder::with_scene(crowd(kind, rules, count));
        let [start, save, open] = ["scene.toml", "scene.toml --save a.toml", "a.toml"]
            .map(|what| run_time(&folder, &format!("sim {what} --seconds 0 {SEED}")));
        let size = folder.path("a.toml").metadata().map_or(0, |file| file.len()) as f64 / 1e6;
        println!("| {count} {name} | {start:.2} | {save:.2} | {open:.2} | {size:.1} |");
    }
}

fn render() {
    println!("| render | s | MB |");
    let folder = Folder::new();
    for (run, size, output) in [
        ("break --seconds 2", "1280x720", "a.png"),
        ("pond --seconds 10", "1280x720", "a.png"),
        ("pond --seconds 10", "3840x2160", "a.png"),
        ("swarm --seconds 10", "1280x720", "a.png"),
        ("pond --seconds 10", "640x360", "a.gif"),
    ] {
        let time =
            run_time(&folder, &format!("render {run} --size {size} --output {output} {SEED}"));
        let bytes = folder.path(output).metadata().map_or(0, |file| file.len());
        println!("| {run}, {size}, {output} | {time:.2} | {:.1} |", bytes as f64 / 1e6);
    }
}

fn scenes() {
    println!("| scene | ms a frame at 900x540 | 20 s of sim, times real time |");
    let folder = Folder::new();
    for name in folder.succeeds("scenes").lines().filter_map(|line| line.split(' ').next()) {
        let path = format!("{}/assets/scenes/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        let desktop = Desktop::new(&std::fs::read_to_string(path).expect("the scene has a file"));
        let output = desktop.command(&format!("--benchmark 150 {SEED}")).output();
        let report: serde_json::Value =
            serde_json::from_slice(&output.expect("it ran").stdout).expect("it reported");
        let speed = 20.0 / run_time(&folder, &format!("sim {name} --seconds 20 {SEED}"));
        println!("| {name} | {} | {speed:.1} |", report["frame_ms"]);
    }
}
