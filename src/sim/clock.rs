//! Simulated time, and how far the current tick has come.

use bevy::{platform::time::Instant, prelude::*};

use crate::physics::TICK_RATE;

/// Where the simulation stands.
#[derive(Resource, Debug, Default)]
pub struct Clock {
    /// Ticks finished.
    pub ticks: u64,
    /// How far the next has come.
    pub phase: Phase,
}

/// The stages of a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    /// At a boundary: the components are the whole truth, and actions may be applied.
    #[default]
    Between,
    /// Impacts remain to be resolved.
    Resolving,
    /// The impacts are done and the rest of the tick is due.
    Resolved,
}

impl Clock {
    /// Seconds at the last boundary.
    pub fn time(&self) -> f64 {
        self.ticks as f64 / TICK_RATE
    }

    /// Seconds at the next boundary.
    pub fn tick_end(&self) -> f64 {
        (self.ticks + 1) as f64 / TICK_RATE
    }
}

/// The whole number of ticks nearest to a length of time.
pub fn ticks_in(seconds: f64) -> u64 {
    (seconds * TICK_RATE).round() as u64
}

/// Counts as changed whenever time has jumped: a scene was started, or the world was rewound.
#[derive(Resource)]
pub struct Epoch;

/// When a tick that is still resolving impacts should break off, to go on in the next run of
/// `FixedUpdate`. This changes how long things take, never what happens.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub enum Deadline {
    /// Never.
    #[default]
    None,
    /// At this instant.
    At(Instant),
    /// As often as it can, because [`super::headless`] is driving the ticks and not the frames.
    Driven,
}

impl Deadline {
    /// Whether it is time to break off.
    pub fn has_passed(&self) -> bool {
        match *self {
            Self::None => false,
            Self::At(deadline) => Instant::now() >= deadline,
            Self::Driven => true,
        }
    }
}

/// A run condition.
pub fn in_phase(phase: Phase) -> impl Fn(Res<Clock>) -> bool + Clone {
    move |clock| clock.phase == phase
}

pub(super) fn open_tick(mut clock: ResMut<Clock>) {
    clock.phase = Phase::Resolving;
}

pub(super) fn close_tick(mut clock: ResMut<Clock>) {
    *clock = Clock { ticks: clock.ticks + 1, phase: Phase::Between };
}
