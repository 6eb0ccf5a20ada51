//! `--benchmark`: the median time of the window's frames.

use std::time::Duration;

use bevy::prelude::*;

/// A benchmark starts after this many frames, or this long and a few frames if they are slow.
const WARM_UP: (u32, Duration) = (60, Duration::from_secs(3));
const FEWEST_WARM_UP_FRAMES: u32 = 8;

#[derive(Resource, Default)]
struct Benchmark {
    frames: usize,
    warm_up_frames: u32,
    times: Vec<Duration>,
}

pub fn start(app: &mut App, frames: usize) {
    app.insert_resource(Benchmark { frames, ..default() }).add_systems(Last, time_frame);
}

fn time_frame(
    mut benchmark: ResMut<Benchmark>,
    time: Res<Time<Real>>,
    mut exit: MessageWriter<AppExit>,
) {
    let seen = benchmark.warm_up_frames;
    if seen < FEWEST_WARM_UP_FRAMES || (seen < WARM_UP.0 && time.elapsed() < WARM_UP.1) {
        benchmark.warm_up_frames += 1;
        return;
    }
    benchmark.times.push(time.delta());
    if benchmark.times.len() == benchmark.frames {
        benchmark.times.sort_unstable();
        let median = benchmark.times[benchmark.frames / 2];
        println!(r#"{{"frame_ms": {:.3}}}"#, median.as_secs_f64() * 1e3);
        exit.write(AppExit::Success);
    }
}
