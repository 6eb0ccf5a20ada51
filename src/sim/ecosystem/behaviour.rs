//! What each cell makes up its mind to do, and how it swims for that.

use bevy::{math::DVec2, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    Diet, Dividing, Ember, Fading, Genes, Vitality,
    embers::Pantry,
    is_turn_of,
    senses::{self, Outlook, Seen},
};
use crate::{
    physics::{TICK, direction, search::Grid},
    sim::{
        bodies::{Position, Velocity},
        cells::{Cell, Inside, Prey},
        clock::Clock,
        fireworks::{Firework, SparkOf},
        happenings::{Happening, Kind},
        ids::Id,
        limits,
        settings::Arena,
    },
};

/// How quickly a cell takes up the velocity it wants, per second.
const AGILITY: f64 = 3.2;
/// The factor on a hunter's top speed in a chase.
const SPRINT: f64 = 1.3;
/// Cells turn from the sides within this many of their radii.
const WALL_SHYNESS: f64 = 3.0;
/// How far a wandering cell turns in one look, in radians, and how quickly that changes.
const MEANDER: (f64, f64) = (0.5, 0.8);

/// What a cell is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mood {
    /// Looking for food.
    #[default]
    Wandering,
    /// Making for an ember.
    Grazing,
    /// Making for a firework.
    Rushing,
    /// Getting away from a hunter.
    Fleeing,
    /// Going after a smaller cell.
    Chasing,
    /// Digesting, dividing or dying.
    Resting,
}

impl Mood {
    /// The share of its top speed at which a cell swims in this mood.
    pub fn effort(self) -> f64 {
        match self {
            Self::Resting => 0.08,
            Self::Wandering => 0.36,
            Self::Grazing => 0.62,
            Self::Rushing | Self::Fleeing => 1.0,
            Self::Chasing => SPRINT,
        }
    }
}

/// What a cell decided when it last looked round.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Serialize, Deserialize)]
pub struct Intent {
    /// What it is doing.
    pub mood: Mood,
    /// Which way.
    #[serde(deserialize_with = "limits::velocity")]
    #[reflect(@limits::VELOCITY.of(""))]
    pub aim: DVec2,
    /// Seconds for which it will rest.
    #[serde(deserialize_with = "limits::seconds")]
    #[reflect(@limits::SECONDS)]
    pub rest_for: f64,
    /// The other hunters in a hunter's territory.
    pub rivals: u8,
}

pub fn look_round(
    mut cells: Query<
        (&Id, &Position, &Velocity, &Genes, &Cell, &mut Intent, Has<Prey>, Has<Dividing>),
        (Without<Inside>, Without<Fading>, With<Vitality>),
    >,
    (kindled, fireworks): (Query<&SparkOf, With<Ember>>, Query<(&Id, &Position, &Firework)>),
    (pantry, arena, clock): (Res<Pantry>, Res<Arena>, Res<Clock>),
    mut happenings: MessageWriter<Happening>,
    mut grid: Local<Grid>,
) {
    let mut feasts = Vec::from_iter(kindled.iter().map(|spark| spark.0));
    feasts.sort_unstable();
    feasts.dedup();
    let feasts = fireworks.iter_many(feasts).map(|(&id, at, firework)| (id, at.0, firework.power));
    let feasts = Vec::from_iter(feasts);

    let (mut seen, mut lookers) = (Vec::new(), Vec::new());
    for (&id, position, velocity, genes, cell, intent, has_prey, dividing) in &mut cells {
        let safe = cell.safe_for > 0.0;
        let own =
            Seen { id, position: position.0, velocity: velocity.0, genes, mood: intent.mood, safe };
        seen.push(own);
        if is_turn_of(id, &clock) {
            lookers.push((own, intent, has_prey || dividing));
        }
    }
    senses::chart(&seen, &mut grid);
    lookers.sort_unstable_by_key(|looker| looker.0.id);

    let (mut near, mut food) = (Vec::new(), Vec::new());
    for (own, mut intent, busy) in lookers {
        let outlook = Outlook::new(own, &seen, &grid, &mut near);
        let flee = || Some((Mood::Fleeing, outlook.escape()?));
        let rush = || Some((Mood::Rushing, outlook.feast(&feasts)?));
        let graze = || Some((Mood::Grazing, outlook.ember(&pantry, &mut food)?));
        let hunt = || {
            let (id, way) = outlook.quarry()?;
            if own.mood != Mood::Chasing {
                happenings.write(Happening { time: clock.time(), kind: Kind::Chase([own.id, id]) });
            }
            Some((Mood::Chasing, way))
        };
        let (mood, way) = match own.genes.diet {
            _ if busy || intent.rest_for > 0.0 => Some((Mood::Resting, meander(&own, &clock))),
            Diet::Hunter => flee().or_else(hunt),
            Diet::Grazer => flee().or_else(rush).or_else(graze),
        }
        .unwrap_or_else(|| (Mood::Wandering, meander(&own, &clock)));
        *intent =
            Intent { mood, aim: aim(&own, mood, way, &arena), rivals: outlook.rivals(), ..*intent };
    }
}

fn meander(cell: &Seen, clock: &Clock) -> DVec2 {
    let turn = MEANDER.0 * libm::sin(MEANDER.1 * clock.time() + cell.id.0 as f64);
    direction(turn).rotate(cell.velocity.normalize_or(direction(cell.id.0 as f64)))
}

/// A cell that is not after something keeps clear of the sides.
fn aim(cell: &Seen, mood: Mood, way: DVec2, arena: &Arena) -> DVec2 {
    let margin = WALL_SHYNESS * cell.genes.body();
    let inward = match mood {
        Mood::Wandering | Mood::Fleeing | Mood::Resting => {
            (arena.confine(cell.position, margin) - cell.position) / margin
        }
        Mood::Grazing | Mood::Rushing | Mood::Chasing => DVec2::ZERO,
    };
    (way.normalize_or_zero() + 1.5 * inward).normalize_or_zero()
}

pub fn swim(mut cells: Query<(&Genes, &mut Intent, &mut Velocity), Without<Inside>>) {
    cells.iter_mut().for_each(|(genes, mut intent, mut velocity)| {
        intent.rest_for = (intent.rest_for - TICK).max(0.0);
        let wanted = intent.aim * (genes.speed * intent.mood.effort());
        velocity.0 = velocity.0.lerp(wanted, AGILITY * TICK);
    });
}
