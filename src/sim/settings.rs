//! The world's settings. Each is one table of a scene file.

use bevy::{math::DVec2, prelude::*};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::{fireworks::Show, limits};
use crate::physics::{engine::Laws, law::Method};

/// The source of all randomness in a run.
#[derive(Resource, Clone, Copy, Debug, Default, Serialize)]
pub struct Seed(pub u64);

/// What random numbers are drawn for.
#[derive(Clone, Copy)]
pub enum Stream {
    /// Whatever one entity needs.
    Entity,
    /// Placing a crowd.
    Crowd,
    /// The order in which shells are picked.
    Picks,
    /// Where a rocket starts.
    Slant,
    /// A round of the automatic show.
    Show,
    /// The genes or the place of one of a pond's first cells.
    Founding,
    /// A new cell.
    Birth,
    /// The steady supply of embers in one tick.
    Food,
    /// A spark that becomes an ember.
    Cooling,
}

impl Seed {
    /// A generator of its own for each use, so that no result depends on who draws first.
    pub fn stream(self, stream: Stream, number: u64) -> Pcg32 {
        let digest =
            blake3::hash(bytemuck::bytes_of(&[self.0, stream as u64, number].map(u64::to_le)));
        rand::SeedableRng::from_seed(std::array::from_fn(|index| digest.as_bytes()[index]))
    }

    /// The generator of the entity with this id.
    pub fn generator(self, id: u64) -> Pcg32 {
        self.stream(Stream::Entity, id)
    }
}

/// The arena and its physics: `[world]`.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Arena {
    /// Width and height. The origin is the centre.
    #[serde(deserialize_with = "limits::length")]
    pub size: DVec2,
    /// Pulls on balls and cells.
    #[serde(deserialize_with = "limits::acceleration")]
    pub gravity: DVec2,
    /// 1 is perfectly elastic and 0 is dead.
    #[serde(deserialize_with = "limits::share")]
    pub restitution: f64,
    /// How simultaneous impacts are resolved.
    pub impacts: Method,
}

impl Default for Arena {
    fn default() -> Self {
        Self {
            size: DVec2::new(32.0, 18.0),
            gravity: DVec2::ZERO,
            restitution: 1.0,
            impacts: Method::Compose,
        }
    }
}

impl Arena {
    /// The part that the engine needs.
    pub fn laws(&self) -> Laws {
        Laws { gravity: self.gravity, restitution: self.restitution, method: self.impacts }
    }

    /// The arena's size beside the default one's. Fireworks are scaled by it.
    pub fn scale(&self) -> f64 {
        self.size.min_element() / Self::default().size.min_element()
    }

    /// The nearest point to `point` that is at least `margin` inside every side.
    pub fn confine(&self, point: DVec2, margin: f64) -> DVec2 {
        let limit = (self.size / 2.0 - margin).max(DVec2::ZERO);
        point.clamp(-limit, limit)
    }
}

/// Which rules cells live by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rules {
    /// Cells swim straight on, swallow one another and struggle free.
    #[default]
    Classic,
    /// They also feed, flee, hunt, divide, die and inherit.
    Ecosystem,
}

/// How cells swim and eat: `[life]`.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Life {
    /// The set of rules.
    pub rules: Rules,
    /// The factor on a predator's radius for each prey.
    #[serde(deserialize_with = "limits::growth")]
    pub growth: f64,
    /// The factor on a predator's speed for each prey.
    #[serde(deserialize_with = "limits::slowdown")]
    pub slowdown: f64,
    /// How far prey must get from its predator's centre, as a factor on their two radii.
    #[serde(deserialize_with = "limits::growth")]
    pub escape_distance: f64,
    /// About how many seconds that takes.
    #[serde(deserialize_with = "limits::duration")]
    pub struggle_time: f64,
    /// Seconds for which escaped prey cannot be eaten.
    #[serde(deserialize_with = "limits::duration")]
    pub safe_time: f64,
    /// How quickly a cell that was pushed returns to its own pace, per second.
    #[serde(deserialize_with = "limits::strength")]
    pub recovery: f64,
    /// In an ecosystem: the embers that appear each second.
    #[serde(deserialize_with = "limits::food")]
    pub food: f64,
    /// The factor on what it costs to live.
    #[serde(deserialize_with = "limits::strength")]
    pub upkeep: f64,
    /// The factor on how much genes change at a birth.
    #[serde(deserialize_with = "limits::mutation")]
    pub mutation: f64,
    /// Without it a daughter takes after a random founder of her diet, so nothing evolves.
    pub inheritance: bool,
}

impl Default for Life {
    fn default() -> Self {
        Self {
            rules: Rules::Classic,
            growth: 1.15,
            slowdown: 0.85,
            escape_distance: 1.05,
            struggle_time: 3.0,
            safe_time: 1.5,
            recovery: 0.8,
            food: 0.0,
            upkeep: 1.0,
            mutation: 1.0,
            inheritance: true,
        }
    }
}

/// How fireworks behave: `[fireworks]`. Lengths are those of the default arena.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pyrotechnics {
    /// The downward acceleration of sparks.
    #[serde(deserialize_with = "limits::strength")]
    pub gravity: f64,
    /// The speed that a burst gives a cell right under it.
    #[serde(deserialize_with = "limits::strength")]
    pub blast: f64,
    /// The automatic show.
    pub show: Show,
}

impl Default for Pyrotechnics {
    fn default() -> Self {
        Self { gravity: 2.2, blast: 7.0, show: Show::Off }
    }
}
