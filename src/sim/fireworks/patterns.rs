//! The shapes in which stars fly out.

use std::f64::consts::{FRAC_PI_2, GOLDEN_RATIO, TAU};

use bevy::math::DVec2;
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use crate::physics::direction;

/// How a layer's velocities are spread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Pattern {
    /// Evenly over a sphere seen from the side, which makes the rim dense.
    Sphere,
    /// Equal speeds in random directions.
    Circle,
    /// Equal speeds at equal angles.
    Wheel,
    /// A wheel tilted at random.
    Ring,
    /// The outline of a heart.
    Heart,
    /// Spokes, spread over all but the lowest directions.
    Fan,
    /// A narrow spray, thrown upward.
    Plume,
    /// Anywhere inside a disc.
    Cloud,
}

/// How one burst lies in the sky. Its layers share it, so that their rings line up.
#[derive(Clone, Copy)]
pub struct Attitude {
    /// The angle at which its first star leaves.
    turn: f64,
    /// The direction of its own x axis, which is within a moderate angle of level.
    lean: DVec2,
    /// A ring's height beside its width.
    squash: f64,
}

impl Attitude {
    pub fn random(rng: &mut impl Rng) -> Self {
        Self {
            turn: rng.random_range(0.0..TAU),
            lean: direction(rng.random_range(-0.7..0.7)),
            squash: rng.random_range(0.28..0.6),
        }
    }
}

impl Pattern {
    /// Every pattern, with the name that files use.
    pub const ALL: [(Self, &str); 8] = [
        (Self::Sphere, "sphere"),
        (Self::Circle, "circle"),
        (Self::Wheel, "wheel"),
        (Self::Ring, "ring"),
        (Self::Heart, "heart"),
        (Self::Fan, "fan"),
        (Self::Plume, "plume"),
        (Self::Cloud, "cloud"),
    ];

    /// The velocity of star `index` of `count`, in units of the layer's speed.
    pub(super) fn heading(
        self,
        index: usize,
        count: usize,
        attitude: Attitude,
        rng: &mut impl Rng,
    ) -> DVec2 {
        let Attitude { turn, lean, squash } = attitude;
        let share = (index as f64 + 0.5) / count as f64;
        let half_lean = (lean + DVec2::X).normalize();
        let mut around = |middle: f64, width: f64| middle + width * rng.random_range(-1.0..1.0);
        match self {
            // A Fibonacci lattice over the near half, roughened so that no spiral shows.
            Self::Sphere => {
                let depth = around(share, 0.5 / count as f64);
                let angle = around(turn + index as f64 * TAU / GOLDEN_RATIO, 0.05);
                direction(angle) * (1.0 - depth * depth).max(0.0).sqrt() * around(0.98, 0.02)
            }
            Self::Circle => direction(around(0.0, TAU)),
            Self::Wheel => direction(turn + TAU * share),
            Self::Ring => {
                let flat = direction(turn + TAU * share) * around(1.0, 0.012);
                lean.rotate(flat * DVec2::new(1.0, squash))
            }
            Self::Heart => half_lean.rotate(heart(share)),
            Self::Fan => {
                let angle = FRAC_PI_2 + 4.4 * (around(share, 0.2 / count as f64) - 0.5);
                half_lean.rotate(direction(angle)) * around(0.92, 0.08)
            }
            Self::Plume => {
                let spread = direction(around(0.0, TAU)) * around(0.5, 0.5).sqrt();
                lean.rotate(DVec2::new(0.0, 0.75) + spread * DVec2::new(0.42, 0.25))
            }
            Self::Cloud => {
                let angle = around(turn + index as f64 * TAU / GOLDEN_RATIO, 0.3);
                direction(angle) * share.sqrt()
            }
        }
    }
}

/// A point `share` of the way round a heart: two straight sides from the tip, and two half circles.
fn heart(share: f64) -> DVec2 {
    let side = if share < 0.5 { 1.0 } else { -1.0 };
    let along = (1.0 - (2.0 * share - 1.0).abs()) * (1.0 + FRAC_PI_2);
    let upright = if along < 1.0 {
        DVec2::new(along, 0.0)
    } else {
        DVec2::new(1.0, 0.5) + 0.5 * direction(2.0 * (along - 1.0) - FRAC_PI_2)
    };
    (DVec2::ONE.normalize().rotate(upright) - DVec2::new(0.0, 0.85)) * DVec2::new(side, 1.0) * 1.15
}
