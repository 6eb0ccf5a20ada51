//! The window.

use bevy::{prelude::*, window::PresentMode};

use super::{Failure, Play, benchmark};
use crate::{
    audio, graphics,
    scene::Scene,
    sim, ui,
    view::{self, Canvas, PlainSum, Quality},
};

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

    audio::hush_probing();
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
    if options.plain_sum {
        app.insert_resource(PlainSum);
    }
    match options.benchmark {
        Some(frames) => benchmark::start(&mut app, frames as usize),
        None => ui::autosave_plugin(&mut app),
    }
    scene.spawn(app.world_mut());
    match app.run() {
        AppExit::Success => Ok(()),
        AppExit::Error(_) => Err(Failure::Other("the window closed on an error".into())),
    }
}
