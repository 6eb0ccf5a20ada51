//! Draws rockets and sparks, the light of bursts, and the glitter that only the GPU knows about.

mod flares;
mod glitter;
mod sparks;

use bevy::prelude::*;
pub use flares::Flares;
pub use glitter::glitter_is_ready;

use super::quads::Quad;

/// What fireworks add to the light in this frame.
#[derive(Resource, Default, Deref)]
pub struct Afterglow(Vec<Quad>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Afterglow>().add_plugins((flares::plugin, sparks::plugin, glitter::plugin));
}
