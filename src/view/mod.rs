//! Draws the world, and never changes it.
//!
//! Two small images come first: the *field*, in which bodies' kernels add up, and the *light*,
//! which holds the water and everything that glows softly. The main camera shades the one over
//! the other, and then draws crisp things on top.

mod blobs;
mod cameras;
mod field;
mod fireworks;
mod framing;
mod light;
mod motion;
mod palette;
mod quads;
mod quality;
mod shaders;
mod solids;

use bevy::{
    camera::CameraUpdateSystems,
    prelude::*,
    render::{RenderApp, render_resource::PipelineCache},
};
pub use blobs::drawn_radius;
pub use cameras::{Canvas, MainCamera};
pub use field::PlainSum;
pub use fireworks::{Calm, shine};
pub use framing::{Framing, Lens};
pub use motion::{Frozen, Moment, Shown};
pub use quality::{Detail, Quality};

/// One frame of drawing, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum ViewSystems {
    /// Settles what instant and what part of the world to show, and how finely.
    Frame,
    /// Works out how each body looks.
    Pose,
    /// Fills the layers' buffers and materials.
    Draw,
}

/// Adds the view. It needs a renderer, the simulation and a [`Canvas`].
pub fn plugin(app: &mut App) {
    app.configure_sets(
        PostUpdate,
        (ViewSystems::Frame, ViewSystems::Pose, ViewSystems::Draw)
            .chain()
            .after(bevy_egui::EguiPostUpdateSet::EndPass)
            .before(bevy::asset::AssetEventSystems)
            .before(TransformSystems::Propagate)
            .before(CameraUpdateSystems),
    );
    app.add_plugins((
        shaders::plugin,
        quality::plugin,
        framing::plugin,
        cameras::plugin,
        motion::plugin,
        blobs::plugin,
        field::plugin,
        light::plugin,
        solids::plugin,
        fireworks::plugin,
    ));
}

/// Whether the last frame had everything it needed. Only an app without pipelined rendering can tell.
pub fn is_ready(app: &App) -> bool {
    let pipelines = app.sub_app(RenderApp).world().resource::<PipelineCache>();
    shaders::are_loaded(app.world())
        && fireworks::glitter_is_ready(app.world())
        && pipelines.waiting_pipelines().next().is_none()
}
