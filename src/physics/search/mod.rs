//! Contact search: which things are near enough to be worth a closer look.
//!
//! Everything here is a cache. It may name too many neighbours but never too few, so its contents
//! cannot change what happens.

mod grid;
mod layout;
mod leash;
mod level;
mod lists;
mod tray;

use bevy::math::DVec2;
pub use grid::{Grid, Overlaps};
pub use leash::{LEAST_PLAY, Leash, Terms};
pub use lists::{make_room, sift, warm};

/// A round region of the plane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Circle {
    /// Its middle.
    pub centre: DVec2,
    /// Its size.
    pub radius: f64,
}

impl Circle {
    /// The space between the two outlines; negative if the circles overlap.
    pub fn gap(self, other: Self) -> f64 {
        self.centre.distance(other.centre) - self.radius - other.radius
    }

    /// Whether the two overlap by more than `share` of the smaller radius.
    pub fn overlaps(self, other: Self, share: f64) -> bool {
        self.gap(other) < -share * self.radius.min(other.radius)
    }
}
