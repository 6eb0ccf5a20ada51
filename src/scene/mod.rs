//! The scene file: finding it, reading it, checking it and spawning it.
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
mod programme;
mod spawn;
mod words;

use bevy::{math::DVec2, prelude::*};
pub use error::SceneError;
pub use library::built_in;
pub use look::{Kernel, Look, Palette, STAR_BODIES, Style};

use crate::{
    physics::search::Circle,
    sim::{
        ecosystem::Diet,
        fireworks::{Launch, Shells},
        settings::{Arena, Life, Pyrotechnics, Seed},
        walls::Wall,
    },
};

/// A scene that has passed every check, with its crowds placed.
#[derive(Resource, Clone, Debug)]
pub struct Scene {
    /// A built-in scene's name, or a file's path.
    pub name: String,
    /// One line on what to watch.
    pub caption: String,
    seed: Seed,
    arena: Arena,
    life: Life,
    pyrotechnics: Pyrotechnics,
    look: Look,
    bodies: Vec<Body>,
    walls: Vec<Wall>,
    shells: Shells,
    programme: Vec<(u64, Launch)>,
}

#[derive(Clone, Debug)]
struct Body {
    kind: file::Kind,
    name: Option<String>,
    circle: Circle,
    velocity: DVec2,
    mass: f64,
    hue: Option<f64>,
    diet: Diet,
    sight: Option<f64>,
}
