//! The components that balls, cells and sparks share.

use bevy::{math::DVec2, prelude::*};
use serde::{Deserialize, Serialize};

use super::{fireworks::Tint, ids::Id, limits, settings::Arena};
use crate::physics::search::Circle;

/// A starting overlap of up to this share of the smaller radius counts as touching, because
/// people type 1.732 for √3.
pub const TYPED_OVERLAP: f64 = 0.01;

/// Where it is, from the arena's centre, with y up.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Serialize, Deserialize)]
pub struct Position(
    #[serde(deserialize_with = "limits::coordinate")]
    #[reflect(@limits::COORDINATE)]
    pub DVec2,
);

/// How fast it moves, in lengths a second.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Serialize, Deserialize)]
pub struct Velocity(
    #[serde(deserialize_with = "limits::velocity")]
    #[reflect(@limits::VELOCITY)]
    pub DVec2,
);

/// A solid disc that adds to the field.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Serialize, Deserialize)]
#[require(Position, Velocity, Hue, Slot)]
pub struct Metaball {
    /// The radius at which it collides.
    #[serde(deserialize_with = "limits::length")]
    #[reflect(@limits::LENGTH)]
    pub radius: f64,
    /// Its mass.
    #[serde(deserialize_with = "limits::mass")]
    #[reflect(@limits::MASS)]
    pub mass: f64,
}

impl Metaball {
    /// One whose mass is 1 at a radius of ½, and otherwise goes with its area.
    pub fn weighing_its_area(radius: f64) -> Self {
        Self { radius, mass: limits::MASS.nearest(4.0 * radius * radius) }
    }

    /// The space it takes up.
    pub fn circle(&self, position: &Position) -> Circle {
        Circle { centre: position.0, radius: self.radius }
    }
}

/// A metaball that only falls and bounces.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Ball;

/// Its colour, as a place along the palette from 0 to 1.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Serialize, Deserialize)]
pub struct Hue(
    #[serde(deserialize_with = "limits::share")]
    #[reflect(@limits::SHARE)]
    pub f64,
);

impl Hue {
    /// The colours of hues 0, ¼, ½, ¾ and 1 in the usual palette.
    pub const STOPS: [u32; 5] = [0x3dffa8, 0x1fc8ff, 0x7a6bff, 0xff47b8, 0xffa63d];

    /// This hue's place on a ramp of five colours. `tint` in `pond.wgsl` is the same.
    pub fn along(self, stops: &[Vec3; 5]) -> Vec3 {
        let step = ((4.0 * self.0) as usize).min(3);
        stops[step].lerp(stops[step + 1], 4.0 * self.0 as f32 - step as f32)
    }

    /// Its colour in the usual palette.
    pub fn colour(self) -> Color {
        LinearRgba::from_vec3(self.along(&Self::STOPS.map(Tint::linear_from_hex))).into()
    }
}

/// Its place among the bodies of its scene file. Only listings use it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Listed(pub usize);

/// Where the engine keeps it while it is solid. This is no part of the state.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Slot(pub(super) u32);

/// The balls' kinetic energy, plus their potential energy from the origin.
pub fn energy(world: &mut World) -> f64 {
    let gravity = world.resource::<Arena>().gravity;
    let mut balls = world.query_filtered::<(&Id, &Metaball, &Position, &Velocity), With<Ball>>();
    balls.iter(world).sort::<&Id>().fold(0.0, |sum, (_, ball, position, velocity)| {
        sum + ball.mass * (0.5 * velocity.0.length_squared() - gravity.dot(position.0))
    })
}
