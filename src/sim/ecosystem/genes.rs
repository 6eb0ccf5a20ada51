//! What a cell inherits.

use bevy::prelude::*;
use rand::{Rng, RngExt, seq::IteratorRandom};
use serde::{Deserialize, Serialize};

use crate::sim::{fireworks::Shells, limits};

/// A hunter's body beside that of a grazer with the same genes.
const HUNTER_BUILD: f64 = 1.8;
/// A hunter can swallow a cell whose body is less than this share of its own.
const GAPE: f64 = 0.9;
/// The largest change in one birth: of size, speed and sight as a share, and of colour.
const DRIFT: f64 = 0.1;
/// The chance in one birth of a change of diet...
const NEW_DIET: f64 = 0.004;
/// ...and of shell.
const NEW_SHELL: f64 = 0.08;
/// Mutation takes no gene further out than these, though a scene may.
const SIZES: [f64; 2] = [0.22, 0.9];
const SPEEDS: [f64; 2] = [0.5, 8.0];
const SIGHTS: [f64; 2] = [1.0, 12.0];
/// The part of the palette that each diet's colours lie in.
const BANDS: [[f64; 2]; 2] = [[0.0, 0.52], [0.7, 1.0]];

/// What a cell eats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Diet {
    /// Embers.
    #[default]
    Grazer,
    /// Smaller cells.
    Hunter,
}

impl Diet {
    /// The name that files use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Grazer => "grazer",
            Self::Hunter => "hunter",
        }
    }

    /// The body's radius for each unit of [`Genes::size`].
    pub fn build(self) -> f64 {
        match self {
            Self::Grazer => 1.0,
            Self::Hunter => HUNTER_BUILD,
        }
    }
}

/// What passes from mother to daughter, with a little change.
#[derive(Component, Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Serialize, Deserialize)]
pub struct Genes {
    /// What it eats. A hunter is built larger, and is too clumsy for embers.
    pub diet: Diet,
    /// A large cell gets more from an ember, and outlasts a stomach, but needs more to live and to divide.
    #[serde(deserialize_with = "limits::reached_length")]
    #[reflect(@limits::REACHED_LENGTH)]
    pub size: f64,
    /// Its top speed. Muscle costs energy even at rest.
    #[serde(deserialize_with = "limits::reached_amount")]
    #[reflect(@limits::REACHED_AMOUNT.of(" /s"))]
    pub speed: f64,
    /// How far it sees. Eyes cost energy.
    #[serde(deserialize_with = "limits::strength")]
    #[reflect(@limits::STRENGTH)]
    pub sight: f64,
    /// From 0 to 1. A deep colour lives partly on light, but is seen from further away.
    #[serde(deserialize_with = "limits::share")]
    #[reflect(@limits::SHARE)]
    pub colour: f64,
    /// What it bursts as. A rich shell costs energy to carry, and leaves more of it to the others.
    pub shell: String,
}

impl Genes {
    /// Its radius when it is full.
    pub fn body(&self) -> f64 {
        self.size * self.diet.build()
    }

    /// Whether it could swallow a cell of this body.
    pub fn can_swallow(&self, body: f64) -> bool {
        self.diet == Diet::Hunter && body < GAPE * self.body()
    }

    /// Its place along the palette, where the diets never meet.
    pub fn hue(&self) -> f64 {
        let [from, to] = BANDS[self.diet as usize];
        from.lerp(to, self.colour)
    }

    /// The colour that comes nearest to `hue`.
    pub fn colour_for(diet: Diet, hue: f64) -> f64 {
        let [from, to] = BANDS[diet as usize];
        f64::inverse_lerp(from, to, hue).clamp(0.0, 1.0)
    }

    /// The share of another's sight from which it is seen.
    pub fn showiness(&self) -> f64 {
        0.7 + 0.3 * self.colour
    }

    /// A copy with changes, which are `amount` times the usual.
    pub(super) fn mutated(&self, amount: f64, shells: &Shells, rng: &mut impl Rng) -> Self {
        let mut drift = || DRIFT * amount * rng.random_range(-1.0..1.0);
        let mut vary = |value: f64, [least, most]: [f64; 2]| {
            (value * libm::exp(drift())).clamp(least.min(value), most.max(value))
        };
        let (size, speed, sight) =
            (vary(self.size, SIZES), vary(self.speed, SPEEDS), vary(self.sight, SIGHTS));
        let colour = (self.colour + drift()).clamp(0.0, 1.0);
        let diet = match (self.diet, rng.random::<f64>() < NEW_DIET * amount) {
            (diet, false) => diet,
            (Diet::Grazer, true) => Diet::Hunter,
            (Diet::Hunter, true) => Diet::Grazer,
        };
        let shell = (rng.random::<f64>() < NEW_SHELL * amount).then(|| shells.varied().choose(rng));
        let shell = shell.flatten().unwrap_or(&self.shell).clone();
        Self { diet, size, speed, sight, colour, shell }
    }
}
