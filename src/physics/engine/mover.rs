//! A body and what the engine notes about it during a tick.

use bevy::math::DVec2;

use crate::physics::flight::Flight;

/// A solid, frictionless disc.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    /// Unique among bodies and walls.
    pub id: u64,
    /// Its centre.
    pub position: DVec2,
    /// Its velocity.
    pub velocity: DVec2,
    /// Its radius.
    pub radius: f64,
    /// Its mass.
    pub mass: f64,
    /// When two hungry bodies touch, the referee is asked whether one eats the other.
    pub hungry: bool,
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
}

#[derive(Clone, Copy, Default)]
pub(super) struct Mover {
    /// The body as it was at `since`.
    pub body: Body,
    pub since: f64,
    /// Moves on whenever the path changes, which voids the events predicted for the old one.
    pub version: u32,
    /// Impacts with other bodies this tick, and with walls.
    pub hits: u32,
    pub body_hits: u16,
    /// Impacts in a row with no time between them.
    pub streak: u16,
    /// Sustained contacts.
    pub bonds: u16,
    /// Its index in the group being gathered, or zero.
    pub seat: u32,
    /// The room to move that its leash may have, in radii.
    pub allowance: f32,
    /// Part of a large island of sustained contacts.
    pub piled: bool,
    pub present: bool,
    mark: bool,
}

impl Mover {
    #[inline]
    pub fn is(&self, id: u64) -> bool {
        self.present && self.body.id == id
    }

    #[inline]
    pub fn enter(&mut self, body: Body, mark: bool) {
        *self = Self {
            body,
            mark,
            present: true,
            bonds: self.bonds,
            piled: self.piled,
            allowance: self.allowance,
            ..Self::default()
        };
    }

    pub fn missed(&self, mark: bool) -> bool {
        self.present && self.mark != mark
    }

    pub fn leave(&mut self) {
        self.present = false;
        self.version = self.version.wrapping_add(1);
    }

    /// Whether another tick like the last would leave it as it is.
    pub fn lies_still(&self, gravity: DVec2) -> bool {
        let Flight { velocity, acceleration, .. } = self.flight(gravity);
        !self.present
            || ([velocity, acceleration] == [DVec2::ZERO; 2] && !self.body.hungry && self.hits == 0)
    }

    /// A held body moves in straight lines, and gets its gravity in kicks between steps.
    #[inline]
    pub fn is_held(&self) -> bool {
        self.bonds > 0
    }

    /// Its flight from `since` on.
    #[inline]
    pub fn flight(&self, gravity: DVec2) -> Flight {
        let Body { position, velocity, .. } = self.body;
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
        (self.body.position, self.body.velocity, self.since) = (position, velocity, time);
    }
}
