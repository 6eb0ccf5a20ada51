//! Words and pictures as points, which need neither the font nor the file that they came from.

use bevy::{math::DVec2, prelude::*};
use serde::{Deserialize, Serialize};

use super::{Stars, Tint};
use crate::sim::{
    limits::{self, Spread},
    settings::Arena,
};

/// The share of the arena that a figure may fill.
const ROOM: f64 = 0.9;

/// The shape that a firework bursts in, in place of its shell's stars.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// The distance between neighbouring dots, in the default arena.
    #[serde(deserialize_with = "limits::length")]
    pub spacing: f64,
    /// Its dots.
    pub dots: Vec<Dot>,
}

/// One star of a figure.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dot {
    /// From the figure's middle, in the default arena.
    #[serde(deserialize_with = "limits::coordinate")]
    pub offset: DVec2,
    /// With none, it takes the shell's colours.
    pub tint: Option<Tint>,
}

impl Figure {
    /// Stars that stop short and hang almost still, in the `colours` of a shell. Their speed is
    /// such that a heading is also where the star ends up.
    pub(super) fn stars(&self, colours: &Stars) -> Stars {
        Stars {
            count: self.dots.len(),
            speed: 5.0,
            drag: 5.0,
            weight: 0.25,
            life: Spread { least: 2.9, most: 3.5 },
            size: 0.36 * self.spacing,
            trail: 0.05,
            colours: colours.colours.clone(),
            ..default()
        }
    }

    /// The scale, at most `wanted`, and the shift from `centre` that keep it clear of the sides.
    pub(super) fn fit(&self, centre: DVec2, wanted: f64, arena: &Arena) -> (f64, DVec2) {
        let half = self
            .dots
            .iter()
            .fold(DVec2::splat(self.spacing), |half, dot| half.max(dot.offset.abs()));
        let room = ROOM * arena.size / 2.0;
        let scale = (room / half).min_element().min(wanted);
        let play = (room - half * scale).max(DVec2::ZERO);
        (scale, centre.clamp(-play, play) - centre)
    }
}
