//! The window, and its benchmark.

use std::time::Duration;

use bevy::{prelude::*, window::PresentMode};

use super::{Failure, Play};
use crate::{
    audio, graphics,
    scene::Scene,
    sim, ui,
    view::{self, Canvas, PlainSum, Quality},
};

/// A benchmark starts after this many frames, or this long and a few frames if they are slow.
const WARM_UP: (u32, Duration) = (60, Duration::from_secs(3));
const FEWEST_WARM_UP_FRAMES: u32 = 8;

pub fn play(options: &Play) -> Result<(), Failure> {
    let scene = Scene::load(&options.scene, options.seed)?;
    let window = Window {
        title: "Emberpond".into(),
        name: Some("emberpond".into()),
        resolution: options.size.into(),
        present_mode: if options.benchmark.is_some() {
            PresentMode::AutoNoVsync
        } else {
            PresentMode::AutoVsync
        },
        ..default()
    };

    let mut app = App::new();
    app.add_plugins(graphics::plugins(WindowPlugin { primary_window: Some(window), ..default() }))
        .insert_resource(Canvas::Window)
        .add_plugins((sim::plugin, view::plugin, audio::plugin, ui::plugin));
    let quality = options.quality.or(options.benchmark.map(|_| Quality::Auto));
    ui::override_preferences(
        &mut app,
        quality,
        options.fps.map(Some).or(options.benchmark.map(|_| None)),
    );
    if options.ambient {
        app.add_systems(PostStartup, ui::toggle_ambient);
    }
    if options.benchmark.is_none() {
        app.add_plugins(ui::autosave_plugin);
    }
    if options.plain_sum {
        app.insert_resource(PlainSum);
    }
    if let Some(frames) = options.benchmark {
        app.insert_resource(Benchmark { frames: frames as usize, ..default() })
            .add_systems(Last, time_frame);
    }
    scene.spawn(app.world_mut());
    match app.run() {
        AppExit::Success => Ok(()),
        AppExit::Error(_) => Err(Failure::Other("the window closed on an error".into())),
    }
}

#[derive(Resource, Default)]
struct Benchmark {
    frames: usize,
    warm_up_frames: u32,
    times: Vec<Duration>,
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
