//! The simulation and the view with no window, moved on and drawn by hand.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use bevy::{
    audio::AudioPlugin,
    ecs::message::signal_message_update_system,
    prelude::*,
    render::{
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::TextureFormat,
        renderer::RenderDevice,
        view::screenshot::{CapturedScreenshots, Screenshot},
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
    winit::WinitPlugin,
};
use image::RgbImage;

use crate::{
    failure::{Failure, check_strict},
    graphics,
    physics::TICK,
    scene::Scene,
    sim::{self, happenings::Happening, headless::run_watching},
    view::{self, Canvas, Frozen, Quality},
};

/// The most frames to wait for shaders, and the most looks for a picture...
const PATIENCE: usize = 10_000;
/// ...which are this far apart.
const LOOK: Duration = Duration::from_millis(2);

/// Draws a scene to an image, at high quality.
pub struct Studio {
    /// The app, whose `update` only [`Self::draw`] should call.
    pub app: App,
    canvas: Handle<Image>,
    /// The adapter's first error. Bevy would tell of it a frame later, and there may be none.
    fault: Arc<OnceLock<String>>,
}

impl Studio {
    /// A studio with `scene` at its start, and every shader compiled.
    pub fn new(scene: &Scene, size: UVec2) -> Result<Self, Failure> {
        let mut studio = Self::empty(size, |app, canvas| {
            app.insert_resource(Canvas::Image(canvas)).insert_resource(Quality::High);
            app.init_resource::<Frozen>().add_plugins(view::plugin);
        });
        scene.spawn(studio.app.world_mut());
        studio.wait_for_shaders()?;
        Ok(studio)
    }

    /// A studio with only the simulation, and whatever `furnish` adds to draw on its canvas.
    pub fn empty(size: UVec2, furnish: impl FnOnce(&mut App, Handle<Image>)) -> Self {
        let window = WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        };
        let plugins = graphics::plugins(window).disable::<WinitPlugin>().disable::<AudioPlugin>();
        let mut app = App::new();
        app.add_plugins((plugins.disable::<PipelinedRenderingPlugin>(), sim::plugin));
        // Ticks are run by hand, so that a picture is of exactly the last one.
        app.insert_resource(Time::<Fixed>::from_duration(Duration::MAX));
        // Bevy would wait for one of its own ticks before it cleared any messages.
        app.add_systems(Last, signal_message_update_system);
        let canvas = app.world_mut().add_asset(blank(size));
        furnish(&mut app, canvas.clone());
        app.finish();
        app.cleanup();
        let fault = Arc::new(OnceLock::new());
        let noted = Arc::clone(&fault);
        let note = move |error: wgpu::Error| _ = noted.set(error.to_string());
        app.world().resource::<RenderDevice>().wgpu_device().on_uncaptured_error(Arc::new(note));
        Self { app, canvas, fault }
    }

    /// Changes the size of what is drawn from now on.
    pub fn resize(&mut self, size: UVec2) {
        _ = self.app.world_mut().resource_mut::<Assets<Image>>().insert(&self.canvas, blank(size));
        self.draw(0);
    }

    /// Runs `ticks` ticks that the view will not hear of.
    pub fn skip(&mut self, ticks: u64) -> Result<(), Failure> {
        run_watching(self.app.world_mut(), ticks, |world, happening| {
            check_strict(world, &happening)
        })
    }

    /// Runs `ticks` ticks, and draws the last.
    pub fn advance(&mut self, ticks: u64) -> Result<(), Failure> {
        let mut happenings = Vec::new();
        run_watching(self.app.world_mut(), ticks, |world, happening| {
            check_strict(world, &happening).map(|()| happenings.push(happening))
        })?;
        self.app.world_mut().write_message_batch(happenings);
        self.draw(ticks);
        // The next run would take them for its own.
        self.app.world_mut().resource_mut::<Messages<Happening>>().clear();
        self.check_adapter()
    }

    fn check_adapter(&self) -> Result<(), Failure> {
        let lost = self.app.should_exit().map(|_| "it stopped working");
        match self.fault.get().map(String::as_str).or(lost) {
            Some(cause) => Err(Failure::Other(format!("the graphics adapter failed: {cause}"))),
            None => Ok(()),
        }
    }

    /// Draws a frame that is `ticks` later than the last.
    fn draw(&mut self, ticks: u64) {
        let elapsed = Duration::from_secs_f64(ticks as f64 * TICK);
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(elapsed));
        self.app.update();
    }

    /// Waits for the graphics adapter to finish what it has been given.
    pub fn settle(&self) {
        _ = self.app.world().resource::<RenderDevice>().poll(wgpu::PollType::wait_indefinitely());
    }

    /// Runs `ticks` ticks, and returns a picture of the last. It draws that one frame and no other,
    /// so how long the adapter takes has no effect on later pictures.
    pub fn shoot(&mut self, ticks: u64) -> Result<RgbImage, Failure> {
        let request = self.app.world_mut().spawn(Screenshot::image(self.canvas.clone())).id();
        self.advance(ticks)?;
        self.app.world_mut().despawn(request);
        let arrivals = self.app.world().resource::<CapturedScreenshots>();
        let arrivals = arrivals.lock().expect("its holders do not panic");
        let arrival = (0..PATIENCE).find_map(|_| {
            self.settle();
            arrivals.recv_timeout(LOOK).ok()
        });
        let (_, picture) = arrival.ok_or_else(|| {
            Failure::Other("the graphics adapter did not return the picture".into())
        })?;
        Ok(picture
            .try_into_dynamic()
            .map_err(|error| Failure::Other(error.to_string()))?
            .into_rgb8())
    }

    fn wait_for_shaders(&mut self) -> Result<(), Failure> {
        for _ in 0..PATIENCE {
            self.settle();
            self.draw(0);
            self.check_adapter()?;
            if view::is_ready(&self.app) {
                return Ok(());
            }
        }
        Err(Failure::Other("the shaders did not load".into()))
    }
}

fn blank(size: UVec2) -> Image {
    Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None)
}
