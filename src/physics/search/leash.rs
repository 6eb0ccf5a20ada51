//! Each body is on a leash: a circle that it is known to stay inside. Only bodies whose leashes
//! overlap can touch.
//!
//! A leash usually fits tightly round a body's path to the end of the step. A fast body gets a
//! shorter one that has to be renewed, since a long one would take in half the crowd.

use super::Circle;
use crate::physics::flight::Flight;

/// A leash is this much larger than it need be, which covers the tolerance of contact.
const MARGIN: f64 = 1.0 + 1e-5;
/// The room to move that every body may have, in radii.
const SLACK: f64 = 0.7;
/// A fast body's room doubles with fewer neighbours than this, and halves with three times as many.
const FEW_NEIGHBOURS: usize = 2;

/// Where a body stays, and for how long.
#[derive(Clone, Copy)]
pub struct Leash {
    /// It holds the whole body.
    pub circle: Circle,
    /// In seconds.
    pub holds: f64,
}

impl Leash {
    /// A leash for up to `span` seconds. `allowance` is the room to move that a fast body has
    /// earned, in radii.
    #[inline(always)]
    pub fn new(flight: Flight, radius: f64, span: f64, allowance: f32) -> Self {
        let ((mut centre, mut room), mut holds) = (flight.sweep(span), span);
        let most = f64::from(allowance).max(SLACK) * radius;
        if room > most {
            // The time in which it can go twice its room, from `speed·t + pull·t²/2`.
            let speed = flight.velocity.length();
            let final_speed = (speed * speed + 4.0 * flight.acceleration.length() * most).sqrt();
            holds = span.min(4.0 * most / (speed + final_speed));
            (centre, room) = flight.sweep(holds);
        }
        Self { circle: Circle { centre, radius: (radius + room) * MARGIN }, holds }
    }

    /// The allowance for a body's next leash, if this one ran short and overlapped
    /// `neighbours` others.
    pub fn next_allowance(&self, radius: f64, neighbours: usize) -> f32 {
        let growth = match neighbours / FEW_NEIGHBOURS {
            0 => 2.0,
            1 | 2 => 1.0,
            _ => 0.5,
        };
        ((self.circle.radius / radius - 1.0) * growth) as f32
    }
}
