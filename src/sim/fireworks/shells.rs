//! Shells, which are data: one TOML file each in `assets/shells`.

use std::collections::BTreeMap;

use bevy::prelude::*;
use include_dir::{Dir, include_dir};
use serde::{Deserialize, Deserializer, de::Error};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/shells");

/// What a firework bursts into. Lengths are those of the default arena.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shell {
    /// How much glitter its outermost stars shed, from 0 to 1.
    pub glitter: f32,
    /// Its layers, the outermost first.
    pub stars: Vec<Stars>,
}

/// One layer of a shell's sparks.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stars {
    /// How many there are.
    pub count: usize,
    /// How their velocities are spread.
    pub pattern: Pattern,
    /// Their speed at the burst.
    pub speed: f64,
    /// The rate at which air slows them, per second.
    pub drag: f64,
    /// The shortest and longest time they burn for, in seconds.
    pub life: [f64; 2],
    /// The radius they are drawn with.
    pub size: f64,
    /// Seconds of their path that glow behind them.
    pub trail: f64,
    /// Schemes of an early and a late colour. A burst picks one, at the same place in every layer.
    #[serde(deserialize_with = "hex_colours")]
    pub colours: Vec<[Srgba; 2]>,
}

/// How a layer's velocities are spread.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Pattern {
    /// Equal speeds in random directions.
    Circle,
    /// Evenly over a sphere seen from the side, which makes the rim dense.
    Sphere,
}

fn hex_colours<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<[Srgba; 2]>, D::Error> {
    let colour = |hex: &str| Srgba::hex(hex).map_err(D::Error::custom);
    let schemes = Vec::<[String; 2]>::deserialize(deserializer)?;
    schemes.iter().map(|[early, late]| Ok([colour(early)?, colour(late)?])).collect()
}

/// Every shell, by name.
#[derive(Resource, Deref)]
pub struct Shells(BTreeMap<String, Shell>);

impl Default for Shells {
    fn default() -> Self {
        let shells = FILES.files().map(|file| {
            let name = file.path().with_extension("").display().to_string();
            (name, toml::from_slice(file.contents()).expect("the built-in shells are valid"))
        });
        Self(shells.collect())
    }
}

impl Shells {
    /// The shell with this name in any letter case, or a message that lists those there are.
    pub fn find(&self, name: &str) -> Result<&Shell, String> {
        self.get(&name.to_lowercase()).ok_or_else(|| {
            format!(
                "there is no shell called {name:?}; the shells are {}",
                itertools::join(self.keys(), ", ")
            )
        })
    }
}
