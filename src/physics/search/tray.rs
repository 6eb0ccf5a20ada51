//! Sixteen circles, packed so that a few vector instructions test them all.
//!
//! Lengths are whole numbers of small units, and centres keep only their lowest 16 bits. So they
//! are as fine far from the origin as near it, at the price of a rare false hit from far away.

use bevy::math::IVec2;
use fearless_simd::{Bytes, Simd, SimdBase, SimdFloat, SimdInt, SimdMask};

pub const LANES: usize = 16;

/// Keys are below two to this power. The nine bits above them hold a radius.
const KEY_BITS: u32 = 22;
const KEY_MASK: i32 = (1 << KEY_BITS) - 1;
/// The tag of a lane that holds nothing.
const FREE: i32 = -1;
/// What an offset may lose, in units: up to 1 each way by rounding, and 1 in x by the packing.
const ROUNDING: f32 = 2.3;
/// A unit, as it stands in the upper half of a lane.
const UNIT: f32 = 65536.0;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Tray {
    /// x in the upper half, and y in the lower.
    centres: [i32; LANES],
    /// The radius above the key.
    tags: [i32; LANES],
}

/// What to look for in a tray.
#[derive(Clone, Copy)]
pub struct Probe {
    pub centre: IVec2,
    pub radius: f32,
}

/// Picks the circles whose centres agree with `with` in the bits of `mask`.
#[derive(Clone, Copy)]
pub struct Sieve {
    pub with: IVec2,
    pub mask: i32,
}

impl Sieve {
    pub const OPEN: Self = Self { with: IVec2::ZERO, mask: 0 };
}

#[inline(always)]
fn pack(point: IVec2) -> i32 {
    (point.x << 16) | (point.y & 0xffff)
}

impl Tray {
    pub const EMPTY: Self = Self { centres: [0; LANES], tags: [FREE; LANES] };

    /// `radius` is under 512.
    #[inline(always)]
    pub fn put(&mut self, lane: usize, key: u32, centre: IVec2, radius: i32) {
        assert!(key < 1 << KEY_BITS, "a grid's keys must be small");
        (self.centres[lane], self.tags[lane]) = (pack(centre), (radius << KEY_BITS) | key as i32);
    }

    #[inline(always)]
    pub fn free(&mut self, lane: usize) {
        self.tags[lane] = FREE;
    }

    /// Writes the keys of the circles that overlap `probe` to the front of `found`, which has room
    /// for a whole tray, and returns how many they are. It does not branch on what it finds.
    #[inline(always)]
    pub fn search<S: Simd>(&self, simd: S, probe: Probe, sieve: Sieve, found: &mut [u32]) -> usize {
        let width = S::i32s::LEN;
        let mut count = 0;
        for (centres, tags) in self.centres.chunks_exact(width).zip(self.tags.chunks_exact(width)) {
            let centres = S::i32s::from_slice(simd, centres);
            let tags = S::i32s::from_slice(simd, tags);
            let (offsets, keys) = (centres - pack(probe.centre), tags & KEY_MASK);
            let (x, y) = (offsets.to_float::<S::f32s>(), (offsets << 16).to_float::<S::f32s>());
            let reach = tags.to_float::<S::f32s>() * (UNIT / (1 << KEY_BITS) as f32)
                + (probe.radius + ROUNDING) * UNIT;
            let sieved = (centres ^ pack(sieve.with)) & pack(IVec2::splat(sieve.mask));
            let hits =
                x.mul_add(x, y * y).simd_le(reach * reach) & tags.simd_gt(FREE) & sieved.simd_eq(0);
            keys.compress(hits).bitcast::<S::u32s>().store_slice(&mut found[count..count + width]);
            count += hits.to_bitmask().count_ones() as usize;
        }
        count
    }
}
