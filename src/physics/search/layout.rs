//! Chooses a grid's levels for the circles that it holds.
//!
//! A search costs the same whether its trays are empty or full. So each level's squares are as wide
//! as they can be before they overflow, and one level usually serves a wide range of sizes.

use bevy::{math::I64Vec2, platform::collections::HashMap};
use itertools::Itertools;

use super::Circle;

/// A square is about this many of its level's largest radius wide.
const SIDE: f64 = 4.03;
/// The circles that a square should hold. It is under half a tray, since crowds are uneven.
const CROWDING: f64 = 6.8;
/// How often a sparse level's squares may be doubled. Its units grow as coarse.
const DOUBLINGS: usize = 5;
/// A level takes circles up to this many times its smallest, however crowded that makes it...
const LEAST_RANGE: f64 = 2.0;
/// ...and this much further if that saves a level.
const STRETCH: f64 = 1.3;
/// The largest circles get a level of their own if they are fewer than one in this many...
const OUTLIERS: usize = 64;
/// ...and that makes the squares of the rest this much narrower.
const SAVING: f64 = 0.9;
const BUCKETS: std::ops::RangeInclusive<usize> = 8..=1 << 22;

#[derive(Clone, Copy)]
pub struct Layout {
    pub largest_radius: f64,
    /// Up to this radius, a circle has only a few neighbours.
    pub roomy_radius: f64,
    /// A power of two.
    pub buckets: usize,
    /// Buckets between one row of squares and the next.
    pub row_stride: usize,
}

impl Layout {
    /// For a circle that is too large for every level there is.
    pub fn above(radius: f64) -> Self {
        Self::sized(LEAST_RANGE * radius, 0.0, &[])
    }

    /// Levels for all of `circles`, the finest first.
    pub fn fit(mut circles: Vec<Circle>) -> Vec<Self> {
        let mut layouts = Vec::new();
        let radii =
            |circles: &[Circle]| circles.iter().map(|circle| circle.radius).minmax().into_option();
        while let Some((smallest, largest)) = radii(&circles) {
            let roomy = roomy_radius(&circles, smallest);
            let bound = roomy.max(LEAST_RANGE * smallest);
            let bound = if largest <= STRETCH * bound { largest } else { bound };
            let radius = roomy.max(largest_but_outliers(&circles, bound));
            layouts.push(Self::sized(radius, roomy, &circles));
            circles.retain(|circle| circle.radius > radius);
        }
        layouts
    }

    fn sized(largest_radius: f64, roomy_radius: f64, circles: &[Circle]) -> Self {
        let squares = census(circles, largest_radius);
        let buckets =
            (2 * squares.len()).next_power_of_two().clamp(*BUCKETS.start(), *BUCKETS.end());
        let corner = |pick| squares.keys().copied().reduce(pick).unwrap_or_default();
        let extent = (corner(I64Vec2::max as fn(_, _) -> _) - corner(I64Vec2::min) + 2).as_dvec2();
        // Rows go end to end if they fit. Otherwise the golden ratio keeps them apart.
        let row_stride = if extent.element_product() <= buckets as f64 {
            extent.x
        } else {
            buckets as f64 / std::f64::consts::GOLDEN_RATIO
        };
        Self { largest_radius, roomy_radius, buckets, row_stride: row_stride as usize }
    }
}

/// The largest radius up to `bound`, not counting a few that stand out.
fn largest_but_outliers(circles: &[Circle], bound: f64) -> f64 {
    let mut radii = Vec::from_iter(
        circles.iter().map(|circle| circle.radius).filter(|&radius| radius <= bound),
    );
    let place = radii.len() - 1 - radii.len() / OUTLIERS;
    let (_, &mut usual, larger) = radii.select_nth_unstable_by(place, f64::total_cmp);
    let largest = larger.iter().copied().fold(usual, f64::max);
    if usual < SAVING * largest { usual } else { largest }
}

/// The largest radius of a level whose squares would be just full enough.
fn roomy_radius(circles: &[Circle], smallest: f64) -> f64 {
    let (mut radius, mut roomy) = (smallest, 0.0);
    for _ in 0..=DOUBLINGS {
        let counts = census(circles, radius);
        let sum = |power| counts.values().map(|count| count.pow(power)).sum::<u64>() as f64;
        // The second weighs full squares far more, so that a dense knot in an empty world still counts.
        let crowding = f64::max(sum(2) / sum(1), 0.5 * sum(3) / sum(2));
        if crowding > CROWDING {
            return (radius * (CROWDING / crowding).sqrt()).max(roomy);
        }
        (roomy, radius) = (radius, 2.0 * radius);
    }
    roomy
}

/// How many circles each square would hold, in a level for those up to `radius`.
fn census(circles: &[Circle], radius: f64) -> HashMap<I64Vec2, u64> {
    let mut counts = HashMap::default();
    for circle in circles.iter().filter(|circle| circle.radius <= radius) {
        *counts.entry((circle.centre / (SIDE * radius)).floor().as_i64vec2()).or_default() += 1;
    }
    counts
}
