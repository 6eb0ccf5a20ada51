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

/// Adding this rounds a number, and leaves the whole number in the sum's lowest bits. That is far
/// quicker than `round` or a cast.
pub const TO_WHOLE: f64 = (3u64 << 51) as f64;

/// The unit vector at `angle`, with the same bits on every platform.
pub fn direction(angle: f64) -> bevy::math::DVec2 {
    let (sin, cos) = libm::sincos(angle);
    bevy::math::DVec2::new(cos, sin)
}
