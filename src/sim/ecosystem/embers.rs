//! Food: where embers come from, and how grazers get them.

use std::f64::consts::TAU;

use bevy::{math::DVec2, prelude::*};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{Diet, EMBER, Fading, Genes, Ledger, Vitality, energy::write_off};
use crate::{
    physics::{
        TICK, direction,
        search::{Circle, Grid},
    },
    sim::{
        bodies::{Position, Velocity},
        cells::{Cell, Inside, SKIN},
        clock::Clock,
        fireworks::{Firework, Flame, Fuse, Particle, SparkOf, Sparks, Split},
        ids::{Directory, Id},
        limits,
        settings::{Arena, Life, Seed, Stream},
    },
};

/// Seconds for which an ember lasts.
const EMBER_LIFE: [f64; 2] = [24.0, 32.0];
/// Its drag per second, its sideways sway and its radius.
const DRIFT: (f64, f64, f64) = (1.2, 0.5, 0.04);
/// The factor on gravity for it, in the default arena.
const SINKING: f64 = 0.03;
/// The embers that a firework of the usual power leaves...
const FEAST: f64 = 36.0;
/// ...and the most that any leaves.
const LARGEST_FEAST: u64 = 200;
/// The embers in a pinch that a player throws, and their top speed.
const PINCH: (u32, f64) = (10, 1.5);
/// Embers are filed as circles of this radius, which sets how fine the search is.
const FILED_RADIUS: f64 = 0.6;

/// Food. A spark that carries it cools into an ember when it burns out.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Serialize, Deserialize)]
#[component(on_remove = write_off)]
pub struct Ember {
    /// What it gives. One of the steady supply has 10,000.
    #[serde(deserialize_with = "limits::energy")]
    #[reflect(@limits::ENERGY)]
    pub energy: u64,
}

/// The energy that a firework has yet to share among its sparks.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fuel {
    /// None is left once it has burst.
    #[serde(deserialize_with = "limits::energy")]
    pub energy: u64,
}

/// Where the embers are in this tick.
#[derive(Resource, Default)]
pub struct Pantry {
    grid: Grid,
    embers: Vec<(Id, Entity)>,
}

impl Pantry {
    /// The embers within `reach` of `centre`: each one's id, entity and offset.
    pub(super) fn within<'a>(
        &'a self,
        centre: DVec2,
        reach: f64,
        near: &'a mut Vec<u32>,
    ) -> impl Iterator<Item = (Id, Entity, DVec2)> {
        near.clear();
        self.grid.overlapping(Circle { centre, radius: (reach - FILED_RADIUS).max(0.0) }, near);
        near.iter().filter_map(move |&key| {
            let ((id, entity), offset) =
                (self.embers[key as usize], self.grid.circle(key).centre - centre);
            (offset.length_squared() < reach * reach).then_some((id, entity, offset))
        })
    }
}

fn drifting(life: f64, arena: &Arena) -> (Particle, Name) {
    let (drag, sway, size) = DRIFT;
    let weight = (SINKING / arena.scale()).min(1.0);
    (Particle { age: 0.0, life, drag, weight, sway, size, since_bounce: 0.0 }, Name::new("ember"))
}

pub fn chart_embers(
    mut pantry: ResMut<Pantry>,
    embers: Query<(&Id, Entity, &Position), (With<Ember>, Without<SparkOf>)>,
) {
    let Pantry { grid, embers: listed } = &mut *pantry;
    listed.clear();
    grid.refill(embers.iter().map(|(&id, entity, position)| {
        listed.push((id, entity));
        (listed.len() as u32 - 1, Circle { centre: position.0, radius: FILED_RADIUS })
    }));
}

/// Each ember under a hungry grazer's skin goes to the nearest such grazer.
pub fn graze(
    mut commands: Commands,
    mut grazers: Query<
        (&Id, Entity, &Genes, &Cell, &Position, &mut Vitality),
        (Without<Inside>, Without<Fading>),
    >,
    mut embers: Query<&mut Ember>,
    mut ledger: ResMut<Ledger>,
    pantry: Res<Pantry>,
) -> Result {
    let (mut claims, mut near) = (Vec::new(), Vec::new());
    for (&id, grazer, genes, cell, position, vitality) in &grazers {
        if genes.diet == Diet::Grazer && vitality.energy < genes.store() {
            let reached = pantry.within(position.0, SKIN * cell.size, &mut near);
            claims.extend(reached.map(|(food, ember, offset)| {
                ((food, offset.length_squared().to_bits(), id), ember, grazer)
            }));
        }
    }
    claims.sort_unstable_by_key(|claim| claim.0);
    claims.dedup_by_key(|claim| claim.1);
    for (_, ember, grazer) in claims {
        let (_, _, genes, _, _, mut vitality) = grazers.get_mut(grazer)?;
        let energy = std::mem::take(&mut embers.get_mut(ember)?.energy);
        let kept = (energy as f64 * genes.uptake()) as u64;
        vitality.energy += kept;
        ledger.spent += energy - kept;
        commands.entity(ember).despawn();
    }
    Ok(())
}

/// Shares out each new burst's energy among some of its sparks, evenly spread.
pub fn kindle_sparks(
    mut commands: Commands,
    mut ledger: ResMut<Ledger>,
    fireworks: Query<(Entity, &Firework, Option<&Fuel>, Option<&Sparks>), Without<Fuse>>,
    ids: Query<&Id>,
) {
    for (entity, firework, fuel, sparks) in &fireworks {
        let energy = match fuel {
            Some(Fuel { energy: 0 }) => continue,
            Some(fuel) => fuel.energy,
            None => {
                let energy = (FEAST * firework.power) as u64 * EMBER;
                ledger.entered += energy;
                energy
            }
        };
        let mut sparks = Vec::from_iter(sparks.into_iter().flat_map(Sparks::iter));
        sparks.sort_unstable_by_key(|&spark| ids.get(spark).ok());
        let count = (energy / EMBER).clamp(1, LARGEST_FEAST).min(sparks.len() as u64);
        let each = energy.checked_div(count).unwrap_or(0);
        for place in 0..count as usize {
            commands
                .entity(sparks[place * sparks.len() / count as usize])
                .insert(Ember { energy: each });
        }
        ledger.spent += energy - each * count;
        commands.entity(entity).insert(Fuel::default());
    }
}

/// Burnt-out sparks that carry food become embers, and embers that nobody ate go.
pub fn cool_sparks(
    mut commands: Commands,
    embers: Query<(Entity, &Id, &Particle, Has<SparkOf>), With<Ember>>,
    (arena, seed): (Res<Arena>, Res<Seed>),
) {
    embers.iter().filter(|ember| !ember.2.burns()).for_each(|(entity, id, _, is_spark)| {
        if is_spark {
            let life =
                seed.stream(Stream::Cooling, id.0).random_range(EMBER_LIFE[0]..EMBER_LIFE[1]);
            commands
                .entity(entity)
                .remove::<(SparkOf, Flame, Split)>()
                .insert(drifting(life, &arena));
        } else {
            commands.entity(entity).despawn();
        }
    });
}

/// The steady supply, anywhere in the arena.
pub fn supply_embers(
    mut commands: Commands,
    (mut directory, mut ledger): (ResMut<Directory>, ResMut<Ledger>),
    (life, arena, seed, clock): (Res<Life>, Res<Arena>, Res<Seed>, Res<Clock>),
) {
    let supplied = |ticks: u64| (ticks as f64 * TICK * life.food) as u64;
    let count = supplied(clock.ticks + 1) - supplied(clock.ticks);
    if count == 0 {
        return;
    }
    let mut rng = seed.stream(Stream::Food, clock.ticks);
    ledger.entered += count * EMBER;
    commands.spawn_batch(Vec::from_iter((0..count).map(|_| {
        let place = (DVec2::new(rng.random(), rng.random()) - 0.5) * arena.size;
        let particle = drifting(rng.random_range(EMBER_LIFE[0]..EMBER_LIFE[1]), &arena);
        let motion = (Position(arena.confine(place, 2.0 * DRIFT.2)), Velocity::default());
        (directory.issue(), Ember { energy: EMBER }, particle, motion)
    })));
}

/// A pinch of embers, thrown out from `position`.
pub fn sprinkle(world: &mut World, position: DVec2) {
    let (arena, seed) = (*world.resource::<Arena>(), *world.resource::<Seed>());
    for _ in 0..PINCH.0 {
        let id = world.resource_mut::<Directory>().issue();
        let mut rng = seed.generator(id.0);
        let velocity = direction(rng.random_range(0.0..TAU)) * PINCH.1 * rng.random::<f64>().sqrt();
        let particle = drifting(rng.random_range(EMBER_LIFE[0]..EMBER_LIFE[1]), &arena);
        let motion = (Position(arena.confine(position, 2.0 * DRIFT.2)), Velocity(velocity));
        world.resource_mut::<Ledger>().entered += EMBER;
        world.spawn((id, Ember { energy: EMBER }, particle, motion));
    }
}
