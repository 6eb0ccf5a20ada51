//! A body and what the engine notes about it during a tick.

use bevy::math::DVec2;

use crate::physics::{TICK, flight::Flight, search::Circle};

/// A solid, frictionless disc.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    /// Its centre.
    pub position: DVec2,
    /// Its velocity.
    pub velocity: DVec2,
    /// Its radius.
    pub radius: f64,
    /// Its mass.
    pub mass: f64,
    /// Unique among bodies and walls.
    pub id: u64,
    /// When two hungry bodies touch, the referee is asked whether one eats the other.
    pub hungry: bool,
}

impl Body {
    pub(super) fn circle(&self) -> Circle {
        Circle { centre: self.position, radius: self.radius }
    }
}

/// What a body can touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Party {
    Body(u32),
    Wall(u32),
}

impl Party {
    pub fn slot(self) -> Option<u32> {
        match self {
            Self::Body(slot) => Some(slot),
            Self::Wall(_) => None,
        }
    }

    /// The bodies in a contact between it and the body in `slot`, that one first.
    pub fn slots_with(self, slot: u32) -> impl Iterator<Item = u32> {
        std::iter::once(slot).chain(self.slot())
    }
}

/// A body hit this often in one tick is as good as jammed.
const WORN_OUT: u32 = 1 << 22;
/// After that it is jammed again every this many hits, so that the tick comes to an end.
const SECOND_WIND: u32 = 256;

/// A body's impacts in this tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    hits: u32,
    /// Those with other bodies, and not with walls alone.
    pub body_hits: u16,
    /// Those in a row with no time between them.
    pub streak: u16,
}

impl Tally {
    #[inline]
    pub fn is_worn_out(self) -> bool {
        self.hits >= WORN_OUT
    }

    /// Call it when a jam has been cleared.
    pub fn revive(&mut self) {
        self.hits = self.hits.min(WORN_OUT - SECOND_WIND);
    }
}

/// A body's motion. It fills one cache line, which is all that most bodies cost in a tick.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Mover {
    /// Where it was at `since`, and how fast.
    pub position: DVec2,
    pub velocity: DVec2,
    pub since: f64,
    pub radius: f64,
    pub tally: Tally,
    /// Moves on with each impact and each new leash, which voids its events and pairs.
    pub version: u32,
    /// Sustained contacts.
    pub bonds: u16,
    /// Part of a large island of sustained contacts.
    pub piled: bool,
    /// Whether a wall reaches into its leash.
    pub by_wall: bool,
}

/// The rest of a body, which is read only when something happens to it.
#[derive(Clone, Copy, Default)]
pub(super) struct Tag {
    pub id: u64,
    pub mass: f64,
    pub hungry: bool,
    /// Whether the slot is in use.
    pub present: bool,
    /// Its place in the group, volley or island being put together, counted from one. Otherwise zero.
    pub seat: u32,
    /// For its next leash: a radius that it may have however dense the crowd, and a body that it cannot meet.
    pub allowance: f32,
    pub parting_from: Option<u32>,
}

impl Tag {
    #[inline]
    pub fn is(&self, id: u64) -> bool {
        self.present && self.id == id
    }
}

/// A number that changes whenever either body's version does.
#[inline(always)]
pub(super) fn versions(movers: &[Mover], [a, b]: [u32; 2]) -> u32 {
    movers[a as usize].version.wrapping_add(movers[b as usize].version)
}

impl Mover {
    /// Brings it to the end of this tick, which is the start of the next.
    #[inline]
    pub fn land(&mut self, gravity: DVec2) {
        self.advance(TICK, gravity);
        (self.since, self.tally) = (0.0, Tally::default());
    }

    /// Gives it a new velocity at `time`, and returns the square of the change.
    #[inline(always)]
    pub fn strike(&mut self, time: f64, gravity: DVec2, velocity: DVec2, by_body: bool) -> f64 {
        let tally = &mut self.tally;
        tally.streak = if self.since == time { tally.streak.saturating_add(1) } else { 0 };
        tally.hits += 1;
        tally.body_hits = tally.body_hits.saturating_add(by_body.into());
        self.advance(time, gravity);
        std::mem::replace(&mut self.velocity, velocity).distance_squared(velocity)
    }

    /// Whether another tick like the last would leave it as it is.
    pub fn lies_still(&self, gravity: DVec2) -> bool {
        let Flight { velocity, acceleration, .. } = self.flight(gravity);
        [velocity, acceleration] == [DVec2::ZERO; 2] && self.tally.hits == 0
    }

    /// A held body moves in straight lines, and gets its gravity in kicks between steps.
    #[inline]
    pub fn is_held(&self) -> bool {
        self.bonds > 0
    }

    /// Its flight from `since` on.
    #[inline]
    pub fn flight(&self, gravity: DVec2) -> Flight {
        let Self { position, velocity, .. } = *self;
        let acceleration = if self.is_held() { DVec2::ZERO } else { gravity };
        Flight { position, velocity, acceleration }
    }

    #[inline]
    pub fn flight_at(&self, time: f64, gravity: DVec2) -> Flight {
        self.flight(gravity).after(time - self.since)
    }

    #[inline]
    pub fn advance(&mut self, time: f64, gravity: DVec2) {
        let Flight { position, velocity, .. } = self.flight_at(time, gravity);
        (self.position, self.velocity, self.since) = (position, velocity, time);
    }
}
