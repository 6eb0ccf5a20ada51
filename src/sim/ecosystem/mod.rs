//! `rules = "ecosystem"`: energy, behaviour, division, death and inheritance, on top of eating.
//!
//! `docs/ecosystem.md` gives the model and what has been measured of it.

mod behaviour;
mod census;
mod digestion;
mod division;
mod embers;
mod energy;
mod founding;
mod genes;
mod mortality;
mod names;
mod senses;
mod supply;

pub use behaviour::{Intent, Mood};
use bevy::{ecs::schedule::ScheduleConfigs, ecs::system::ScheduleSystem, prelude::*};
pub use census::{Census, Flock};
pub use division::{Dividing, Lineage, Mother};
pub use embers::{Ember, Fuel};
pub use energy::{EMBER, Ledger, Vitality};
pub use founding::Founders;
pub(crate) use founding::found;
pub(super) use founding::{restock, stock};
pub use genes::{Diet, Genes};
pub use mortality::{Cause, Fading};
pub use names::name_for;
pub(super) use supply::sprinkle;

use super::settings::{Life, Rules};

/// Cells look round and pay their upkeep once in this many ticks, each in its own turn.
const TURN: u64 = 6;

fn is_turn_of(id: super::ids::Id, clock: &super::clock::Clock) -> bool {
    (id.0 + clock.ticks).is_multiple_of(TURN)
}

fn is_alive(life: Res<Life>) -> bool {
    life.rules == Rules::Ecosystem
}

/// What cells do before they move.
pub(super) fn decide() -> ScheduleConfigs<ScheduleSystem> {
    (mortality::bury, embers::chart_embers, embers::graze, behaviour::look_round, behaviour::swim)
        .chain()
        .run_if(is_alive)
}

/// What becomes of them after they have moved.
pub(super) fn live() -> ScheduleConfigs<ScheduleSystem> {
    (digestion::digest, energy::pay_upkeep, mortality::die, division::divide)
        .chain()
        .run_if(is_alive)
}

/// Where their food comes from.
pub(super) fn feed() -> ScheduleConfigs<ScheduleSystem> {
    (supply::kindle_sparks, supply::cool_sparks, supply::supply_embers).chain().run_if(is_alive)
}

/// Empties the ecosystem's resources.
pub(super) fn reset(world: &mut World) {
    world.insert_resource(Ledger::default());
    world.insert_resource(Founders::default());
    world.insert_resource(embers::Pantry::default());
}
