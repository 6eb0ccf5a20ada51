//! Cells: balls that swim, swallow one another and struggle free.

mod eating;
mod escaping;
mod growing;
mod heading;
mod swimming;

use bevy::prelude::*;
pub use eating::Meals;
pub(super) use eating::{Diners, eat};
pub use escaping::Struggle;
pub(super) use escaping::{carry_prey, escape, struggle};
pub(super) use growing::grow;
use serde::{Deserialize, Serialize};
pub(super) use swimming::steer;

use super::{limits, settings::Life};

/// A cell's skin is drawn this much wider than it is, so that cells fuse before they touch.
pub const SKIN: f64 = 1.3;

/// Further prey makes a predator no larger or slower. Without an end to it, one cell in a dense
/// crowd would grow to fill the arena.
pub const FULL: usize = 8;

/// A metaball that swims and eats.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Serialize, Deserialize)]
pub struct Cell {
    /// Its radius with nothing inside it.
    #[serde(deserialize_with = "limits::reached_length")]
    #[reflect(@limits::REACHED_LENGTH)]
    pub size: f64,
    /// The speed it swims at with nothing inside it. At zero it drifts.
    #[serde(deserialize_with = "limits::reached_amount")]
    #[reflect(@limits::REACHED_AMOUNT.of(" /s"))]
    pub pace: f64,
    /// Seconds for which nothing can eat it.
    #[serde(deserialize_with = "limits::seconds")]
    #[reflect(@limits::SECONDS)]
    pub safe_for: f64,
}

impl Cell {
    /// The radius it has grown to for its prey. The solid radius follows as room allows.
    pub fn girth(&self, prey: Option<&Prey>, life: &Life) -> f64 {
        self.size * compound(life.growth, count(prey))
    }

    /// The speed it swims at with its prey.
    pub fn laden_pace(&self, prey: Option<&Prey>, life: &Life) -> f64 {
        self.pace * compound(life.slowdown, count(prey))
    }
}

/// The predator that has swallowed this cell.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component)]
#[relationship(relationship_target = Prey)]
pub struct Inside(pub Entity);

/// The cells that this one has swallowed.
#[derive(Component, Debug, Reflect)]
#[reflect(Component)]
#[relationship_target(relationship = Inside)]
pub struct Prey(Vec<Entity>);

fn count(prey: Option<&Prey>) -> usize {
    prey.map_or(0, Prey::len)
}

/// `powi` may round differently from one platform to the next.
fn compound(factor: f64, prey: usize) -> f64 {
    std::iter::repeat_n(factor, prey.min(FULL)).product()
}
