//! The state that `sim` prints.

use bevy::{math::DVec2, prelude::*};
use itertools::Itertools;
use serde::Serialize;

use crate::sim::{
    bodies::{Ball, Listed, Metaball, Position, Velocity, energy},
    cells::{Cell, Inside},
    clock::Clock,
    ecosystem::{Diet, Genes, Lineage},
    fireworks::{Firework, Particle, SparkOf},
    ids::Id,
    impacts::Physics,
    snapshot::Snapshot,
};

#[derive(Serialize)]
pub struct State {
    time: f64,
    hash: String,
    impacts: u64,
    energy: f64,
    balls: Vec<Body>,
    cells: Vec<CellState>,
    fireworks: usize,
    sparks: usize,
    embers: usize,
}

#[derive(Serialize)]
struct Body {
    name: String,
    position: DVec2,
    velocity: DVec2,
    radius: f64,
    mass: f64,
}

#[derive(Serialize)]
struct CellState {
    #[serde(flatten)]
    body: Body,
    inside: Option<String>,
    diet: Diet,
    generation: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    mother: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    genes: Option<Genes>,
}

impl State {
    pub fn of(world: &mut World) -> Self {
        let cells = bodies::<Cell>(world).into_iter().map(|(entity, body)| {
            let predator =
                world.get::<Inside>(entity).and_then(|inside| world.get::<Name>(inside.0));
            let (genes, lineage) = (world.get::<Genes>(entity), world.get::<Lineage>(entity));
            CellState {
                body,
                inside: predator.map(Name::to_string),
                // Under the classic rules every cell eats cells, and none is born.
                diet: genes.map_or(Diet::Hunter, |genes| genes.diet),
                generation: lineage.map_or(0, |lineage| lineage.generation),
                mother: lineage.and_then(|lineage| lineage.mother.clone()),
                genes: genes.cloned(),
            }
        });
        Self {
            cells: cells.collect(),
            balls: bodies::<Ball>(world).into_iter().map(|(_, body)| body).collect(),
            time: world.resource::<Clock>().time(),
            hash: Snapshot::of(world).digest(),
            impacts: world.resource::<Physics>().impacts,
            energy: energy(world),
            fireworks: world.query::<&Firework>().iter(world).count(),
            sparks: world.query::<&SparkOf>().iter(world).count(),
            embers: world.query_filtered::<&Particle, Without<SparkOf>>().iter(world).count(),
        }
    }
}

/// The bodies of one kind, in the order of their scene file and then of their births.
fn bodies<Kind: Component>(world: &mut World) -> Vec<(Entity, Body)> {
    let mut query = world
        .query_filtered::<((Option<&Listed>, &Id), Entity, &Name, &Position, &Velocity, &Metaball), With<Kind>>();
    let bodies = query
        .iter(world)
        .sorted_by_key(|((listed, id), ..)| (listed.is_none(), *listed, **id))
        .map(|(_, entity, name, position, velocity, ball)| {
            let Metaball { radius, mass } = *ball;
            (
                entity,
                Body {
                    name: name.to_string(),
                    position: position.0,
                    velocity: velocity.0,
                    radius,
                    mass,
                },
            )
        });
    bodies.collect()
}
