//! Where embers come from: cooling sparks, the steady supply and the player's hand.

use std::f64::consts::TAU;

use bevy::{math::DVec2, prelude::*};
use rand::RngExt;

use super::{EMBER, Ember, Fuel, Ledger};
use crate::{
    physics::{TICK, direction},
    sim::{
        bodies::{Position, Velocity},
        clock::Clock,
        fireworks::{Firework, Flame, Fuse, Particle, SparkOf, Sparks, Split},
        ids::{Directory, Id},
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
/// More shells than this in the sky share this many feasts, so that a barrage cannot choke the pond.
const FEASTS: f64 = 5.0;
/// The embers in a pinch that a player throws, and their top speed.
const PINCH: (u32, f64) = (10, 1.5);

fn drifting(life: f64, arena: &Arena) -> (Particle, Name) {
    let (drag, sway, size) = DRIFT;
    let weight = (SINKING / arena.scale()).min(1.0);
    (Particle { age: 0.0, life, drag, weight, sway, size, since_bounce: 0.0 }, Name::new("ember"))
}

/// Shares out each new burst's energy among some of its sparks, evenly spread.
pub fn kindle_sparks(
    mut commands: Commands,
    mut ledger: ResMut<Ledger>,
    fireworks: Query<(Entity, &Firework, Option<&Fuel>, Option<&Sparks>), Without<Fuse>>,
    ids: Query<&Id>,
) {
    // A cell's own burst has its hue, and brings its own energy.
    let shells = fireworks.iter().filter(|(_, firework, ..)| firework.hue.is_none()).count();
    let share = (FEASTS / shells as f64).min(1.0);
    for (entity, firework, fuel, sparks) in &fireworks {
        let energy = match fuel {
            Some(Fuel { energy: 0 }) => continue,
            Some(fuel) => fuel.energy,
            None => {
                let energy = (FEAST * firework.power * share) as u64 * EMBER;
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
