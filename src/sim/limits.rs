//! The range of every number that a person can type.
//!
//! Each limit is a `deserialize_with` function. Scene files and live edits both arrive through
//! serde, so they are held to the same rules and get the same messages.

use bevy::math::DVec2;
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
/// The least and the most mass.
pub const MASSES: [f64; 2] = [1e-6, 1e12];
/// The most energy in one cell or ember. All of them together then still fit the ledger.
pub const ENERGY: f64 = 1e12;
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

/// The known word that an unknown one is most likely a slip for.
pub fn nearest<'a>(unknown: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let likeness = |word: &&str| strsim::jaro_winkler(unknown, word);
    known.filter(|word| likeness(word) > 0.8).max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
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
    mass: "a mass", MASSES[0], MASSES[1];
    energy: "an energy", 0.0, ENERGY;
    food: "the food, in embers a second,", 0.0, 20_000.0;
    mutation: "the factor on mutation", 0.0, 10.0;
    share: "this share", 0.0, 1.0;
    seconds: "a time in seconds", 0.0, SECONDS;
    duration: "a duration in seconds", 0.05, 3600.0;
    moment: "this time in seconds", 0.0, 10.0;
    burn: "a spark's life in seconds", 0.05, 60.0;
    power: "a firework's power", 0.1, 4.0;
    strength: "this strength", 0.0, 100.0;
    growth: "this factor", 1.0, 2.0;
    slowdown: "this factor", 0.25, 1.0;
}
