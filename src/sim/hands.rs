//! What a player does with the pointer: holding, adding and taking away.

use bevy::{math::DVec2, prelude::*};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{
    bodies::{Ball, Hue, Metaball, Position, Velocity},
    cells::{Cell, Inside},
    ecosystem::{self, Diet},
    ids::{Directory, Id},
    limits, room,
    settings::{Arena, Life, Rules, Seed},
    walls::{self, Wall},
};
use crate::physics::{TICK, direction, search::Circle};

/// Seconds for which a hold lasts unless it is renewed. So a save made in mid-drag lets go.
const GRIP_TIME: f64 = 0.3;
/// How quickly a held body makes for the hand, per second.
const PULL: f64 = 16.0;
/// The speed of an added cell under the classic rules, in radii a second.
const PACE: f64 = 3.0;

/// A body that the player has hold of. It still collides, and keeps its speed when let go.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Held {
    /// Where the hand is.
    #[serde(deserialize_with = "limits::coordinate")]
    pub hand: DVec2,
    /// Seconds until it slips.
    #[serde(deserialize_with = "limits::seconds")]
    pub time_left: f64,
}

/// What can be added to a world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Newcomer {
    /// A ball with this velocity.
    Ball(DVec2),
    /// A cell, which has this diet if the world is an ecosystem.
    Cell(Diet),
}

fn find(world: &World, id: Id) -> Result<Entity, String> {
    world.resource::<Directory>().find(id).ok_or_else(|| "it no longer exists".into())
}

pub(super) fn hold(world: &mut World, id: Id, hand: Option<DVec2>) -> Result<(), String> {
    let arena = *world.resource::<Arena>();
    let mut entity = world.entity_mut(find(world, id)?);
    match hand.zip(entity.get::<Metaball>().map(|ball| ball.radius)) {
        Some((hand, radius)) => {
            entity.insert(Held { hand: arena.confine(hand, 1.001 * radius), time_left: GRIP_TIME })
        }
        None => entity.remove::<Held>(),
    };
    Ok(())
}

pub(super) fn pull_held(
    mut commands: Commands,
    mut held: Query<(Entity, &mut Held, &Position, &mut Velocity, Has<Inside>)>,
) {
    for (entity, mut held, position, mut velocity, swallowed) in &mut held {
        held.time_left -= TICK;
        if swallowed || held.time_left < 0.0 {
            commands.entity(entity).remove::<Held>();
        } else {
            velocity.0 = (held.hand - position.0) * PULL;
        }
    }
}

pub(super) fn add(world: &mut World, newcomer: Newcomer, spot: Circle) -> Result<(), String> {
    limits::LENGTH.admit(spot.radius)?;
    if world.query::<&Metaball>().iter(world).len() >= limits::BODIES {
        return Err(format!("a world holds at most {} bodies", limits::BODIES));
    }
    room::for_body(world, spot, None)?;
    if let (Newcomer::Cell(diet), Rules::Ecosystem) = (newcomer, world.resource::<Life>().rules) {
        ecosystem::stock(world, diet, spot);
        return Ok(());
    }
    let id = world.resource_mut::<Directory>().issue();
    let mut rng = world.resource::<Seed>().generator(id.0);
    let mut body = world.spawn((
        id,
        Metaball::weighing_its_area(spot.radius),
        Position(spot.centre),
        Hue(rng.random()),
    ));
    match newcomer {
        Newcomer::Ball(velocity) => {
            body.insert((Name::new(format!("ball {}", id.0)), Ball, Velocity(velocity)))
        }
        Newcomer::Cell(_) => {
            let cell = Cell { size: spot.radius, pace: PACE * spot.radius, safe_for: 0.0 };
            let velocity = direction(rng.random_range(0.0..std::f64::consts::TAU)) * cell.pace;
            body.insert((Name::new(format!("cell {}", id.0)), cell, Velocity(velocity)))
        }
    };
    Ok(())
}

pub(super) fn feed(world: &mut World, position: DVec2) -> Result<(), String> {
    if world.resource::<Life>().rules != Rules::Ecosystem {
        return Err("only an ecosystem's cells eat embers".into());
    }
    ecosystem::sprinkle(world, position);
    Ok(())
}

/// Builds as much of a wall, from its start, as there is room for.
pub(super) fn build(world: &mut World, wall: Wall) -> Result<(), String> {
    if world.query::<&Wall>().iter(world).len() >= limits::WALLS {
        return Err(format!("a world holds at most {} walls", limits::WALLS));
    }
    let wall = room::for_wall(world, wall).ok_or("there is no room for a wall there")?;
    let id = world.resource_mut::<Directory>().issue();
    world.spawn((id, Name::new(format!("wall {}", id.0)), wall));
    walls::raise_now(world);
    Ok(())
}

/// Takes away a wall or a body. A cell takes its prey with it.
pub(super) fn erase(world: &mut World, id: Id) -> Result<(), String> {
    let mut doomed = vec![find(world, id)?];
    while let Some(entity) = doomed.pop() {
        doomed.extend(
            world.get::<super::cells::Prey>(entity).into_iter().flat_map(RelationshipTarget::iter),
        );
        world.despawn(entity);
    }
    walls::raise_now(world);
    Ok(())
}
