//! The range of every number that a person can type.
//!
//! Each limit is a `deserialize_with` function. Scene files and live edits both arrive through
//! serde, so they are held to the same rules and get the same messages.

use bevy::{math::DVec2, reflect::Reflect};
use rand::{Rng, RngExt};
use serde::{Deserialize, Deserializer, Serialize, de::Error};

/// The most balls and cells in a world.
pub const BODIES: usize = 500_000;
/// The most wall segments.
pub const WALLS: usize = 10_000;
/// The most timed fireworks in a scene.
pub const FIREWORKS: usize = 10_000;
/// The most of those that are words or pictures.
pub const FIGURES: usize = 500;
/// The most sparks at once. Past it the oldest give way.
pub const SPARKS: usize = 150_000;
/// The most sparks that one shell may make, with all that it splits into.
pub const SHELL_SPARKS: usize = 20_000;
/// The most shells in a world.
pub const SHELLS: usize = 1000;

/// The numbers that one kind of value may take. Reflected fields carry theirs as an attribute,
/// which is how the inspector knows their ranges and units.
#[derive(Clone, Copy, Reflect)]
pub struct Limit {
    what: &'static str,
    /// The lowest.
    pub least: f64,
    /// The highest.
    pub most: f64,
    /// Written after the number. Lengths have none.
    pub unit: &'static str,
}

impl Limit {
    /// [`Self::check`], for a number that does not come through serde.
    pub fn admit(self, value: f64) -> Result<f64, String> {
        self.check(value).map_err(|error: serde::de::value::Error| error.to_string())
    }

    /// The number in range that is nearest to `value`.
    pub fn nearest(self, value: f64) -> f64 {
        value.clamp(self.least, self.most)
    }

    /// The same numbers in another unit.
    pub const fn of(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    /// Passes `value` through if it is in range, and otherwise says what the range is.
    pub fn check<E: Error>(self, value: f64) -> Result<f64, E> {
        let Self { what, least, most, .. } = self;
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

impl Limited for f32 {
    fn read<'de, D: Deserializer<'de>>(deserializer: D, limit: Limit) -> Result<Self, D::Error> {
        f64::read(deserializer, limit).map(|value| value as Self)
    }
}

impl Limited for u64 {
    fn read<'de, D: Deserializer<'de>>(deserializer: D, limit: Limit) -> Result<Self, D::Error> {
        f64::read(deserializer, limit).map(|value| value as Self)
    }
}

impl Limited for DVec2 {
    fn read<'de, D: Deserializer<'de>>(deserializer: D, limit: Limit) -> Result<Self, D::Error> {
        let Self { x, y } = pair(deserializer)?;
        Ok(Self::new(limit.check(x)?, limit.check(y)?))
    }
}

/// Reads two numbers of any size.
pub fn pair<'de, D: Deserializer<'de>>(deserializer: D) -> Result<DVec2, D::Error> {
    let fault =
        |more: &str| D::Error::custom(format!("expected two numbers, as in [1.5, -2]{more}"));
    match Vec::deserialize(deserializer).map_err(|_| fault(""))?[..] {
        [x, y] => Ok(DVec2::new(x, y)),
        [] | [_] => Err(fault("")),
        ref more => Err(fault(&format!(", but found {}; decimals take a point", more.len()))),
    }
}

/// Reads a whole number, however it is written.
pub fn count<'de, D: Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
    let number = f64::deserialize(deserializer)?;
    if number >= 0.0 && number.fract() == 0.0 {
        Ok(number as usize)
    } else {
        Err(D::Error::custom(format!("expected a whole number from 0 up, not {number}")))
    }
}

impl<T: Limited> Limited for Option<T> {
    fn read<'de, D: Deserializer<'de>>(deserializer: D, limit: Limit) -> Result<Self, D::Error> {
        T::read(deserializer, limit).map(Some)
    }
}

/// One number, or the two ends of a range to pick from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(into = "[f64; 2]")]
pub struct Spread {
    /// The lower end.
    pub least: f64,
    /// The upper end.
    pub most: f64,
}

impl Spread {
    /// A range of one number.
    pub const fn exactly(value: f64) -> Self {
        Self { least: value, most: value }
    }

    /// Any number in the range.
    pub fn pick(self, rng: &mut impl Rng) -> f64 {
        self.least + (self.most - self.least) * rng.random::<f64>()
    }
}

impl From<Spread> for [f64; 2] {
    fn from(spread: Spread) -> Self {
        [spread.least, spread.most]
    }
}

impl Limited for Spread {
    fn read<'de, D: Deserializer<'de>>(deserializer: D, limit: Limit) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a number, or a range such as [0.5, 2]")]
        enum Written {
            One(f64),
            Range([f64; 2]),
        }
        let [a, b] = match Written::deserialize(deserializer)? {
            Written::One(value) => [value; 2],
            Written::Range(ends) => ends,
        };
        let (a, b) = (limit.check(a)?, limit.check(b)?);
        Ok(Self { least: a.min(b), most: a.max(b) })
    }
}

macro_rules! limits {
    ($($name:ident, $constant:ident: $what:literal, $least:expr, $most:expr, $unit:literal;)*) => {$(
        #[doc = concat!("The range of ", $what, ".")]
        pub const $constant: Limit = Limit { what: $what, least: $least, most: $most, unit: $unit };

        #[doc = concat!("Reads ", $what, ".")]
        pub fn $name<'de, D: Deserializer<'de>, T: Limited>(deserializer: D) -> Result<T, D::Error> {
            T::read(deserializer, $constant)
        }
    )*};
}

limits! {
    length, LENGTH: "a length", 1e-3, 1e6, "";
    coordinate, COORDINATE: "a coordinate", -1e6, 1e6, "";
    velocity, VELOCITY: "each part of a velocity", -1e6, 1e6, " /s";
    speed, SPEED: "a speed", 0.0, 1e6, " /s";
    acceleration, ACCELERATION: "an acceleration", -1e6, 1e6, " /s²";
    mass, MASS: "a mass", 1e-6, 1e12, "";
    energy, ENERGY: "an energy", 0.0, 1e13, "";
    food, FOOD: "the food, in embers a second,", 0.0, 20_000.0, " /s";
    mutation, MUTATION: "the factor on mutation", 0.0, 10.0, "×";
    share, SHARE: "this share", 0.0, 1.0, "";
    seconds, SECONDS: "a time in seconds", 0.0, 1e9, " s";
    duration, DURATION: "a duration in seconds", 0.05, 3600.0, " s";
    moment, MOMENT: "this time in seconds", 0.0, 10.0, " s";
    burn, BURN: "a spark's life in seconds", 0.05, 60.0, " s";
    power, POWER: "a firework's power", 1e-9, 4.0, "×";
    strength, STRENGTH: "this strength", 0.0, 100.0, "";
    growth, GROWTH: "this factor", 1.0, 2.0, "×";
    slowdown, SLOWDOWN: "this factor", 0.25, 1.0, "×";
    // A run can take these beyond what may be typed, and a save must still load.
    reached_length, REACHED_LENGTH: "a length", 1e-9, 1e9, "";
    reached_amount, REACHED_AMOUNT: "this amount", 0.0, 1e9, "";
    reached_velocity, REACHED_VELOCITY: "each part of a velocity", -1e18, 1e18, " /s";
}
