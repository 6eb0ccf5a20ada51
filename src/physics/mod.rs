//! Exact flight and impacts of frictionless discs. Plain maths, with no ECS.
//!
//! `docs/impacts.md` explains the model and every tolerance in it.

pub mod engine;
pub mod flight;
pub mod law;
pub mod search;
pub mod walls;

/// Ticks in one simulated second.
pub const TICK_RATE: f64 = 60.0;

/// The length of one tick, in seconds.
pub const TICK: f64 = 1.0 / TICK_RATE;

/// The unit vector at `angle`, with the same bits on every platform.
pub fn direction(angle: f64) -> bevy::math::DVec2 {
    let (sin, cos) = libm::sincos(angle);
    bevy::math::DVec2::new(cos, sin)
}
