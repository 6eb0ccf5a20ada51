//! The range of every number that a person can type.
//!
//! Each limit is a `deserialize_with` function. Scene files and live edits both arrive through
//! serde, so they are held to the same rules and get the same messages.

use bevy::math::DVec2;
use serde::{Deserialize, Deserializer, de::Error};

/// The most balls and cells in a world.
pub const BODIES: usize = 500_000;
/// The most wall segments.
pub const WALLS: usize = 10_000;
/// The most timed fireworks in a scene.
pub const FIREWORKS: usize = 10_000;
/// The longest run, and the latest launch, in seconds.
pub const SECONDS: f64 = 1e9;

/// The numbers that one kind of value may take.
#[derive(Clone, Copy)]
pub struct Limit {
    what: &'static str,
    least: f64,
    most: f64,
}

impl Limit {
    /// Passes `value` through if it is in range, and otherwise says what the range is.
    pub fn check<E: Error>(self, value: f64) -> Result<f64, E> {
        let Self { what, least, most } = self;
        if (least..=most).contains(&value) {
            Ok(value)
        } else {
            Err(E::custom(format!("{what} must be from {least} to {most}, not {value:?}")))
        }
    }
}

/// A single number or a pair, each held to the same [`Limit`].
pub trait Limited: Sized {
    /// Reads and checks a value.
    fn read<'de, D: Deserializer<'de>>(deserializer: D, limit: Limit) -> Result<Self, D::Error>;
}

impl Limited for f64 {
    fn read<'de, D: Deserializer<'de>>(deserializer: D, limit: Limit) -> Result<Self, D::Error> {
        limit.check(Self::deserialize(deserializer)?)
    }
}

impl Limited for DVec2 {
    fn read<'de, D: Deserializer<'de>>(deserializer: D, limit: Limit) -> Result<Self, D::Error> {
        match Vec::deserialize(deserializer)?[..] {
            [x, y] => Ok(Self::new(limit.check(x)?, limit.check(y)?)),
            ref other => Err(D::Error::custom(format!(
                "expected two numbers, as in [1.5, -2], but found {}; decimals take a point",
                other.len()
            ))),
        }
    }
}

impl<T: Limited> Limited for Option<T> {
    fn read<'de, D: Deserializer<'de>>(deserializer: D, limit: Limit) -> Result<Self, D::Error> {
        T::read(deserializer, limit).map(Some)
    }
}

macro_rules! limits {
    ($($name:ident: $what:literal, $least:expr, $most:expr;)*) => {$(
        #[doc = concat!("Reads ", $what, ".")]
        pub fn $name<'de, D: Deserializer<'de>, T: Limited>(deserializer: D) -> Result<T, D::Error> {
            T::read(deserializer, Limit { what: $what, least: $least, most: $most })
        }
    )*};
}

limits! {
    length: "a length", 1e-3, 1e6;
    coordinate: "a coordinate", -1e6, 1e6;
    velocity: "each part of a velocity", -1e6, 1e6;
    speed: "a speed", 0.0, 1e6;
    acceleration: "an acceleration", -1e6, 1e6;
    mass: "a mass", 1e-6, 1e12;
    share: "this share", 0.0, 1.0;
    seconds: "a time in seconds", 0.0, SECONDS;
    duration: "a duration in seconds", 0.05, 3600.0;
    strength: "this strength", 0.0, 100.0;
    growth: "this factor", 1.0, 2.0;
    slowdown: "this factor", 0.25, 1.0;
}
