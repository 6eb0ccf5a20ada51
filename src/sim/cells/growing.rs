//! A cell's solid radius follows its girth, as far as the room around it allows.

use bevy::prelude::*;

use super::{Cell, Inside, Prey};
use crate::{
    physics::TICK,
    sim::{
        bodies::{Metaball, Position, Slot},
        impacts::Physics,
        settings::Life,
    },
};

/// The fastest growth, in radii a second.
const GROWTH_RATE: f64 = 1.2;

/// Growth leaves this gap, as a share of the radius. Growing right up to the neighbours would jam
/// a crowd, with ever more impacts in ever less time.
const ELBOW_ROOM: f64 = 0.05;

pub fn grow(
    life: Res<Life>,
    physics: Res<Physics>,
    mut cells: Query<(&Cell, Option<&Prey>, &Position, &Slot, &mut Metaball, Has<Inside>)>,
) {
    cells.iter_mut().for_each(|(cell, prey, position, slot, mut ball, swallowed)| {
        let girth = cell.girth(prey, &life);
        if girth < ball.radius {
            ball.radius = girth;
        } else if girth > ball.radius && !swallowed {
            // Each takes at most half of a gap, so two neighbours can grow in either order.
            let (spurt, spare) = (GROWTH_RATE * TICK * ball.radius, ELBOW_ROOM * ball.radius);
            let gap = physics.clearance(ball.circle(position), 2.0 * spurt + spare, Some(slot.0));
            ball.radius = girth.min(ball.radius + (gap - spare).max(0.0) / 2.0);
        }
    });
}
