//! The state that `sim` prints.

use bevy::{math::DVec2, prelude::*};
use serde::Serialize;

use crate::sim::{
    bodies::{Ball, Listed, Metaball, Position, Velocity, energy},
    cells::{Cell, Inside},
    clock::Clock,
    digest::digest,
    fireworks::{Firework, Particle, SparkOf},
    impacts::Physics,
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
    diet: &'static str,
    generation: u32,
}

impl State {
    pub fn of(world: &mut World) -> Self {
        let cells = bodies::<Cell>(world).into_iter().map(|(entity, body)| {
            let predator =
                world.get::<Inside>(entity).and_then(|inside| world.get::<Name>(inside.0));
            // Under the classic rules every cell eats cells, and none is born.
            CellState { body, inside: predator.map(Name::to_string), diet: "hunter", generation: 0 }
        });
        Self {
            cells: cells.collect(),
            balls: bodies::<Ball>(world).into_iter().map(|(_, body)| body).collect(),
            time: world.resource::<Clock>().time(),
            hash: digest(world),
            impacts: world.resource::<Physics>().impacts,
            energy: energy(world),
            fireworks: world.query::<&Firework>().iter(world).count(),
            sparks: world.query::<&SparkOf>().iter(world).count(),
            embers: world.query_filtered::<&Particle, Without<SparkOf>>().iter(world).count(),
        }
    }
}

/// The bodies of one kind, in the order of their scene file.
fn bodies<Kind: Component>(world: &mut World) -> Vec<(Entity, Body)> {
    let mut query = world
        .query_filtered::<(&Listed, Entity, &Name, &Position, &Velocity, &Metaball), With<Kind>>();
    let bodies =
        query.iter(world).sort::<&Listed>().map(|(_, entity, name, position, velocity, ball)| {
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
