//! What the simulation announces.

use bevy::{math::DVec2, prelude::*};

use super::ids::Id;
use crate::physics::engine::Impact;

/// Something that happened. All kinds share one message, so that readers get them in order.
#[derive(Message, Clone, Debug)]
pub struct Happening {
    /// The exact instant, in simulated seconds.
    pub time: f64,
    /// What it was.
    pub kind: Kind,
}

/// The kinds of [`Happening`].
#[derive(Clone, Debug)]
pub enum Kind {
    /// A group was resolved. Sent while [`super::impacts::Reporting`] is on, and for every
    /// group that `strict` disputes.
    Impact(Box<Impact>),
    /// A contact became sustained. Sent while `Reporting` is on.
    Rest([Id; 2]),
    /// A predator, then the prey it swallowed.
    Swallow([Id; 2]),
    /// A predator, then the prey that got away.
    Escape([Id; 2]),
    /// A rocket left the ground.
    Launch(Id),
    /// A shell's first sparks exist.
    Burst(Burst),
}

/// A firework at the instant it bursts.
#[derive(Clone, Debug)]
pub struct Burst {
    /// The firework.
    pub firework: Id,
    /// Its shell's name.
    pub shell: String,
    /// Where it burst.
    pub position: DVec2,
    /// The first colour of its outermost stars.
    pub colour: Srgba,
    /// How many sparks it made.
    pub sparks: usize,
}
