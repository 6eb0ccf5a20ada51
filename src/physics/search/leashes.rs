//! Neighbour lists that last for many ticks.
//!
//! Each body is on a leash: a circle, somewhat larger than itself, that it is known to stay
//! inside. Only bodies whose leashes overlap can touch. A leash is tied afresh, a little way ahead
//! of its body, when the body is about to leave it.

use bevy::math::Vec2;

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
    grid: Grid,
    marks: Vec<Mark>,
    /// The most slack that each slot's next leash may have.
    allowances: Vec<f32>,
    pairs: Vec<Pair>,
    /// The length at which `pairs` is cleared of stale entries in mid-step.
    crowded_at: usize,
    close: Vec<[u32; 2]>,
}

/// All that the pass over the pairs reads of a slot, kept small so that it stays in the cache.
#[derive(Clone, Copy, Default)]
struct Mark {
    /// A circle round everywhere that the body goes in this step.
    centre: Vec2,
    radius: f32,
    /// How often its leash has changed.
    changes: u32,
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
        self.marks.resize(count, Mark::default());
        self.allowances.resize(count, 0.0);
    }

    /// The leash in `slot`.
    #[inline]
    pub fn circle(&self, slot: u32) -> Circle {
        self.grid.circle(slot)
    }

    /// Whether a body of this `radius` stays on its leash while it keeps within `sweep`.
    #[inline]
    pub fn holds(&self, slot: u32, sweep: Circle, radius: f64) -> bool {
        let leash = self.circle(slot);
        let room = leash.radius - sweep.radius - radius * (PADDING - 1.0);
        sweep.centre.distance_squared(leash.centre) < room * room.abs()
    }

    /// Notes the circle that a body keeps within in this step, for [`Self::close_pairs`].
    #[inline]
    pub fn mark(&mut self, slot: u32, sweep: Circle) {
        let mark = &mut self.marks[slot as usize];
        let rounding = 2e-7 * sweep.centre.abs().element_sum();
        (mark.centre, mark.radius) = (sweep.centre.as_vec2(), (sweep.radius + rounding) as f32);
    }

    /// Ties a new leash, appends the slots whose leashes overlap it to `near`, and returns how
    /// many seconds it is sure to hold.
    #[inline]
    pub fn tie(&mut self, slot: u32, flight: Flight, radius: f64, near: &mut Vec<u32>) -> f64 {
        let index = slot as usize;
        let speed = flight.velocity.length();
        let pull = flight.acceleration.abs().element_sum();
        let wanted = speed * FAST_SLACK + 10.0 * pull * TICK * TICK;
        // Leashes of one size are the quickest to search, so a little more room is not worth having.
        let fast = wanted > 2.0 * radius * SLACK;
        let allowed = if fast { wanted.min(self.allowances[index].into()) } else { 0.0 };
        let slack = allowed.max(radius * SLACK);
        let crossing = LEAD * slack / speed;
        let lead = crossing.min(1.0);
        let leash = Circle {
            centre: flight.position + flight.velocity * lead,
            radius: radius * PADDING + slack,
        };

        self.untie(slot);
        let first = near.len();
        self.grid.overlapping(leash, near);
        self.grid.insert(slot, leash);

        if self.pairs.len() > self.crowded_at {
            self.close_pairs();
        }
        let marks = &self.marks;
        self.pairs.extend(near[first..].iter().map(|&other| Pair {
            slots: [slot, other],
            changes: marks[index].changes.wrapping_add(marks[other as usize].changes),
        }));

        if fast {
            let growth = match (near.len() - first) / FEW_NEIGHBOURS {
                0 => 2.0,
                1 | 2 => 1.0,
                _ => 0.5,
            };
            self.allowances[index] = (slack * growth) as f32;
        }

        // The straight path stays within LEAD of the slack; the rest is for the fall.
        let straight = lead + crossing;
        if pull == 0.0 { straight } else { straight.min((2.0 * (1.0 - LEAD) * slack / pull).sqrt()) }
    }

    /// Drops the leash in `slot`, if it has one.
    #[inline]
    pub fn untie(&mut self, slot: u32) {
        self.grid.remove(slot);
        let changes = &mut self.marks[slot as usize].changes;
        *changes = changes.wrapping_add(1);
    }

    /// Appends the slots whose leashes may overlap `circle`.
    #[inline]
    pub fn overlapping(&self, circle: Circle, near: &mut Vec<u32>) {
        self.grid.overlapping(circle, near);
    }

    /// The pairs whose marks overlap, once each. Stale pairs are dropped on the way.
    ///
    /// Every pair is written and then perhaps kept, since a branch here would be unpredictable.
    pub fn close_pairs(&mut self) -> &[[u32; 2]] {
        self.close.resize(self.close.len().max(self.pairs.len()), [0; 2]);
        let (pairs, close, marks) = (&mut self.pairs[..], &mut self.close[..], &self.marks[..]);
        let (mut kept, mut found) = (0, 0);
        for index in 0..pairs.len() {
            let pair = pairs[index];
            let [a, b] = pair.slots.map(|slot| marks[slot as usize]);
            let fresh = a.changes.wrapping_add(b.changes) == pair.changes;
            let reach = a.radius + b.radius;
            (pairs[kept], close[found]) = (pair, pair.slots);
            kept += usize::from(fresh);
            found += usize::from(fresh & (a.centre.distance_squared(b.centre) <= reach * reach));
        }
        self.pairs.truncate(kept);
        self.crowded_at = 2 * kept + 8 * self.marks.len();
        &self.close[..found]
    }
}
