//! The energy that cells hold and spend, and the ledger that accounts for all of it.
//!
//! Energy comes in whole units, so that it adds up exactly and in any order.

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use super::{Diet, Ember, Fading, Fuel, Genes, Intent, TURN, is_turn_of};
use crate::{
    physics::TICK,
    sim::{
        bodies::Hue,
        cells::{Cell, Inside},
        clock::Clock,
        fireworks::{Shells, Stars},
        ids::Id,
        limits,
        settings::Life,
    },
};

/// The units of energy in one ember of the steady supply.
pub const EMBER: u64 = 10_000;

/// What a full grazer holds, in embers for each unit of size squared...
const STORE: f64 = 60.0;
/// ...and the factor on that for a hunter.
const HUNTER_STORE: f64 = 4.0;
/// The size at which a grazer takes up half of each ember.
const HALF_GUT: f64 = 0.36;
/// Upkeep in embers a second: for being alive at all, and for each unit of size to the fourth.
const LIVING_COST: f64 = 0.08;
const SIZE_COST: f64 = 1.6;
/// The same for each unit of speed cubed: the speed it could swim at, and that it does.
const MUSCLE_COST: f64 = 0.003;
const SWIMMING_COST: f64 = 0.003;
/// The same for each unit of sight squared.
const SIGHT_COST: f64 = 0.0012;
/// The factor on a hunter's upkeep, which lets it wait long between meals.
const HUNTER_COST: f64 = 0.22;
/// Embers a second that a hunter spends on its rivals, for each of them squared. It is what keeps
/// hunters from eating the pond bare, and lets the last one recover.
const RIVALRY: f64 = 0.03;
/// The share of upkeep that the deepest colour saves, and that the richest shell adds.
const COLOUR_SAVING: f64 = 0.06;
const SHELL_COST: f64 = 0.03;
/// The sparks in a shell that is half as rich as can be.
const RICH_SHELL: f64 = 200.0;
/// An empty cell's area beside a full one's.
const LEAN: f64 = 0.35;

/// Where all energy has come from and gone.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    /// With the first cells, the steady supply and fireworks.
    pub entered: u64,
    /// On upkeep, digestion and bursting.
    pub spent: u64,
    /// With embers that nobody ate and cells that faded.
    pub faded: u64,
}

impl Ledger {
    /// What cells, embers and unburst shells hold now.
    pub fn held(world: &World) -> u64 {
        fn total<C: Component>(world: &World, energy: fn(&C) -> u64) -> u64 {
            world.try_query::<&C>().map_or(0, |mut query| query.iter(world).map(energy).sum())
        }
        total(world, |cell: &Vitality| cell.energy)
            + total(world, |ember: &Ember| ember.energy)
            + total(world, |fuel: &Fuel| fuel.energy)
    }
}

/// Whatever a thing still holds when it goes has faded.
pub(super) fn write_off(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let held = (world.get::<Vitality>(entity).map(|cell| cell.energy))
        .or(world.get::<Ember>(entity).map(|ember| ember.energy));
    world.resource_mut::<Ledger>().faded += held.unwrap_or(0);
}

/// How a living cell is doing.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Serialize, Deserialize)]
#[component(on_remove = write_off)]
#[require(Intent)]
pub struct Vitality {
    /// What it holds. An ember is 10,000.
    #[serde(deserialize_with = "limits::energy")]
    #[reflect(@limits::ENERGY)]
    pub energy: u64,
    /// Seconds until it dies of old age.
    #[serde(deserialize_with = "limits::seconds")]
    #[reflect(@limits::SECONDS)]
    pub time_left: f64,
}

impl Vitality {
    /// Takes out `wanted`, or all there is.
    pub(super) fn take(&mut self, wanted: u64) -> u64 {
        let taken = wanted.min(self.energy);
        self.energy -= taken;
        taken
    }

    /// At 1 it is ready to divide.
    pub fn fullness(&self, genes: &Genes) -> f64 {
        self.energy as f64 / genes.store() as f64
    }

    /// The radius that it has at this fullness.
    pub fn size(&self, genes: &Genes) -> f64 {
        genes.body() * LEAN.lerp(1.0, self.fullness(genes).min(1.0)).sqrt()
    }
}

/// So many embers, in units. The cap leaves a cell room to overeat.
pub(super) fn embers(count: f64) -> u64 {
    (count * EMBER as f64).min(limits::ENERGY.most / 16.0) as u64
}

impl Genes {
    /// The energy at which it is full.
    pub fn store(&self) -> u64 {
        let build = if self.diet == Diet::Hunter { HUNTER_STORE } else { 1.0 };
        embers(STORE * build * self.size * self.size).max(2)
    }

    /// The share of an ember that its gut can take up.
    pub fn uptake(&self) -> f64 {
        self.size * self.size / (self.size * self.size + HALF_GUT * HALF_GUT)
    }

    /// How rich its shell is, from 0 to 1.
    pub(super) fn richness(&self, shells: &Shells) -> f64 {
        let sparks = shells.get(&self.shell).map_or(0, |shell| Stars::total(&shell.stars)) as f64;
        sparks / (sparks + RICH_SHELL)
    }

    /// Embers a second, while it swims at the share `effort` of its top speed.
    pub fn upkeep(&self, effort: f64, shells: &Shells) -> f64 {
        let moving =
            self.speed * self.speed * self.speed * (MUSCLE_COST + SWIMMING_COST * effort * effort);
        let area = self.size * self.size;
        let organs = LIVING_COST + SIZE_COST * area * area + SIGHT_COST * self.sight * self.sight;
        let build = if self.diet == Diet::Hunter { HUNTER_COST } else { 1.0 };
        (organs + moving)
            * build
            * (1.0 - COLOUR_SAVING * self.colour + SHELL_COST * self.richness(shells))
    }
}

/// Charges each cell for its turn, and has its body follow its genes and its energy.
pub fn pay_upkeep(
    mut cells: Query<
        (&Id, &Genes, &Intent, &mut Vitality, &mut Cell, &mut Hue, Has<Inside>),
        Without<Fading>,
    >,
    mut ledger: ResMut<Ledger>,
    (clock, shells, life): (Res<Clock>, Res<Shells>, Res<Life>),
) {
    let seconds = TURN as f64 * TICK;
    let due = cells.iter_mut().filter(|cell| is_turn_of(*cell.0, &clock));
    due.for_each(|(_, genes, intent, mut vitality, mut cell, mut hue, swallowed)| {
        if !swallowed {
            let rivals = f64::from(intent.rivals);
            let upkeep = genes.upkeep(intent.mood.effort(), &shells) + RIVALRY * rivals * rivals;
            ledger.spent += vitality.take(embers(upkeep * life.upkeep * seconds));
            vitality.time_left = (vitality.time_left - seconds).max(0.0);
        }
        (cell.size, cell.pace, hue.0) = (vitality.size(genes), genes.speed, genes.hue());
    });
}
