//! Rockets, the shells they carry, and the sparks that those burst into.

mod bursts;
mod rockets;
mod shells;
mod sparks;

pub(super) use bursts::burst_fireworks;
pub use rockets::{Firework, Fuse};
pub(super) use rockets::{fly_rockets, launch};
pub use shells::{Pattern, Shell, Shells, Stars};
pub use sparks::{Particle, SparkOf, Sparks, drift};
pub(super) use sparks::{expire, fly_sparks};
