//! Draws rockets and sparks, the light and smoke of bursts, and the glitter that only the GPU knows about.

mod exposure;
mod flames;
mod flares;
mod glitter;
mod smoke;
mod sparks;

use bevy::prelude::*;
pub use flames::shine;
pub use flares::Flares;
pub use glitter::glitter_is_ready;

use super::{ViewSystems, quads::Quad};

/// Takes out strobes, flashes and twinkling.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub struct Calm(pub bool);

/// What fireworks add to the light in this frame.
#[derive(Resource, Default, Deref)]
pub struct Afterglow(Vec<Quad>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Afterglow>()
        .init_resource::<Calm>()
        .init_resource::<Flares>()
        .add_plugins((sparks::plugin, glitter::plugin))
        .add_systems(
            PostUpdate,
            (flares::tend_flares, smoke::drift_smoke, sparks::paint_sparks)
                .chain()
                .in_set(ViewSystems::Pose),
        );
}
