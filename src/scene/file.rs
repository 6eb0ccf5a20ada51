//! The tables of a scene file, as they are read and as a save writes them. `docs/scenes.md`
//! describes each key.

use std::collections::BTreeMap;

use bevy::math::DVec2;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::Look;
use crate::{
    physics::engine::Memory,
    sim::{
        ecosystem::{Diet, Genes, Ledger},
        fireworks::{Figure, Shell},
        limits::{self, Spread},
        records::Record,
        settings::{Arena, Life, Pyrotechnics},
        snapshot::Counts,
    },
};

/// The newest version of the format.
pub const VERSION: i64 = 1;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct File {
    /// Checked before anything else is read.
    pub version: i64,
    /// A save says so at its top and ends with `state`, which is how one that is cut off shows.
    pub saved: bool,
    pub seed: u64,
    pub caption: String,
    pub world: Arena,
    pub life: Life,
    pub fireworks: Pyrotechnics,
    pub look: Look,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ball: Vec<Spanned<Body>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cell: Vec<Spanned<Body>>,
    #[serde(skip_serializing)]
    pub crowd: Vec<Spanned<Crowd>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub wall: Vec<Spanned<Wall>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub firework: Vec<Spanned<Firework>>,
    pub shell: BTreeMap<Spanned<String>, Shell>,
    /// The rockets, sparks and embers of a save.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flying: Vec<Spanned<Record>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub founder: Vec<Genes>,
    #[serde(skip_serializing_if = "Memory::is_empty")]
    pub resting: Memory,
    pub state: Option<Spanned<State>>,
}

impl File {
    /// Takes in the lists of a later piece of the same text.
    pub fn append(&mut self, more: Self) {
        self.ball.extend(more.ball);
        self.cell.extend(more.cell);
        self.wall.extend(more.wall);
        self.firework.extend(more.firework);
        self.flying.extend(more.flying);
        self.founder.extend(more.founder);
        self.resting.append(more.resting);
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct State {
    /// Cells that have been given names.
    pub names: u64,
    pub counts: Counts,
    pub energy: Ledger,
    pub end: End,
}

/// The last table of a save.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct End {
    pub whole: bool,
}

/// A saved body may have gone beyond what can be typed, so its limits are checked later.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Body {
    pub name: Option<String>,
    #[serde(deserialize_with = "limits::coordinate")]
    pub position: DVec2,
    pub velocity: Option<Spanned<Pair>>,
    pub radius: Option<Spanned<f64>>,
    #[serde(default = "one", deserialize_with = "limits::mass")]
    pub mass: f64,
    #[serde(default, deserialize_with = "limits::share")]
    pub hue: Option<f64>,
    #[serde(default, skip_serializing)]
    pub diet: Diet,
    #[serde(default, deserialize_with = "limits::strength")]
    pub sight: Option<f64>,
    /// The rest of a saved body.
    pub state: Option<Box<Record>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Pair(#[serde(deserialize_with = "limits::pair")] pub DVec2);

fn one() -> f64 {
    1.0
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wall {
    #[serde(deserialize_with = "limits::coordinate")]
    pub from: DVec2,
    #[serde(deserialize_with = "limits::coordinate")]
    pub to: DVec2,
    pub state: Option<Box<Record>>,
}

impl Wall {
    pub fn wall(&self) -> crate::sim::walls::Wall {
        crate::sim::walls::Wall { from: self.from, to: self.to }
    }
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
    #[serde(deserialize_with = "limits::count")]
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

#[derive(Serialize, Deserialize)]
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
    /// The dots that `text` or `picture` came to, in a save.
    pub figure: Option<Figure>,
}
