//! Whether there is room for something, between ticks.

use bevy::prelude::*;

use super::{
    bodies::{Metaball, Position, TYPED_OVERLAP},
    cells::Inside,
    impacts::Physics,
    limits,
    settings::Arena,
    walls::Wall,
};
use crate::physics::{flight::Flight, search::Circle};

/// A wall stops this many radii from the centre of a body in its way.
const WALL_CLEARANCE: f64 = 1.02;

/// Says what is in the way of a body at `circle`, other than the one in `except`.
pub fn for_body(world: &mut World, circle: Circle, except: Option<Entity>) -> Result<(), String> {
    if world.resource::<Arena>().confine(circle.centre, 0.0) != circle.centre {
        return Err("that is outside the arena".into());
    }
    if world.resource::<Physics>().walls().cutting(circle, TYPED_OVERLAP).is_some() {
        return Err("it would be inside a wall".into());
    }
    let mut others =
        world.query_filtered::<(Entity, &Name, &Position, &Metaball), Without<Inside>>();
    let overlapped = others.iter(world).find(|&(other, _, position, ball)| {
        Some(other) != except && circle.overlaps(ball.circle(position), TYPED_OVERLAP)
    });
    overlapped.map_or(Ok(()), |(_, name, ..)| Err(format!("it would be on top of {name}")))
}

/// The part of a wall, from its start, that is in the arena and clear of every body.
pub fn for_wall(world: &mut World, wall: Wall) -> Option<Wall> {
    let [from, to] = [wall.from, wall.to].map(|end| world.resource::<Arena>().confine(end, 0.0));
    let mut bodies = world.query_filtered::<(&Position, &Metaball), Without<Inside>>();
    let blocks = bodies.iter(world).filter_map(|(position, ball)| {
        let (offset, clearance) = (from - position.0, WALL_CLEARANCE * ball.radius);
        let within = (offset.length() < clearance).then_some(0.0);
        within.or_else(|| Flight::straight(offset, to - from).meets_circle(clearance, 0.0, 1.0))
    });
    let to = blocks.min_by(f64::total_cmp).map_or(to, |share| from.lerp(to, share));
    (from.distance(to) >= limits::LENGTH.least).then_some(Wall { from, to })
}
