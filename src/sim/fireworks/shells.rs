//! What a firework bursts into, as data. Lengths are those of the default arena.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Pattern, Tint};
use crate::sim::limits::{self, Spread};

/// A rocket's way up, and its layers of stars.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Shell {
    /// How much it weaves and whistles as it rises, from 0 to 1.
    #[serde(deserialize_with = "limits::share")]
    pub wobble: f64,
    /// Seconds for which its exhaust glows.
    #[serde(deserialize_with = "limits::moment")]
    pub tail: f64,
    /// Seconds of darkness between its rise and its burst.
    #[serde(deserialize_with = "limits::moment")]
    pub pause: f64,
    /// How bright and loud its burst is, from 0 to 1.
    #[serde(deserialize_with = "limits::share")]
    pub flash: f64,
    /// Another shell, which bursts inside this one at half its size.
    pub inner: Option<String>,
    /// Its layers, the outermost first.
    pub stars: Vec<Stars>,
}

impl Default for Shell {
    fn default() -> Self {
        Self { wobble: 0.0, tail: 0.6, pause: 0.0, flash: 0.6, inner: None, stars: Vec::new() }
    }
}

/// One layer of a shell's sparks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stars {
    /// How many there are.
    #[serde(deserialize_with = "limits::count")]
    pub count: usize,
    /// How their velocities are spread.
    pub pattern: Pattern,
    /// Their speed at the burst.
    #[serde(deserialize_with = "limits::strength")]
    pub speed: f64,
    /// The rate at which air slows them, per second.
    #[serde(deserialize_with = "limits::strength")]
    pub drag: f64,
    /// The factor on gravity for them.
    #[serde(deserialize_with = "limits::strength")]
    pub weight: f64,
    /// The sideways acceleration with which they flutter.
    #[serde(deserialize_with = "limits::strength")]
    pub sway: f64,
    /// Seconds for which they burn.
    #[serde(deserialize_with = "limits::burn")]
    pub life: Spread,
    /// Their radius.
    #[serde(deserialize_with = "limits::share")]
    pub size: f64,
    /// Seconds of their path that glow behind them.
    #[serde(deserialize_with = "limits::moment")]
    pub trail: f64,
    /// How much glitter their trails shed, from 0 to 1.
    #[serde(deserialize_with = "limits::share")]
    pub glitter: f64,
    /// Blinks a second, or zero for a steady flame.
    #[serde(deserialize_with = "limits::strength")]
    pub strobe: f64,
    /// How much sooner one side changes colour than the other, as a share of their life.
    #[serde(deserialize_with = "limits::share")]
    pub sweep: f64,
    /// Schemes of one to three colours, which a star goes through in turn. A burst picks one, at
    /// the same place in every layer. With none, stars keep the colour of the star they split from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub colours: Vec<Vec<Tint>>,
    /// Whether each star picks a scheme of its own.
    pub mixed: bool,
    /// What each star bursts into when it burns out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub split: Vec<Stars>,
}

impl Default for Stars {
    fn default() -> Self {
        Self {
            count: 150,
            pattern: Pattern::Sphere,
            speed: 11.0,
            drag: 2.2,
            weight: 1.0,
            sway: 0.0,
            life: Spread { least: 1.6, most: 2.1 },
            size: 0.04,
            trail: 0.2,
            glitter: 0.0,
            strobe: 0.0,
            sweep: 0.0,
            colours: Vec::new(),
            mixed: false,
            split: Vec::new(),
        }
    }
}

impl Stars {
    /// How many sparks these make in all, with everything that they split into.
    pub fn total(layers: &[Self]) -> usize {
        let each =
            |stars: &Self| stars.count.saturating_mul(Self::total(&stars.split).saturating_add(1));
        layers.iter().map(each).fold(0, usize::saturating_add)
    }

    /// The early, middle and late colour of the scheme that `lot` picks.
    pub fn scheme(&self, lot: usize) -> Option<[Color; 3]> {
        let scheme = self.colours.get(lot.checked_rem(self.colours.len())?)?;
        let last = scheme.len().checked_sub(1)?;
        Some([0, last / 2, last].map(|place| scheme[place].into()))
    }

    pub(super) fn check(&self) -> Result<(), String> {
        if self.count == 0 {
            return Err("has a layer with no stars".into());
        }
        if self.colours.iter().any(|scheme| !(1..=3).contains(&scheme.len())) {
            return Err("has a scheme that is not one, two or three colours".into());
        }
        self.split.iter().try_for_each(Self::check)
    }
}
