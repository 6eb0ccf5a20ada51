//! A full cell pinches in two. The mother lives on, and the daughter gets her genes, a little changed.

use bevy::{math::DVec2, prelude::*};
use rand::{RngExt, seq::IndexedRandom};
use serde::{Deserialize, Serialize};

use super::{Fading, Founders, Genes, Intent, Mood, Vitality, founding::newborn};
use crate::{
    physics::TICK,
    sim::{
        bodies::{Metaball, Position, Velocity},
        cells::{Cell, Inside, Prey},
        fireworks::Shells,
        happenings::{Announcer, Kind},
        ids::{Directory, Id},
        limits,
        settings::{Life, Seed, Stream},
    },
};

/// Seconds that a division takes.
const PINCH_TIME: f64 = 1.1;
/// The speed at which the two part, in radii of the mother a second.
const PARTING: f64 = 2.5;

/// A cell that is pinching in two.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Serialize, Deserialize)]
pub struct Dividing {
    /// Toward the daughter.
    #[serde(deserialize_with = "limits::velocity")]
    #[reflect(@limits::VELOCITY.of(""))]
    pub axis: DVec2,
    /// From 0 to 1.
    #[serde(deserialize_with = "limits::share")]
    #[reflect(@limits::SHARE)]
    pub progress: f64,
}

/// Where a cell comes from.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Serialize, Deserialize)]
pub struct Lineage {
    /// Its mother's name, unless it is one of the first cells.
    pub mother: Option<String>,
    /// The first cells are generation 0.
    pub generation: u32,
}

/// The id of a cell's mother, who may be long dead.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mother(pub Id);

pub fn divide(
    mut commands: Commands,
    mut announcer: Announcer,
    (mut directory, mut founders): (ResMut<Directory>, ResMut<Founders>),
    mut cells: Query<
        (
            (&Id, Entity, &Name, &Genes, &Lineage, Option<&mut Dividing>),
            (&mut Vitality, &mut Intent, &mut Cell, &mut Metaball, &mut Position, &mut Velocity),
        ),
        (Without<Inside>, Without<Prey>, Without<Fading>),
    >,
    (life, seed, shells): (Res<Life>, Res<Seed>, Res<Shells>),
) {
    let room = limits::BODIES.saturating_sub(cells.iter().len());
    let mut due = Vec::new();
    for (mut facts, state) in &mut cells {
        let (_, entity, _, genes, _, dividing) = &mut facts;
        match dividing {
            Some(dividing) if dividing.progress >= 1.0 => due.push((facts, state)),
            Some(dividing) => dividing.progress = (dividing.progress + TICK / PINCH_TIME).min(1.0),
            None if state.0.energy >= genes.store() && state.1.mood != Mood::Fleeing => {
                let axis = state.5.0.normalize_or(DVec2::X).perp();
                commands.entity(*entity).insert(Dividing { axis, progress: 0.0 });
            }
            None => {}
        }
    }
    due.sort_unstable_by_key(|(facts, _)| facts.0);

    for ((&mother, entity, name, genes, lineage, dividing), state) in due.into_iter().take(room) {
        let (mut vitality, mut intent, mut cell, mut ball, mut position, mut velocity) = state;
        let axis = dividing.map_or(DVec2::X, |dividing| dividing.axis.normalize_or(DVec2::X));
        let id = directory.issue();
        let mut rng = seed.stream(Stream::Birth, id.0);
        let stock = Vec::from_iter(
            founders.genes.iter().filter(|founder| !life.inheritance && founder.diet == genes.diet),
        );
        let inherited =
            stock.choose(&mut rng).unwrap_or(&genes).mutated(life.mutation, &shells, &mut rng);
        let new_diet = (inherited.diet != genes.diet).then_some(inherited.diet);

        // Two discs of half her radius always fit where she was. They grow again as they part.
        let (step, push) = (axis * ball.radius / 2.0, axis * PARTING * ball.radius);
        let half = vitality.energy / 2;
        let energy = vitality.take(half);
        let (radius, bulk) = (ball.radius / 2.0, inherited.body() / genes.body());
        let mass = limits::MASS.nearest(ball.mass * bulk * bulk);
        let generation = lineage.generation.saturating_add(1);
        commands.spawn((
            (
                id,
                founders.next_name(*seed),
                Mother(mother),
                Lineage { mother: Some(name.to_string()), generation },
            ),
            newborn(inherited, energy, rng.random(), life.safe_time),
            (Metaball { radius, mass }, Position(position.0 + step), Velocity(velocity.0 + push)),
            Intent { aim: axis, ..default() },
        ));
        (position.0, velocity.0, ball.radius) = (position.0 - step, velocity.0 - push, radius);
        (cell.size, *intent) = (vitality.size(genes), Intent { aim: -axis, ..default() });
        commands.entity(entity).remove::<Dividing>();
        announcer.at_tick_end(Kind::Birth { pair: [mother, id], generation, new_diet });
    }
}
