//! Counts and means of the living.

use bevy::prelude::*;

use super::{Diet, Ember, Fading, Genes, Lineage};
use crate::sim::{clock::Clock, fireworks::SparkOf, ids::Id};

/// The state of the ecosystem at one time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    /// In simulated seconds.
    pub time: f64,
    /// The grazers, then the hunters.
    pub flocks: [Flock; 2],
    /// Those that can be eaten now.
    pub embers: usize,
    /// The highest alive.
    pub generation: u32,
}

/// The living cells of one diet.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flock {
    /// How many there are.
    pub count: usize,
    /// The mean of each of [`Census::TRAITS`], if there are any.
    pub means: Option<[f64; 4]>,
}

impl Census {
    /// The traits that are averaged. Size is the radius of a full body.
    pub const TRAITS: [&str; 4] = ["size", "speed", "sight", "colour"];

    /// Counts a world.
    pub fn of(world: &mut World) -> Self {
        let mut query = world.query_filtered::<(&Id, &Genes, &Lineage), Without<Fading>>();
        let cells = Vec::from_iter(query.iter(world).sort::<&Id>());
        let flocks = [Diet::Grazer, Diet::Hunter].map(|diet| {
            let genes = || cells.iter().map(|cell| cell.1).filter(|genes| genes.diet == diet);
            let traits = genes().map(|genes| {
                bevy::math::DVec4::new(genes.body(), genes.speed, genes.sight, genes.colour)
            });
            let count = genes().count();
            Flock {
                count,
                means: traits.reduce(|a, b| a + b).map(|sum| (sum / count as f64).to_array()),
            }
        });
        let generation = cells.iter().map(|cell| cell.2.generation).max().unwrap_or(0);
        let embers =
            world.query_filtered::<(), (With<Ember>, Without<SparkOf>)>().iter(world).len();
        Self { time: world.resource::<Clock>().time(), flocks, embers, generation }
    }
}
