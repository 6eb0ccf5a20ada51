//! The tables of a scene file, as written. `docs/scenes.md` describes each key.

use std::collections::BTreeMap;

use bevy::math::DVec2;
use serde::Deserialize;
use toml::Spanned;

use super::Look;
use crate::sim::{
    ecosystem::Diet,
    fireworks::Shell,
    limits::{self, Spread},
    settings::{Arena, Life, Pyrotechnics},
    walls::Wall,
};

/// The newest version of the format.
pub const VERSION: i64 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct File {
    /// Checked before anything else is read.
    #[serde(rename = "version")]
    _version: i64,
    pub seed: u64,
    pub caption: String,
    pub world: Arena,
    pub life: Life,
    pub fireworks: Pyrotechnics,
    pub look: Look,
    pub shell: BTreeMap<Spanned<String>, Shell>,
    pub ball: Vec<Spanned<Body>>,
    pub cell: Vec<Spanned<Body>>,
    pub crowd: Vec<Spanned<Crowd>>,
    pub wall: Vec<Spanned<Wall>>,
    pub firework: Vec<Spanned<Firework>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Body {
    pub name: Option<String>,
    #[serde(deserialize_with = "limits::coordinate")]
    pub position: DVec2,
    #[serde(default, deserialize_with = "limits::velocity")]
    pub velocity: DVec2,
    #[serde(default = "one", deserialize_with = "limits::length")]
    pub radius: f64,
    #[serde(default = "one", deserialize_with = "limits::mass")]
    pub mass: f64,
    #[serde(default, deserialize_with = "limits::share")]
    pub hue: Option<f64>,
    #[serde(default)]
    pub diet: Diet,
    #[serde(default, deserialize_with = "limits::strength")]
    pub sight: Option<f64>,
}

fn one() -> f64 {
    1.0
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Ball,
    #[default]
    Cell,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ball => "ball",
            Self::Cell => "cell",
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Crowd {
    #[serde(default)]
    pub kind: Kind,
    pub count: usize,
    #[serde(default, deserialize_with = "limits::length")]
    pub radius: Option<Spread>,
    #[serde(default, deserialize_with = "limits::speed")]
    pub speed: Option<Spread>,
    #[serde(default, deserialize_with = "limits::mass")]
    pub mass: Option<f64>,
    #[serde(default, deserialize_with = "limits::share")]
    pub hue: Option<Spread>,
    pub diet: Option<Diet>,
    #[serde(default, deserialize_with = "limits::strength")]
    pub sight: Option<Spread>,
    #[serde(default, deserialize_with = "limits::coordinate")]
    pub from: Option<DVec2>,
    #[serde(default, deserialize_with = "limits::coordinate")]
    pub to: Option<DVec2>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Firework {
    #[serde(default, deserialize_with = "limits::seconds")]
    pub time: f64,
    #[serde(default, deserialize_with = "limits::coordinate")]
    pub position: DVec2,
    pub shell: Option<Spanned<String>>,
    pub text: Option<Spanned<String>>,
    pub picture: Option<Spanned<String>>,
    #[serde(default = "one", deserialize_with = "limits::power")]
    pub power: f64,
}
