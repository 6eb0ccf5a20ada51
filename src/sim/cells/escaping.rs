//! Swallowed prey is drawn in, fights its way out, and waits for a free spot.

use std::{collections::VecDeque, f64::consts::TAU, hint::select_unpredictable};

use bevy::{ecs::query::QueryData, math::DVec2, prelude::*};
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use super::{Cell, FULL, Inside, Prey, count, heading::heading};
use crate::{
    physics::{TICK, TICK_RATE, engine::Meal, search::Circle, walls::Walls},
    sim::{
        bodies::{Metaball, Position, Slot, Velocity},
        ecosystem::Fading,
        happenings::{Announcer, Kind},
        ids::Id,
        impacts::{Physics, body},
        limits,
        settings::Life,
    },
};

/// Seconds for which prey is drawn toward the centre before it starts to fight.
const GULP_TIME: f64 = 0.6;
/// How quickly it is drawn in, per second.
const GULP_RATE: f64 = 6.0;
/// How near the centre, as a share of the way out. Any nearer and it would hide the nucleus.
const GULP_DEPTH: f64 = 0.33;
/// A swallowed predator keeps its own prey within this share of the way out.
const NESTED_REACH: f64 = 0.35;
/// How quickly dead prey sinks back toward the centre, per second.
const SINK_RATE: f64 = 1.2;
/// Prey swims in surges, at this many radians a second.
const SURGE_RATE: f64 = 6.0;
/// It circles its predator at this many radians a second, and so finds a way round obstacles.
const CIRCLING: std::ops::Range<f64> = 0.3..0.9;

/// A swallowed cell's fight to get out.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Serialize, Deserialize)]
pub struct Struggle {
    /// Its distance from the predator's centre.
    #[serde(deserialize_with = "limits::reached_amount")]
    #[reflect(@limits::REACHED_AMOUNT)]
    pub distance: f64,
    /// Its direction from the predator's centre, in radians.
    #[serde(deserialize_with = "limits::coordinate")]
    #[reflect(@limits::COORDINATE.of(" rad"))]
    pub bearing: f64,
    /// How fast that direction turns, in radians a second.
    #[serde(deserialize_with = "limits::velocity")]
    #[reflect(@limits::VELOCITY.of(" rad/s"))]
    pub circling: f64,
    /// Seconds since it was swallowed.
    #[serde(deserialize_with = "limits::seconds")]
    #[reflect(@limits::SECONDS)]
    pub elapsed: f64,
}

impl Struggle {
    pub(super) fn begin(meal: &Meal, rng: &mut impl Rng) -> Self {
        let offset = meal.prey.position - meal.predator.position;
        let spin = offset.perp_dot(meal.prey.velocity - meal.predator.velocity);
        Self {
            distance: offset.length(),
            bearing: libm::atan2(offset.y, offset.x),
            circling: rng.random_range(CIRCLING).copysign(spin),
            elapsed: 0.0,
        }
    }

    fn direction(&self) -> DVec2 {
        heading(self.bearing)
    }

    /// Swims on for a tick, going no further than `limit` from the centre.
    fn advance(&mut self, limit: f64, life: &Life) {
        self.elapsed += TICK;
        self.bearing += self.circling * TICK;
        if self.bearing.abs() >= TAU {
            self.bearing %= TAU;
        }
        if self.elapsed < GULP_TIME {
            self.distance -= (self.distance - GULP_DEPTH * limit).max(0.0) * GULP_RATE * TICK;
        } else {
            let surge = 1.0 + 1.3 * heading(SURGE_RATE * self.elapsed + 20.0 * self.circling).y;
            self.distance = (self.distance
                + surge * (1.0 - GULP_DEPTH) * limit / life.struggle_time * TICK)
                .clamp(0.0, limit);
        }
    }

    /// Holds the prey back from any wall between it and its predator's `centre`, and returns where it is.
    fn keep_off_walls(&mut self, walls: &Walls, centre: DVec2, radius: f64) -> DVec2 {
        let direction = self.direction();
        if let Some((share, _)) = walls.cast(centre, direction * self.distance, radius) {
            self.distance *= share;
        }
        centre + direction * self.distance
    }
}

fn escape_distance(predator: &Metaball, prey: &Metaball, life: &Life) -> f64 {
    life.escape_distance * (predator.radius + prey.radius)
}

/// Changes where each prey is, as seen from its predator.
pub fn struggle(
    life: Res<Life>,
    predators: Query<(&Metaball, Has<Inside>)>,
    mut swallowed: Query<(&mut Struggle, &Metaball, &Inside, Has<Fading>)>,
) {
    swallowed.iter_mut().for_each(|(mut struggle, ball, inside, dead)| {
        if dead {
            struggle.distance *= 1.0 - SINK_RATE * TICK;
        } else if let Ok((predator, is_swallowed)) = predators.get(inside.0) {
            let reach = select_unpredictable(is_swallowed, NESTED_REACH, 1.0);
            struggle.advance(reach * escape_distance(predator, ball, &life), &life);
        }
    });
}

/// Moves all prey to where its struggle has taken it, each after the predator that carries it.
pub fn carry_prey(
    physics: Res<Physics>,
    free: Query<(&Position, &Metaball, &Prey), Without<Inside>>,
    mut swallowed: Query<
        (&mut Position, &mut Velocity, &mut Struggle, &Metaball, Option<&Prey>),
        With<Inside>,
    >,
) -> Result {
    let mut waiting = VecDeque::new();
    for (position, ball, prey) in &free {
        waiting.extend(prey.iter().map(|entity| (entity, ball.circle(position))));
    }
    while let Some((entity, predator)) = waiting.pop_front() {
        let (mut position, mut velocity, mut struggle, ball, prey) = swallowed.get_mut(entity)?;
        let radius = ball.radius.min(predator.radius);
        let reached = struggle.keep_off_walls(physics.walls(), predator.centre, radius);
        (position.0, velocity.0) = (reached, (reached - position.0) * TICK_RATE);
        if let Some(prey) = prey {
            waiting.extend(prey.iter().map(|entity| (entity, ball.circle(&position))));
        }
    }
    Ok(())
}

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Captive {
    entity: Entity,
    id: &'static Id,
    inside: &'static Inside,
    struggle: &'static Struggle,
    position: &'static Position,
    ball: &'static Metaball,
    prey: Option<&'static Prey>,
    velocity: &'static mut Velocity,
    cell: &'static mut Cell,
    slot: &'static mut Slot,
}

/// Frees the prey that is far enough out and has room.
pub fn escape(
    mut commands: Commands,
    mut physics: ResMut<Physics>,
    mut announcer: Announcer,
    mut captives: Query<Captive, Without<Fading>>,
    mut predators: Query<(&Id, &Metaball, &mut Velocity, Option<&Prey>), Without<Inside>>,
    life: Res<Life>,
) -> Result {
    let mut ready = Vec::new();
    captives.iter_mut().for_each(|captive| {
        let is_out = |(_, predator, ..): (_, &Metaball, _, _)| {
            captive.struggle.distance >= escape_distance(predator, captive.ball, &life)
        };
        // Most are ruled out without a look at the predator, which is no smaller than a point.
        let may_be_out = captive.struggle.distance >= life.escape_distance * captive.ball.radius;
        if may_be_out
            && captive.struggle.elapsed >= GULP_TIME
            && predators.get(captive.inside.0).is_ok_and(is_out)
        {
            ready.push(captive);
        }
    });
    ready.sort_unstable_by_key(|captive| *captive.id);

    let mut remaining = bevy::ecs::entity::EntityHashMap::<usize>::default();
    for mut captive in ready {
        let spot: Circle = captive.ball.circle(captive.position);
        if physics.clearance(spot, 0.0, None) < -1e-9 * spot.radius {
            continue;
        }
        let (&predator, _, mut predator_velocity, prey) = predators.get_mut(captive.inside.0)?;
        let remaining = remaining.entry(captive.inside.0).or_insert(count(prey));
        if *remaining <= FULL {
            predator_velocity.0 /= life.slowdown;
        }
        *remaining -= 1;

        let away = captive.struggle.direction();
        let pace =
            captive.cell.laden_pace(captive.prey, &life).max(spot.radius / life.struggle_time);
        captive.velocity.0 = away * (pace + predator_velocity.0.dot(away).max(0.0));
        captive.cell.safe_for = life.safe_time;
        captive.slot.0 = physics.admit(body(
            *captive.id,
            captive.position,
            &captive.velocity,
            captive.ball,
            true,
        ));
        commands.entity(captive.entity).remove::<(Inside, Struggle)>();
        announcer
            .at_tick_end(Kind::Escape { pair: [predator, *captive.id], position: spot.centre });
    }
    Ok(())
}
