//! What the engine tells its owner. Times are seconds from the start of the tick.

use bevy::math::DVec2;

use super::Body;
use crate::physics::law::{Group, Outcome};

/// Something that happened at an exact instant.
#[derive(Clone, Debug)]
pub enum Report {
    /// A group was resolved.
    Impact(f64, Box<Impact>),
    /// The contact between these two ids became sustained.
    Rest(f64, [u64; 2]),
    /// One body swallowed another, which has left the engine.
    Meal(f64, Meal),
}

/// A resolved group in full.
#[derive(Clone, Debug)]
pub struct Impact {
    /// The bodies, in the order of [`Group::bodies`].
    pub bodies: Vec<Participant>,
    /// The ids of the walls they touched.
    pub walls: Vec<u64>,
    /// The group as it was found.
    pub before: Group,
    /// The group as it was left, with its impulses.
    pub after: Group,
    /// Any jam or dispute.
    pub outcome: Outcome,
}

/// A body in an impact.
#[derive(Clone, Copy, Debug)]
pub struct Participant {
    /// Its id.
    pub id: u64,
    /// Where it was.
    pub position: DVec2,
    /// Its radius.
    pub radius: f64,
}

/// A predator and its prey at the instant they touched.
#[derive(Clone, Copy, Debug)]
pub struct Meal {
    /// The one that stays.
    pub predator: Body,
    /// The one that is swallowed.
    pub prey: Body,
}

/// Two hungry bodies in contact.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    /// Their slots.
    pub slots: [u32; 2],
    /// Their ids.
    pub ids: [u64; 2],
    /// How fast each moves toward the other.
    pub speeds: [f64; 2],
}

/// The largest change of velocity that an impact gave a body.
#[derive(Clone, Copy, Debug)]
pub struct Knock {
    /// Where the body was.
    pub position: DVec2,
    /// The size of the change.
    pub speed: f64,
    /// Whether the body is a hungry one.
    pub soft: bool,
}
