//! Neighbour lists that last for many ticks.
//!
//! Each body is on a leash: a circle, somewhat larger than itself, that it is known to stay
//! inside. Only bodies whose leashes overlap can touch. A leash is tied afresh, a little way ahead
//! of its body, when the body is about to leave it.

use super::{Circle, Grid};
use crate::physics::{TICK, flight::Flight};

/// A leash holds a body this much larger, to cover every contact tolerance.
const PADDING: f64 = 1.02;
/// The usual room to move, in radii.
const SLACK: f64 = 1.0;
/// A fast body gets room for this many seconds, if the neighbourhood is sparse enough.
const FAST_SLACK: f64 = 3.0 * TICK;
/// A fast body's room may double with fewer neighbours than this, and halves with three times as many.
const FEW_NEIGHBOURS: usize = 8;
/// The share of its slack by which a leash is tied ahead of its body.
const LEAD: f64 = 0.8;

/// The leashes of all bodies, by slot, and the pairs of them that overlap.
#[derive(Default)]
pub struct Leashes {
    /// A radius of zero marks a slot without a leash.
    circles: Vec<Circle>,
    /// The most slack that each slot's next leash may have.
    allowances: Vec<f32>,
    /// How often each slot's leash has changed.
    changes: Vec<u32>,
    grid: Grid,
    pairs: Vec<Pair>,
    /// The length at which `pairs` is cleared of stale entries in mid-step.
    crowded_at: usize,
}

#[derive(Clone, Copy)]
struct Pair {
    slots: [u32; 2],
    /// The sum of both slots' changes. The pair is stale once that moves on.
    changes: u32,
}

impl Leashes {
    /// Makes room for `count` slots.
    pub fn grow_to(&mut self, count: usize) {
        self.circles.resize(count, Circle::default());
        self.allowances.resize(count, 0.0);
        self.changes.resize(count, 0);
    }

    /// The leash in `slot`.
    #[inline]
    pub fn circle(&self, slot: u32) -> Circle {
        self.circles[slot as usize]
    }

    /// Whether a body stays inside its leash for the next `span` seconds.
    #[inline]
    pub fn holds(&self, slot: u32, flight: Flight, radius: f64, span: f64) -> bool {
        let leash = self.circle(slot);
        // A parabola strays from its chord by at most a·t²/8.
        let sag = flight.acceleration.abs().element_sum() * span * span / 8.0;
        let room = leash.radius - radius * PADDING - sag;
        let start = flight.position.distance_squared(leash.centre);
        let end = flight.after(span).position.distance_squared(leash.centre);
        (start < room * room.abs()) & (end < room * room.abs())
    }

    /// Ties a new leash, appends the slots whose leashes overlap it to `near`, and returns how
    /// many seconds it is sure to hold.
    pub fn tie(&mut self, slot: u32, flight: Flight, radius: f64, near: &mut Vec<u32>) -> f64 {
        let index = slot as usize;
        let speed = flight.velocity.length();
        let pull = flight.acceleration.length();
        let wanted = speed * FAST_SLACK + 10.0 * pull * TICK * TICK;
        let slack = wanted.min(self.allowances[index].into()).max(radius * SLACK);
        let lead = if speed > 0.0 { LEAD * slack / speed } else { 0.0 };
        let leash = Circle {
            centre: flight.position + flight.velocity * lead.min(1.0),
            radius: radius * PADDING + slack,
        };

        self.untie(slot);
        let first = near.len();
        self.grid.overlapping(leash, near);
        self.grid.insert(slot, leash);
        self.circles[index] = leash;

        if self.pairs.len() > self.crowded_at {
            self.for_each_pair(|_, _| {});
        }
        let changes = &self.changes;
        self.pairs.extend(near[first..].iter().map(|&other| Pair {
            slots: [slot, other],
            changes: changes[index].wrapping_add(changes[other as usize]),
        }));

        let growth = match (near.len() - first) / FEW_NEIGHBOURS {
            0 => 2.0,
            1 | 2 => 1.0,
            _ => 0.5,
        };
        self.allowances[index] = (slack * growth) as f32;

        // The straight path stays within LEAD of the slack; the rest is for the fall.
        let straight = lead.min(1.0) + LEAD * slack / speed;
        straight.min((2.0 * (1.0 - LEAD) * slack / pull).sqrt())
    }

    /// Drops the leash in `slot`, if it has one.
    pub fn untie(&mut self, slot: u32) {
        let index = slot as usize;
        let old = std::mem::take(&mut self.circles[index]);
        if old.radius > 0.0 {
            self.grid.remove(slot, old);
        }
        self.changes[index] = self.changes[index].wrapping_add(1);
    }

    /// Appends the slots whose leashes overlap `circle`.
    #[inline]
    pub fn overlapping(&self, circle: Circle, near: &mut Vec<u32>) {
        self.grid.overlapping(circle, near);
    }

    /// Visits each pair of overlapping leashes once.
    #[inline]
    pub fn for_each_pair(&mut self, mut visit: impl FnMut(u32, u32)) {
        let mut kept = 0;
        for index in 0..self.pairs.len() {
            let pair = self.pairs[index];
            let [a, b] = pair.slots.map(|slot| self.changes[slot as usize]);
            self.pairs[kept] = pair;
            kept += usize::from(a.wrapping_add(b) == pair.changes);
        }
        self.pairs.truncate(kept);
        self.crowded_at = 2 * kept + 8 * self.circles.len();
        self.pairs.iter().for_each(|pair| visit(pair.slots[0], pair.slots[1]));
    }
}
