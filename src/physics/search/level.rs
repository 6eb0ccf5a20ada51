//! One level of the spatial hash: circles of about one size, filed by the square of their centre.
//!
//! Coordinates are whole numbers of small units, and are subtracted with wrapping. So they are as
//! fine far from the origin as near it, and four of them still fit one vector register.

use bevy::math::{DVec2, IVec2, Vec4};
use itertools::Itertools;

use super::Circle;

/// A square is two to this power of units wide.
const SQUARE_BITS: u32 = 12;
const SQUARE: i32 = 1 << SQUARE_BITS;
/// Added to each radius, in units, to cover the rounding of its centre.
const ROUNDING: f32 = 0.75;
/// Adding this leaves a number's whole part in its lowest bits, and is far quicker than a cast.
const TO_WHOLE: f64 = (3u64 << 51) as f64;
const BUCKETS: std::ops::RangeInclusive<usize> = 8..=1 << (32 - SQUARE_BITS);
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
pub struct Probe {
    centre: IVec2,
    radius: f32,
}

impl Tray {
    const EMPTY: Self =
        Self { x: [0; LANES], y: [0; LANES], radii: [f32::NAN; LANES], keys: [0; LANES] };

    /// One bit for each lane that overlaps `probe`.
    #[inline(always)]
    fn hits(&self, probe: Probe) -> u32 {
        let offsets = |lanes: [i32; LANES], from: i32| {
            Vec4::from_array(lanes.map(|lane| lane.wrapping_sub(from) as f32))
        };
        let (x, y) = (offsets(self.x, probe.centre.x), offsets(self.y, probe.centre.y));
        let reach = Vec4::from_array(self.radii) + probe.radius;
        (x * x + y * y).cmple(reach * reach).bitmask()
    }

    fn free_lanes(&self) -> u32 {
        Vec4::from_array(self.radii).is_nan_mask().bitmask()
    }
}

pub struct Level {
    pub largest_radius: f64,
    units_per_length: f64,
    /// A search for a circle up to this many units in radius reads only 2×2 squares.
    block_radius: f32,
    buckets: usize,
    /// Buckets between one row of squares and the next. The golden ratio keeps rows apart.
    row_stride: usize,
    /// The first tray of each bucket, and then the trays that full buckets have spilt into.
    trays: Vec<Tray>,
    /// For each tray, the one it spills into, or zero.
    spills: Vec<u32>,
    /// Circles filed since it was last cleared, less those removed.
    pub count: usize,
    /// The count at which it needs more buckets.
    pub capacity: usize,
}

impl Level {
    /// An empty level laid out for `circles`, and for others up to `largest_radius`. Its squares
    /// are as wide as they can be while most hold one circle or none.
    pub fn fitted(largest_radius: f64, circles: &[Circle]) -> Self {
        let tightest = 4.02 * largest_radius;
        let is_roomy = |side: &f64| {
            let squares = circles.iter().map(|circle| (circle.centre / *side).floor().as_i64vec2());
            2 * squares.unique().count() > circles.len()
        };
        let wider = std::iter::successors(Some(2.0 * tightest), |side| Some(2.0 * side));
        let side = wider.take(DOUBLINGS).take_while(is_roomy).last().unwrap_or(tightest);
        let units_per_length = f64::from(SQUARE) / side;
        let wanted = (circles.len() * 5 / 8 + 1).next_power_of_two().max(*BUCKETS.start());
        let buckets = wanted.min(*BUCKETS.end());
        Self {
            largest_radius,
            units_per_length,
            block_radius: (SQUARE / 2 - 2) as f32 - (largest_radius * units_per_length) as f32,
            buckets,
            row_stride: (buckets as f64 / std::f64::consts::GOLDEN_RATIO) as usize,
            trays: vec![Tray::EMPTY; buckets],
            spills: vec![0; buckets],
            count: 0,
            capacity: wanted * 8 / 5 + 1,
        }
    }

    /// Files each of `keys`, in a level that has room, and lists the pairs of them that overlap.
    #[inline(never)]
    pub fn join_all(
        &mut self,
        keys: &[u32],
        probes: &[Probe],
        places: &mut [u32],
        pairs: &mut Vec<[u32; 2]>,
    ) {
        for (&key, &probe) in keys.iter().zip(probes) {
            self.search(probe, |other| pairs.push([key, other]));
            places[key as usize] = self.insert(key, probe);
        }
    }

    /// Empties it, keeping its layout.
    pub fn clear(&mut self) {
        if self.count > 0 || self.trays.len() > self.buckets {
            self.trays.truncate(self.buckets);
            self.trays.iter_mut().for_each(|tray| tray.radii = Tray::EMPTY.radii);
            self.spills.truncate(self.buckets);
            self.spills.fill(0);
            self.count = 0;
        }
    }

    /// The key of every circle.
    pub fn keys(&self) -> impl Iterator<Item = u32> {
        let lanes = self.trays.iter().flat_map(|tray| tray.keys.into_iter().zip(tray.radii));
        lanes.filter(|(_, radius)| !radius.is_nan()).map(|(key, _)| key)
    }

    #[inline(always)]
    pub fn probe(&self, circle: Circle) -> Probe {
        let centre: DVec2 = circle.centre * self.units_per_length + TO_WHOLE;
        Probe {
            centre: IVec2::new(centre.x.to_bits() as i32, centre.y.to_bits() as i32),
            radius: (circle.radius * self.units_per_length) as f32 * (1.0 + 1e-6) + ROUNDING,
        }
    }

    /// Returns the place by which it can be removed.
    #[inline(always)]
    pub fn insert(&mut self, key: u32, probe: Probe) -> u32 {
        let mut index = self.bucket(probe.centre) & (self.buckets - 1);
        if self.trays[index].free_lanes() == 0 {
            index = self.spill(index);
        }
        let tray = &mut self.trays[index];
        let lane = tray.free_lanes().trailing_zeros() as usize % LANES;
        (tray.x[lane], tray.y[lane]) = probe.centre.into();
        (tray.radii[lane], tray.keys[lane]) = (probe.radius, key);
        self.count += 1;
        (index * LANES + lane) as u32
    }

    /// The first tray with a free lane in the chain from `index`.
    #[inline(never)]
    fn spill(&mut self, mut index: usize) -> usize {
        while self.trays[index].free_lanes() == 0 {
            if self.spills[index] == 0 {
                self.spills[index] = self.trays.len() as u32;
                self.trays.push(Tray::EMPTY);
                self.spills.push(0);
            }
            index = self.spills[index] as usize;
        }
        index
    }

    #[inline(always)]
    pub fn remove(&mut self, place: u32) {
        self.trays[place as usize / LANES].radii[place as usize % LANES] = f32::NAN;
        self.count -= 1;
    }

    /// The usual search gathers the hits of 2×2 squares into one mask before it branches.
    #[inline(always)]
    pub fn search(&self, probe: Probe, mut found: impl FnMut(u32)) {
        if probe.radius > self.block_radius {
            return self.search_wide(probe, &mut found);
        }
        let (trays, spills) = (&self.trays[..self.buckets], &self.spills[..self.buckets]);
        let Some(mask) = self.buckets.checked_sub(1) else { return };
        let corner = self.bucket(probe.centre.wrapping_sub(IVec2::splat(SQUARE / 2)));
        let bucket =
            |place: usize| corner.wrapping_add(place % 2 + place / 2 * self.row_stride) & mask;
        let (mut hits, mut spilt) = (0, 0);
        for place in 0..4 {
            hits |= trays[bucket(place)].hits(probe) << (LANES * place);
            spilt |= spills[bucket(place)];
        }
        while hits != 0 {
            let bit = hits.trailing_zeros() as usize;
            found(trays[bucket(bit / LANES)].keys[bit % LANES]);
            hits &= hits - 1;
        }
        if spilt != 0 {
            for spill in (0..4).map(|place| spills[bucket(place)]).filter(|&spill| spill != 0) {
                self.search_chain(spill as usize, probe, |tray, lane| found(tray.keys[lane]));
            }
        }
    }

    #[inline(never)]
    fn search_wide(&self, probe: Probe, found: &mut dyn FnMut(u32)) {
        let reach = probe.radius - self.block_radius + (SQUARE / 2) as f32;
        // Differences wrap beyond this, so the circle is taken to cover everything.
        if reach >= (1 << 30) as f32 {
            return self.keys().for_each(found);
        }
        let reach = reach as i32 + 1;
        let corner = probe.centre.wrapping_sub(IVec2::splat(reach));
        let squares = |from: i32| {
            ((i64::from(from & (SQUARE - 1)) + 2 * i64::from(reach)) >> SQUARE_BITS) as i32 + 1
        };
        let (columns, rows) = (squares(corner.x), squares(corner.y));
        if columns.saturating_mul(rows) as usize >= self.buckets {
            for bucket in 0..self.buckets {
                self.search_chain(bucket, probe, |tray, lane| found(tray.keys[lane]));
            }
            return;
        }
        for (row, column) in itertools::iproduct!(0..rows, 0..columns) {
            let point = corner.wrapping_add(IVec2::new(column, row) * SQUARE);
            self.search_chain(self.bucket(point) & (self.buckets - 1), probe, |tray, lane| {
                // Two of so many squares may share a bucket.
                if (IVec2::new(tray.x[lane], tray.y[lane]) ^ point) >> SQUARE_BITS == IVec2::ZERO {
                    found(tray.keys[lane]);
                }
            });
        }
    }

    #[inline(always)]
    fn search_chain(&self, mut index: usize, probe: Probe, mut found: impl FnMut(&Tray, usize)) {
        loop {
            let mut hits = self.trays[index].hits(probe);
            while hits != 0 {
                found(&self.trays[index], hits.trailing_zeros() as usize % LANES);
                hits &= hits - 1;
            }
            index = self.spills[index] as usize;
            if index == 0 {
                return;
            }
        }
    }

    /// The bucket of the square that holds `point`, before it is cut down to the number there are.
    #[inline(always)]
    fn bucket(&self, point: IVec2) -> usize {
        let square = point >> SQUARE_BITS;
        (square.x as usize).wrapping_add((square.y as usize).wrapping_mul(self.row_stride))
    }
}
