//! Food, and how grazers get it.

use bevy::{math::DVec2, prelude::*};
use serde::{Deserialize, Serialize};

use super::{Diet, Fading, Genes, Ledger, Vitality, energy::write_off};
use crate::{
    physics::search::{Circle, Grid},
    sim::{
        bodies::Position,
        cells::{Cell, Inside, SKIN},
        fireworks::SparkOf,
        ids::Id,
        limits,
    },
};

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
