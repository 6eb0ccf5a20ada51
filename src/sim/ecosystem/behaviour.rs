//! What each cell sees, what it makes up its mind to do, and how it swims for that.

use bevy::{math::DVec2, prelude::*};
use serde::{Deserialize, Serialize};

use super::{Diet, Dividing, Ember, Fading, Genes, Vitality, embers::Pantry, is_turn_of};
use crate::{
    physics::{
        TICK, direction,
        search::{Circle, Grid},
    },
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
/// The share of its sight within which a cell flees a hunter.
const ALARM: f64 = 0.62;
/// Grazers see a burning firework from this many times their sight.
const LURE: f64 = 3.5;
/// They stop making for it this near its middle, for each unit of its power.
const LURE_RADIUS: f64 = 3.0;
/// A hunter aims where its quarry will be in this many seconds.
const LEAD: f64 = 0.35;
/// Hunters within this distance of each other are rivals.
const TERRITORY: f64 = 14.0;
/// Cells turn from the sides within this many of their radii.
const WALL_SHYNESS: f64 = 3.0;
/// How far a wandering cell turns in one look, in radians, and how quickly that changes.
const MEANDER: (f64, f64) = (0.5, 0.8);
/// Cells are filed as circles of this radius, which sets how fine the search is.
const FILED_RADIUS: f64 = 1.0;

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

/// A free cell, as others see it.
#[derive(Clone, Copy)]
struct Seen<'a> {
    id: Id,
    position: DVec2,
    velocity: DVec2,
    genes: &'a Genes,
    mood: Mood,
    safe: bool,
}

/// The nearest of several offsets. Ids break ties, so that order never does.
fn nearest<T>(things: impl Iterator<Item = (Id, DVec2, T)>) -> Option<(Id, DVec2, T)> {
    things.min_by_key(|(id, offset, _)| (offset.length_squared().to_bits(), *id))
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
    let feasts = Vec::from_iter(fireworks.iter_many(feasts));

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
    grid.refill(
        (0..)
            .zip(&seen)
            .map(|(key, cell)| (key, Circle { centre: cell.position, radius: FILED_RADIUS })),
    );
    lookers.sort_unstable_by_key(|looker| looker.0.id);

    let (mut near, mut food) = (Vec::new(), Vec::new());
    for (own, mut intent, busy) in lookers {
        let Seen { position, genes, .. } = own;
        let range = if genes.diet == Diet::Hunter {
            genes.sight.max(TERRITORY)
        } else {
            ALARM * genes.sight + FILED_RADIUS
        };
        near.clear();
        grid.overlapping(Circle { centre: position, radius: range }, &mut near);
        let others = |share: f64| {
            let all =
                near.iter().map(|&key| &seen[key as usize]).filter(|other| other.id != own.id);
            all.map(|other| (other.id, other.position - position, other)).filter(
                move |(_, offset, other)| {
                    let reach = share * genes.sight * other.genes.showiness()
                        + other.genes.body().min(FILED_RADIUS);
                    offset.length_squared() < reach * reach
                },
            )
        };
        let threat = || {
            let dangerous =
                |other: &Seen| other.mood != Mood::Resting && other.genes.can_swallow(genes.body());
            nearest(others(ALARM).filter(|other| dangerous(other.2)))
                .map(|(_, offset, _)| (Mood::Fleeing, -offset))
        };
        let mut hunt = || {
            let edible = |other: &Seen| !other.safe && genes.can_swallow(other.genes.body());
            let (id, offset, quarry) = nearest(others(1.0).filter(|other| edible(other.2)))?;
            if own.mood != Mood::Chasing {
                happenings.write(Happening { time: clock.time(), kind: Kind::Chase([own.id, id]) });
            }
            Some((Mood::Chasing, offset + quarry.velocity * LEAD))
        };
        let mut graze = || {
            let lures =
                feasts.iter().map(|&(&id, at, firework)| (id, at.0 - position, firework.power));
            let lure = nearest(lures.filter(|(_, offset, power)| {
                offset.length() < LURE * genes.sight * power.min(1.0)
            }));
            let rush = lure.filter(|(_, offset, power)| offset.length() > LURE_RADIUS * power);
            rush.map(|(_, offset, _)| (Mood::Rushing, offset)).or_else(|| {
                let embers = pantry
                    .within(position, genes.sight, &mut food)
                    .map(|(id, _, offset)| (id, offset, ()));
                nearest(embers).map(|(_, offset, ())| (Mood::Grazing, offset))
            })
        };
        let turn = MEANDER.0 * libm::sin(MEANDER.1 * clock.time() + own.id.0 as f64);
        let ahead = direction(turn).rotate(own.velocity.normalize_or(direction(own.id.0 as f64)));

        let (mood, way) = match genes.diet {
            _ if busy || intent.rest_for > 0.0 => Some((Mood::Resting, ahead)),
            Diet::Hunter => threat().or_else(&mut hunt),
            Diet::Grazer => threat().or_else(&mut graze),
        }
        .unwrap_or((Mood::Wandering, ahead));

        let margin = WALL_SHYNESS * genes.body();
        let shy = matches!(mood, Mood::Wandering | Mood::Fleeing | Mood::Resting);
        let inward =
            if shy { (arena.confine(position, margin) - position) / margin } else { DVec2::ZERO };
        let rivals = near.iter().map(|&key| &seen[key as usize]).filter(|other| {
            [genes.diet, other.genes.diet] == [Diet::Hunter; 2]
                && other.id != own.id
                && other.position.distance(position) < TERRITORY
        });
        let rivals = rivals.take(u8::MAX.into()).count() as u8;
        *intent = Intent {
            mood,
            aim: (way.normalize_or_zero() + 1.5 * inward).normalize_or_zero(),
            rivals,
            ..*intent
        };
    }
}

pub fn swim(mut cells: Query<(&Genes, &mut Intent, &mut Velocity), Without<Inside>>) {
    cells.iter_mut().for_each(|(genes, mut intent, mut velocity)| {
        intent.rest_for = (intent.rest_for - TICK).max(0.0);
        let wanted = intent.aim * (genes.speed * intent.mood.effort());
        velocity.0 = velocity.0.lerp(wanted, AGILITY * TICK);
    });
}
