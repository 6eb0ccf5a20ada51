//! A starved or digested cell fades. One that dies old and well fed bursts, and feeds the rest.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Dividing, Fuel, Genes, Intent, Ledger, Mood, Vitality};
use crate::{
    physics::TICK,
    sim::{
        bodies::Position,
        cells::{Cell, Inside, Prey},
        fireworks::{Firework, Fuse, Shells},
        happenings::{Announcer, Kind},
        ids::{Directory, Id},
        limits,
        settings::Arena,
    },
};

/// Seconds that a cell takes to fade.
const FADE_TIME: f64 = 1.2;
/// How quickly it shrinks meanwhile, per second.
const SHRINKING: f64 = 1.9;
/// The fullness from which an old cell bursts.
const WELL_FED: f64 = 0.75;
/// The power of that burst in the default arena, for each unit of the cell's radius.
const POWER: f64 = 0.62;
/// The share of its energy that becomes embers with the poorest shell. The richest passes on all.
const LEAST_BEQUEST: f64 = 0.5;

/// Why a cell died.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// It ran out of energy.
    Starved,
    /// It ran out of energy inside a hunter.
    Digested,
    /// It grew old, and had little left.
    Aged,
    /// It grew old, and was well fed.
    Burst,
}

/// A cell that has died, and is still to be seen.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Serialize, Deserialize)]
pub struct Fading {
    /// Why.
    pub cause: Cause,
    /// Seconds until it is gone.
    #[serde(deserialize_with = "limits::seconds")]
    #[reflect(@limits::SECONDS)]
    pub time_left: f64,
}

pub fn die(
    mut commands: Commands,
    mut announcer: Announcer,
    (mut directory, mut ledger): (ResMut<Directory>, ResMut<Ledger>),
    mut cells: Query<
        (&Id, Entity, &Name, &Genes, &Position, &mut Vitality, Has<Inside>, Has<Prey>),
        Without<Fading>,
    >,
    (shells, arena): (Res<Shells>, Res<Arena>),
) {
    // A free hunter sees its meal through first.
    let mut dying =
        Vec::from_iter(cells.iter_mut().filter(|(.., vitality, swallowed, has_prey)| {
            if *swallowed {
                vitality.energy == 0
            } else {
                !has_prey && (vitality.energy == 0 || vitality.time_left == 0.0)
            }
        }));
    dying.sort_unstable_by_key(|cell| cell.0);

    for (&id, entity, name, genes, &position, mut vitality, swallowed, _) in dying {
        let cause = match vitality.energy {
            0 if swallowed => Cause::Digested,
            0 => Cause::Starved,
            _ if vitality.fullness(genes) >= WELL_FED && shells.contains_key(&genes.shell) => {
                Cause::Burst
            }
            _ => Cause::Aged,
        };
        if cause == Cause::Burst {
            let held = vitality.take(u64::MAX);
            let energy =
                (held as f64 * LEAST_BEQUEST.lerp(1.0, genes.richness(&shells))).ceil() as u64;
            ledger.spent += held - energy;
            let power = (POWER * genes.body() / arena.scale()).clamp(limits::POWER.least, 1.0);
            commands.spawn((
                (directory.issue(), Name::new(format!("{name}'s {}", genes.shell)), position),
                Firework { shell: genes.shell.clone(), power, hue: Some(genes.hue()) },
                (Fuse { target: position.0, ..default() }, Fuel { energy }),
            ));
        }
        let time_left = if cause == Cause::Burst { 0.0 } else { FADE_TIME };
        let still = Intent { mood: Mood::Resting, ..default() };
        commands.entity(entity).remove::<Dividing>().insert((Fading { cause, time_left }, still));
        announcer.at_tick_end(Kind::Death { cell: id, cause });
    }
}

/// Runs as a tick begins, so that whoever reads the last one's happenings can still name the dead.
pub fn bury(
    mut commands: Commands,
    mut fading: Query<(Entity, &mut Fading, &mut Cell, Option<&Prey>)>,
    predators: Query<&Inside>,
) {
    let mut gone = Vec::new();
    for (entity, mut fading, mut cell, prey) in &mut fading {
        if fading.time_left == 0.0 {
            gone.push((entity, Vec::from_iter(prey.into_iter().flat_map(Prey::iter))));
        }
        fading.time_left = (fading.time_left - TICK).max(0.0);
        (cell.size, cell.safe_for) =
            ((cell.size * (1.0 - SHRINKING * TICK)).max(limits::REACHED_LENGTH.least), FADE_TIME);
    }
    for (entity, prey) in &gone {
        // What a digested hunter had swallowed passes to the one that digested it.
        let heir = predators
            .iter_ancestors(*entity)
            .find(|holder| gone.iter().all(|dead| dead.0 != *holder));
        for (&prey, heir) in prey.iter().zip(heir.into_iter().cycle()) {
            commands.entity(prey).try_insert(Inside(heir));
        }
        commands.entity(*entity).despawn();
    }
}
