//! Rockets, the shells they carry, and the sparks that those burst into.

mod bursts;
mod colours;
mod figures;
mod patterns;
mod rockets;
mod scatter;
mod shelf;
mod shells;
mod show;
mod sparks;

pub(super) use bursts::{burst_fireworks, split_sparks};
pub use colours::Tint;
pub use figures::{Dot, Figure};
pub use patterns::Pattern;
pub(super) use rockets::fly_rockets;
pub use rockets::{Firework, Fuse, Launch, Picks};
pub use shelf::Shells;
pub use shells::{Shell, Stars};
pub use show::Show;
pub(super) use show::launch_show;
pub use sparks::{Flame, Particle, SparkOf, Sparks, Split, drift};
pub(super) use sparks::{expire, fly_sparks, thin_sky};
