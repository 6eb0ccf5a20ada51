//! One level of the spatial hash: circles up to one size, filed by the square of their centre.

use bevy::math::{DVec2, IVec2};
use fearless_simd::Simd;

use super::{
    Circle,
    layout::Layout,
    tray::{LANES, Probe, Sieve, Tray},
};
use crate::physics::TO_WHOLE;

/// A square is two to this power of units wide.
const SQUARE_BITS: u32 = 10;
const SQUARE: i32 = 1 << SQUARE_BITS;
/// A tray can tell this many squares in a row apart.
const DISTINCT_SQUARES: i32 = 1 << (16 - SQUARE_BITS);
/// The largest radius, in units. What overlaps such a circle is filed within 2×2 squares.
const LARGEST: i32 = SQUARE / 4 - 2;

pub struct Level {
    pub layout: Layout,
    units_per_length: f64,
    /// The largest radius filed so far, in units.
    widest: i32,
    /// The first tray of each bucket, and then the trays that full buckets have spilt into.
    trays: Vec<Tray>,
    labels: Vec<Label>,
    /// The bucket of each tray that was spilt into.
    owners: Vec<usize>,
    /// How many circles it holds.
    pub count: usize,
    /// Full trays that were passed over on the way to a free lane.
    pub detours: usize,
}

#[derive(Clone, Copy, Default)]
struct Label {
    /// A bit for each lane in use.
    taken: u16,
    /// The tray that this one spills into, or zero.
    spill: u32,
    /// For a bucket's first tray, how many circles are in the trays after it.
    spilt: u32,
}

impl Level {
    pub fn new(layout: Layout) -> Self {
        Self {
            layout,
            units_per_length: f64::from(LARGEST) / layout.largest_radius,
            widest: 0,
            trays: vec![Tray::EMPTY; layout.buckets],
            labels: vec![Label::default(); layout.buckets],
            owners: Vec::new(),
            count: 0,
            detours: 0,
        }
    }

    /// Empties it, keeping its layout.
    pub fn clear(&mut self) {
        if self.count == 0 {
            return;
        }
        self.trays.truncate(self.layout.buckets);
        self.trays.fill(Tray::EMPTY);
        self.labels.truncate(self.layout.buckets);
        self.labels.fill(Label::default());
        self.owners.clear();
        self.count = 0;
    }

    /// Whether a circle is so small that its units could not tell it from its neighbours.
    #[inline]
    pub fn is_too_coarse_for(&self, radius: f64) -> bool {
        radius * self.units_per_length < 1.0
    }

    /// About how many trays a search for a circle of this radius reads.
    pub fn search_work(&self, radius: f64) -> usize {
        let squares = 2.0 + 2.0 * radius * self.units_per_length / f64::from(SQUARE);
        ((squares * squares) as usize).min(self.layout.buckets)
    }

    /// Returns the place by which it can be removed.
    #[inline(always)]
    pub fn insert(&mut self, key: u32, circle: Circle) -> u32 {
        let centre = self.in_units(circle.centre);
        let radius = (circle.radius * self.units_per_length + (TO_WHOLE + 1.0)).to_bits() as i32;
        let mut index = self.bucket(centre);
        if self.labels[index].taken == u16::MAX {
            index = self.spill(index);
        }
        let taken = &mut self.labels[index].taken;
        let lane = taken.trailing_ones() as usize % LANES;
        *taken |= 1 << lane;
        self.trays[index].put(lane, key, centre, radius);
        self.widest = self.widest.max(radius);
        self.count += 1;
        (index * LANES + lane) as u32
    }

    /// The first tray with a free lane in the bucket's chain.
    #[cold]
    fn spill(&mut self, bucket: usize) -> usize {
        let mut index = bucket;
        self.labels[bucket].spilt += 1;
        while self.labels[index].taken == u16::MAX {
            if self.labels[index].spill == 0 {
                self.labels[index].spill = self.trays.len() as u32;
                self.trays.push(Tray::EMPTY);
                self.labels.push(Label::default());
                self.owners.push(bucket);
            }
            index = self.labels[index].spill as usize;
            self.detours += 1;
        }
        index
    }

    #[inline(always)]
    pub fn remove(&mut self, place: u32) {
        let (index, lane) = (place as usize / LANES, place as usize % LANES);
        self.trays[index].free(lane);
        self.labels[index].taken &= !(1 << lane);
        self.count -= 1;
        if let Some(extra) = index.checked_sub(self.layout.buckets) {
            self.labels[self.owners[extra]].spilt -= 1;
        }
    }

    /// Appends the keys of the circles that overlap `circle`. Returns `false` if it is so wide that
    /// many others may have come with them.
    #[inline(always)]
    pub fn search<S: Simd>(&self, simd: S, circle: Circle, found: &mut Vec<u32>) -> bool {
        let radius = (circle.radius * self.units_per_length) as f32;
        let probe = Probe { centre: self.in_units(circle.centre), radius };
        if radius > (SQUARE / 2 - 1 - self.widest) as f32 {
            return simd.vectorize(
                #[inline(always)]
                || self.search_wide(simd, probe, found),
            );
        }
        let corner = self.bucket(probe.centre.wrapping_sub(IVec2::splat(SQUARE / 2)));
        let Layout { buckets, row_stride, .. } = self.layout;
        let (trays, labels) = (&self.trays[..buckets], &self.labels[..buckets]);
        let Some(mask) = buckets.checked_sub(1) else { return true };
        let block = [0, 1, row_stride, row_stride + 1].map(|step| (corner + step) & mask);
        let (start, mut count, mut spilt) = (found.len(), 0, 0);
        found.extend_from_slice(&[0; 4 * LANES]);
        let room = &mut found[start..][..4 * LANES];
        for bucket in block {
            count += trays[bucket].search(simd, probe, Sieve::OPEN, &mut room[count..]);
            spilt |= labels[bucket].spilt;
        }
        found.truncate(start + count);
        if spilt != 0 {
            for label in block.map(|bucket| labels[bucket]) {
                if label.spilt != 0 {
                    self.search_chain(simd, label.spill as usize, probe, Sieve::OPEN, found);
                }
            }
        }
        true
    }

    #[inline(always)]
    fn search_wide<S: Simd>(&self, simd: S, probe: Probe, found: &mut Vec<u32>) -> bool {
        let reach = (probe.radius as i32).min(DISTINCT_SQUARES * SQUARE) + self.widest + 2;
        let corner = probe.centre.wrapping_sub(IVec2::splat(reach));
        let squares = (((corner & (SQUARE - 1)) + 2 * reach) >> SQUARE_BITS) + IVec2::ONE;
        let distinct = squares.max_element() <= DISTINCT_SQUARES;
        if !distinct || squares.element_product() as usize >= self.layout.buckets {
            for bucket in 0..self.layout.buckets {
                self.search_chain(simd, bucket, probe, Sieve::OPEN, found);
            }
            return false;
        }
        for row in 0..squares.y {
            for column in 0..squares.x {
                // Two of so many squares may share a bucket.
                let with = corner.wrapping_add(IVec2::new(column, row) * SQUARE);
                let sieve = Sieve { with, mask: -SQUARE };
                self.search_chain(simd, self.bucket(with), probe, sieve, found);
            }
        }
        true
    }

    #[inline(always)]
    fn search_chain<S: Simd>(
        &self,
        simd: S,
        mut index: usize,
        probe: Probe,
        sieve: Sieve,
        found: &mut Vec<u32>,
    ) {
        loop {
            let start = found.len();
            found.extend_from_slice(&[0; LANES]);
            let count = self.trays[index].search(simd, probe, sieve, &mut found[start..]);
            found.truncate(start + count);
            index = self.labels[index].spill as usize;
            if index == 0 {
                return;
            }
        }
    }

    #[inline(always)]
    fn in_units(&self, point: DVec2) -> IVec2 {
        let point = point * self.units_per_length + TO_WHOLE;
        IVec2::new(point.x.to_bits() as i32, point.y.to_bits() as i32)
    }

    /// The bucket of the square that holds `point`.
    #[inline(always)]
    fn bucket(&self, point: IVec2) -> usize {
        let square = point >> SQUARE_BITS;
        let row = (square.y as usize).wrapping_mul(self.layout.row_stride);
        row.wrapping_add(square.x as usize) & (self.layout.buckets - 1)
    }
}
