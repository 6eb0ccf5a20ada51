//! `render`: a picture of a run's last moment, made with no window.

use std::{
    io::BufWriter,
    path::{Path, PathBuf},
    time::Duration,
};

use bevy::{
    prelude::*,
    render::{
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::TextureFormat,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
    winit::WinitPlugin,
};

use super::{Failure, Run, failure::check_strict, graphics};
use crate::{
    physics::TICK,
    scene::{Look, Style},
    sim::{self, actions::Programme, clock::Clock, fireworks::Firework, headless::run_watching},
    view::{self, Canvas, Frozen, Quality},
};

/// Glitter lives only on the GPU, so this many of a run's last ticks are drawn if it has fireworks...
const LEAD_IN: u64 = 240;
/// ...this many to a frame...
const TICKS_PER_FRAME: u64 = 4;
/// ...on a canvas no larger than this.
const LEAD_IN_SIZE: u32 = 64;
/// The most frames to wait for shaders, or for the picture.
const PATIENCE: usize = 10_000;

#[derive(Resource)]
struct Picture(Image);

pub fn render(run: &Run, size: UVec2, output: &PathBuf) -> Result<(), Failure> {
    if !output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        return Err(Failure::Usage(format!(
            "{} does not end in .png, the one format there is",
            output.display()
        )));
    }
    let scene = run.load(Some(output))?;
    let mut app = app();
    // Made first, so that a bad path fails before a long run, and renamed last, so that a failed
    // run leaves an earlier picture whole.
    let mut draft = draft_beside(output).map_err(|error| Failure::write(output, error))?;

    scene.spawn(app.world_mut());
    let picture = shoot(&mut app, run.ticks, size)?;
    let pixels =
        picture.try_into_dynamic().map_err(|error| Failure::write(output, error))?.into_rgb8();
    pixels
        .write_to(&mut BufWriter::new(&mut draft), image::ImageFormat::Png)
        .map_err(|error| Failure::write(output, error))?;
    draft.persist(output).map(drop).map_err(|error| Failure::write(output, error.error))
}

fn draft_beside(output: &Path) -> std::io::Result<tempfile::NamedTempFile> {
    let folder = output.parent().unwrap_or(output);
    tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))
}

fn app() -> App {
    let window =
        WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let mut app = App::new();
    app.add_plugins(
        graphics::plugins(window).disable::<WinitPlugin>().disable::<PipelinedRenderingPlugin>(),
    );
    let canvas = Canvas::Image(app.world_mut().add_asset(canvas(UVec2::splat(LEAD_IN_SIZE))));
    app.insert_resource(canvas).insert_resource(Quality::High).init_resource::<Frozen>();
    app.add_plugins((sim::plugin, view::plugin));
    // Ticks are run by hand, so that the picture is of exactly the last one.
    app.insert_resource(Time::<Fixed>::from_duration(Duration::MAX));
    app.finish();
    app.cleanup();
    app
}

fn canvas(size: UVec2) -> Image {
    Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None)
}

fn shoot(app: &mut App, ticks: u64, size: UVec2) -> Result<Image, Failure> {
    let glows = app.world().resource::<Look>().style == Style::Glow;
    let has_fireworks = !app.world().resource::<Programme>().0.is_empty();
    let lead_in = if glows && has_fireworks { LEAD_IN.min(ticks) } else { 0 };
    run_watching(app.world_mut(), ticks - lead_in, |world, happening| {
        check_strict(world, &happening)
    })?;

    wait(app, "the shaders did not load", view::is_ready)?;
    while let left @ 1.. = ticks - app.world().resource::<Clock>().ticks {
        let mut happenings = Vec::new();
        let step = left.min(TICKS_PER_FRAME);
        run_watching(app.world_mut(), step, |world, happening| {
            check_strict(world, &happening).map(|()| happenings.push(happening))
        })?;
        if app.world_mut().query::<&Firework>().iter(app.world()).next().is_some() || left == step {
            app.world_mut().write_message_batch(happenings);
            draw(app, step);
        }
    }

    let Canvas::Image(handle) = app.world().resource::<Canvas>().clone() else {
        unreachable!("`app` sets an image")
    };
    _ = app.world_mut().resource_mut::<Assets<Image>>().insert(&handle, canvas(size));
    draw(app, 0);
    app.world_mut().spawn(Screenshot::image(handle)).observe(
        |shot: On<ScreenshotCaptured>, mut commands: Commands| {
            commands.insert_resource(Picture(shot.image.clone()));
        },
    );
    wait(app, "the graphics adapter did not return the picture", |app| {
        app.world().contains_resource::<Picture>()
    })?;
    Ok(app.world_mut().remove_resource::<Picture>().expect("it was just waited for").0)
}

/// Draws a frame that is `ticks` later than the last.
fn draw(app: &mut App, ticks: u64) {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(
        ticks as f64 * TICK,
    )));
    app.update();
}

fn wait(app: &mut App, failure: &str, done: impl Fn(&App) -> bool) -> Result<(), Failure> {
    for _ in 0..PATIENCE {
        draw(app, 0);
        _ = app
            .world()
            .resource::<bevy::render::renderer::RenderDevice>()
            .poll(wgpu::PollType::wait_indefinitely());
        if app.should_exit().is_some() {
            break;
        } else if done(app) {
            return Ok(());
        }
    }
    Err(Failure::Other(failure.into()))
}
