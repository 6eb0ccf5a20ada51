//! A sine and cosine for the prey's struggle, which takes two for each prey in each tick.
//!
//! `libm` branches on the quadrant, and in a crowd the processor guesses that wrong half the time.

use std::f64::consts::TAU;

use bevy::math::DVec2;

use crate::physics::TO_WHOLE;

/// Pairs of terms of the Taylor series.
const TERMS: u32 = 6;

/// The unit vector at `angle`, with the same bits on every platform. For a few turns either way it is
/// right to 1e-13.
#[inline]
pub fn heading(angle: f64) -> DVec2 {
    let turns = angle * TAU.recip();
    let eighth = (turns - ((turns + TO_WHOLE) - TO_WHOLE)) * (TAU / 8.0);
    let series = (1..=TERMS).rev().fold(DVec2::ONE, |rest, term| {
        let even = f64::from(2 * term);
        let divisors = DVec2::new(even - 1.0, even + 1.0) * even;
        1.0 - divisors.recip() * (eighth * eighth) * rest
    });
    (0..3).fold(series * DVec2::new(1.0, eighth), |half, _| half.rotate(half))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_standard_library() {
        for angle in (-20_000..20_000).map(|step| f64::from(step) * 1e-3) {
            assert!(heading(angle).distance(DVec2::from_angle(angle)) < 1e-13, "at {angle}");
        }
        assert!((heading(6e9).length() - 1.0).abs() < 1e-13);
    }
}
