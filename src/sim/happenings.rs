//! What the simulation announces.

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};

use super::{
    clock::Clock,
    ecosystem::{Cause, Diet},
    ids::Id,
};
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
    /// One cell swallowed another.
    Swallow {
        /// The predator, then the prey.
        pair: [Id; 2],
        /// Where the prey was.
        position: DVec2,
    },
    /// Prey got away.
    Escape {
        /// The predator, then the prey.
        pair: [Id; 2],
        /// Where the prey was.
        position: DVec2,
    },
    /// A hunter, then the cell that it has started after.
    Chase([Id; 2]),
    /// A cell has divided.
    Birth {
        /// The mother, then the daughter.
        pair: [Id; 2],
        /// The daughter's.
        generation: u32,
        /// The daughter's diet, if it is not her mother's.
        new_diet: Option<Diet>,
    },
    /// A cell has died. It is still there to be named.
    Death {
        /// Which.
        cell: Id,
        /// Why.
        cause: Cause,
    },
    /// A rocket left the ground.
    Launch {
        /// The firework.
        firework: Id,
        /// Its shell's name.
        shell: String,
        /// Where it started.
        position: DVec2,
    },
    /// A star burnt out into more sparks.
    Split {
        /// Where.
        position: DVec2,
        /// How many.
        sparks: usize,
    },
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
    pub colour: LinearRgba,
    /// The factor on its size.
    pub power: f64,
    /// Whether it burst in words or a picture.
    pub figure: bool,
    /// How many sparks it made.
    pub sparks: usize,
}

/// Sends happenings from the systems that finish a tick.
#[derive(SystemParam)]
pub struct Announcer<'w> {
    clock: Res<'w, Clock>,
    happenings: MessageWriter<'w, Happening>,
}

impl Announcer<'_> {
    /// Announces something that happens as this tick ends.
    pub fn at_tick_end(&mut self, kind: Kind) {
        self.happenings.write(Happening { time: self.clock.tick_end(), kind });
    }
}
