//! One level of the spatial hash: circles of about one size, filed by the square of their centre.
//!
//! Coordinates are whole numbers of small units, and are subtracted with wrapping. So they are as
//! fine far from the origin as near it, and four of them still fit one vector register.

use bevy::math::{DVec2, I64Vec2, Vec4};
use itertools::Itertools;

use super::Circle;

/// A square is two to this power of units wide.
const SQUARE_BITS: u32 = 12;
const SQUARE: f64 = (1 << SQUARE_BITS) as f64;
/// Added to each radius, in units, to cover the rounding of its centre.
const ROUNDING: f64 = 1.5;
/// Enough that no two squares of a 3×3 block share a bucket.
const FEWEST_BUCKETS: usize = 32;
/// How often the squares may be doubled for a sparse level.
const DOUBLINGS: usize = 6;
const LANES: usize = 4;

/// Four circles in one cache line. A free lane has a radius that is not a number.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Tray {
    x: [i32; LANES],
    y: [i32; LANES],
    radii: [f32; LANES],
    keys: [u32; LANES],
}

/// A circle in units.
#[derive(Clone, Copy)]
struct Probe {
    centre: I64Vec2,
    radius: f32,
}

impl Tray {
    const EMPTY: Self =
        Self { x: [0; LANES], y: [0; LANES], radii: [f32::NAN; LANES], keys: [0; LANES] };

    /// One bit for each lane that overlaps `probe`.
    #[inline(always)]
    fn hits(&self, probe: Probe) -> u32 {
        let offsets = |lanes: [i32; LANES], from: i64| {
            Vec4::from_array(lanes.map(|lane| lane.wrapping_sub(from as i32) as f32))
        };
        let (x, y) = (offsets(self.x, probe.centre.x), offsets(self.y, probe.centre.y));
        let reach = Vec4::from_array(self.radii) + probe.radius;
        (x * x + y * y).cmple(reach * reach).bitmask()
    }

    fn free_lanes(&self) -> u32 {
        Vec4::from_array(self.radii).is_nan_mask().bitmask()
    }
}

#[derive(Default)]
pub struct Level {
    largest_radius: f64,
    units_per_length: f64,
    buckets: usize,
    /// Buckets between one row of squares and the next. The golden ratio keeps rows apart.
    row_stride: i64,
    /// The first tray of each bucket, and then the trays that full buckets have spilt into.
    trays: Vec<Tray>,
    /// For each tray, the one it spills into, or zero.
    spills: Vec<u32>,
    count: usize,
    insertions: usize,
}

impl Level {
    /// An empty level laid out for `circles`, and for others up to `largest_radius`. Its squares
    /// are as wide as they can be while most hold one circle or none.
    pub fn fitted(largest_radius: f64, circles: &[Circle]) -> Self {
        let tightest = 2.0 * largest_radius / (1.0 - 8.0 * ROUNDING / SQUARE);
        let is_roomy = |side: &f64| {
            let squares = circles.iter().map(|circle| (circle.centre / *side).floor().as_i64vec2());
            2 * squares.unique().count() > circles.len()
        };
        let wider = std::iter::successors(Some(2.0 * tightest), |side| Some(2.0 * side));
        let side = wider.take(DOUBLINGS).take_while(is_roomy).last().unwrap_or(tightest);
        let buckets = (circles.len() + 1).next_power_of_two().max(FEWEST_BUCKETS);
        Self {
            largest_radius,
            units_per_length: SQUARE / side,
            buckets,
            row_stride: (buckets as f64 / std::f64::consts::GOLDEN_RATIO) as i64,
            trays: vec![Tray::EMPTY; buckets],
            spills: vec![0; buckets],
            count: 0,
            insertions: 0,
        }
    }

    pub fn largest_radius(&self) -> f64 {
        self.largest_radius
    }

    /// Whether it has outgrown its layout, or its circles have since bunched up.
    #[inline]
    pub fn is_cramped(&self) -> bool {
        let spilt = self.trays.len() - self.buckets;
        self.count >= self.buckets || (32 * spilt > self.count && self.insertions > 16 * self.count)
    }

    /// The key of every circle.
    pub fn keys(&self) -> impl Iterator<Item = u32> {
        let lanes = self.trays.iter().flat_map(|tray| tray.keys.into_iter().zip(tray.radii));
        lanes.filter(|(_, radius)| !radius.is_nan()).map(|(key, _)| key)
    }

    /// Returns the place by which it can be removed.
    #[inline]
    pub fn insert(&mut self, key: u32, circle: Circle) -> u32 {
        let Probe { centre, radius } = self.probe(circle);
        let mut index = self.bucket(centre >> SQUARE_BITS);
        while self.trays[index].free_lanes() == 0 {
            if self.spills[index] == 0 {
                self.spills[index] = self.trays.len() as u32;
                self.trays.push(Tray::EMPTY);
                self.spills.push(0);
            }
            index = self.spills[index] as usize;
        }
        let tray = &mut self.trays[index];
        let lane = tray.free_lanes().trailing_zeros() as usize % LANES;
        (tray.x[lane], tray.y[lane]) = (centre.x as i32, centre.y as i32);
        (tray.radii[lane], tray.keys[lane]) = (radius, key);
        self.count += 1;
        self.insertions += 1;
        (index * LANES + lane) as u32
    }

    #[inline]
    pub fn remove(&mut self, place: u32) {
        self.trays[place as usize / LANES].radii[place as usize % LANES] = f32::NAN;
        self.count -= 1;
    }

    #[inline]
    pub fn overlapping(&self, circle: Circle, found: &mut Vec<u32>) {
        if self.count == 0 {
            return;
        }
        let reach = (circle.radius + self.largest_radius) * self.units_per_length + 2.0 * ROUNDING;
        if reach <= SQUARE {
            self.search_block(self.probe(circle), found);
        } else {
            self.search_wide(self.probe(circle), reach as i64 + 1, found);
        }
    }

    /// The usual search, of 3×3 squares. It gathers all hits into one mask before it branches.
    #[inline]
    fn search_block(&self, probe: Probe, found: &mut Vec<u32>) {
        let (trays, spills) = (&self.trays[..self.buckets], &self.spills[..self.buckets]);
        let corner = (probe.centre >> SQUARE_BITS) - 1;
        let block: [usize; 9] = std::array::from_fn(|index| {
            self.bucket(corner + I64Vec2::new(index as i64 % 3, index as i64 / 3))
        });
        let (mut hits, mut spilt) = (0u64, 0);
        for (index, &bucket) in block.iter().enumerate() {
            hits |= u64::from(trays[bucket].hits(probe)) << (LANES * index);
            spilt |= spills[bucket];
        }
        while hits != 0 {
            let bit = hits.trailing_zeros() as usize;
            found.push(trays[block[bit / LANES]].keys[bit % LANES]);
            hits &= hits - 1;
        }
        if spilt != 0 {
            for bucket in block.into_iter().filter(|&bucket| spills[bucket] != 0) {
                self.search_chain(spills[bucket] as usize, probe, found);
            }
        }
    }

    fn search_wide(&self, probe: Probe, reach: i64, found: &mut Vec<u32>) {
        // Differences wrap beyond this, so the circle is taken to cover everything.
        if reach > i64::from(i32::MAX) {
            return found.extend(self.keys());
        }
        let [low, high] = [-reach, reach].map(|reach| (probe.centre + reach) >> SQUARE_BITS);
        if (high - low + 1).element_product() >= self.buckets as i64 {
            return (0..self.buckets).for_each(|bucket| self.search_chain(bucket, probe, found));
        }
        let first = found.len();
        for (y, x) in itertools::iproduct!(low.y..high.y + 1, low.x..high.x + 1) {
            self.search_chain(self.bucket(I64Vec2::new(x, y)), probe, found);
        }
        // Two of so many squares may share a bucket.
        found[first..].sort_unstable();
        let mut place = 0;
        found.dedup_by(|a, b| {
            place += 1;
            place > first && a == b
        });
    }

    fn search_chain(&self, mut index: usize, probe: Probe, found: &mut Vec<u32>) {
        loop {
            let mut hits = self.trays[index].hits(probe);
            while hits != 0 {
                found.push(self.trays[index].keys[hits.trailing_zeros() as usize]);
                hits &= hits - 1;
            }
            index = self.spills[index] as usize;
            if index == 0 {
                return;
            }
        }
    }

    #[inline]
    fn probe(&self, circle: Circle) -> Probe {
        let centre: DVec2 = circle.centre * self.units_per_length;
        let radius = (circle.radius * self.units_per_length * (1.0 + 1e-6) + ROUNDING) as f32;
        Probe { centre: centre.as_i64vec2(), radius }
    }

    #[inline]
    fn bucket(&self, square: I64Vec2) -> usize {
        square.x.wrapping_add(square.y.wrapping_mul(self.row_stride)) as usize & (self.buckets - 1)
    }
}
