//! How a scene asks to be drawn. None of it changes what happens.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::sim::limits;

/// The most bodies that the star kernel draws. Its cost is pixels × bodies.
pub const STAR_BODIES: usize = 256;

/// The `[look]` table.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    /// What each body adds to the field.
    pub kernel: Kernel,
    /// How the field is shown.
    pub style: Style,
    /// The colours that hues stand for.
    pub palette: Palette,
    /// The brightness of rockets, sparks and their light.
    #[serde(deserialize_with = "limits::share")]
    pub sparks: f64,
    /// The amount of exhaust and glitter.
    #[serde(deserialize_with = "limits::share")]
    pub glitter: f64,
    /// Sparks leave their whole paths in the sky for a while.
    pub long_exposure: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            kernel: default(),
            style: default(),
            palette: default(),
            sparks: 1.0,
            glitter: 1.0,
            long_exposure: false,
        }
    }
}

/// What a body of drawn radius `r` adds to the field at distance `d`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kernel {
    /// `(r/d)²`
    Soft,
    /// `(r/d)⁴`
    #[default]
    Sharp,
    /// `r²/(|dx|·|dy|)`, a four-pointed glow for small scenes.
    Star,
}

/// How the field is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Style {
    /// Lit, coloured and glowing.
    #[default]
    Glow,
    /// Only the field, as grey level `255·min(sum, 1)`.
    Raw,
}

/// The colours that hues stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Palette {
    /// Green through blue and magenta to amber.
    #[default]
    Lagoon,
    /// Violet through red to gold.
    Ember,
    /// Lime through teal to violet.
    Aurora,
    /// Blue through white to orange, which stay apart under every common colour blindness.
    Beacon,
}
