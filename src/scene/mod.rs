//! The scene file: finding it, reading it, checking it, spawning it and saving one.
//!
//! ```
//! use emberpond::{scene::Scene, sim};
//!
//! let scene = Scene::parse("drop", "[world]\ngravity = [0, -10]\n[[ball]]\nposition = [0, 0]", None)?;
//! let mut app = sim::headless::app();
//! scene.spawn(app.world_mut());
//! sim::headless::run(app.world_mut(), 60);
//! # Ok::<(), emberpond::scene::SceneError>(())
//! ```

mod check;
mod crowd;
mod error;
pub mod figures;
mod file;
mod library;
mod look;
mod pieces;
mod programme;
mod save;
mod saved;
mod slips;
mod spawn;
mod words;

use std::sync::Arc;

use bevy::{math::DVec2, prelude::*};
pub use error::SceneError;
pub use library::built_in;
pub use look::{Kernel, Look, Palette, STAR_BODIES, Style};
pub use save::{Save, is_save};

use crate::{
    physics::search::Circle,
    sim::{ecosystem::Diet, snapshot::Snapshot, walls::Wall},
};

/// A scene that has passed every check, with its crowds placed.
#[derive(Resource, Clone, Debug)]
pub struct Scene {
    /// A built-in scene's name, or a file's path.
    pub name: String,
    /// One line on what to watch.
    pub caption: String,
    look: Look,
    /// Its settings, and everything that a save has in full.
    start: Arc<Snapshot>,
    /// The bodies and walls that have yet to get ids.
    bodies: Vec<Body>,
    walls: Vec<Wall>,
}

#[derive(Clone, Debug)]
struct Body {
    kind: file::Kind,
    /// Its place among the file's listed bodies. Crowds come after those.
    listed: Option<usize>,
    name: Option<String>,
    circle: Circle,
    velocity: DVec2,
    mass: f64,
    hue: Option<f64>,
    diet: Diet,
    sight: Option<f64>,
}
