//! A spatial hash for circles of any mix of sizes.

use bevy::math::{DVec2, I64Vec2};

use super::Circle;

/// A level takes circles from this many times smaller than its first one...
const SMALLEST: f64 = 1.0 / 2.5;
/// ...to this many times larger.
const LARGEST: f64 = 1.7;
/// The side of a square in radii. At 4, a search for an equal circle reads 2×2 squares.
const SQUARE: f64 = 4.0;
/// Enough that no two squares of a 3×3 block share a bucket.
const FEWEST_BUCKETS: usize = 64;
const ENTRIES_PER_BUCKET: usize = 3;

/// Finds the circles that overlap a given one, in time that depends on neither the size of the
/// arena nor how the circles are spread in it.
#[derive(Default)]
pub struct Grid {
    levels: Vec<Level>,
}

/// The circles of about one size, each filed under the square that holds its centre.
struct Level {
    typical_radius: f64,
    largest_radius: f64,
    squares_per_length: f64,
    /// Buckets between one row of squares and the next. The golden ratio keeps rows apart.
    row_stride: i64,
    count: usize,
    buckets: Vec<Vec<Entry>>,
}

#[derive(Clone, Copy)]
struct Entry {
    centre: DVec2,
    radius: f32,
    key: u32,
}

impl Grid {
    /// Files `circle` under `key`.
    pub fn insert(&mut self, key: u32, circle: Circle) {
        let index = self.level_for(circle.radius).unwrap_or_else(|| {
            self.levels.push(Level::new(circle.radius));
            self.levels.len() - 1
        });
        let level = &mut self.levels[index];
        if level.count >= level.buckets.len() * ENTRIES_PER_BUCKET {
            level.resize(level.buckets.len() * 2);
        }
        let radius = (circle.radius as f32).next_up();
        level.largest_radius = level.largest_radius.max(radius.into());
        level.count += 1;
        level.bucket_mut(circle.centre).push(Entry { centre: circle.centre, radius, key });
    }

    /// Takes out what [`Self::insert`] filed with the same arguments.
    pub fn remove(&mut self, key: u32, circle: Circle) {
        let index = self.level_for(circle.radius).expect("inserting made a level");
        let level = &mut self.levels[index];
        let bucket = level.bucket_mut(circle.centre);
        let place = bucket.iter().position(|entry| entry.key == key);
        bucket.swap_remove(place.expect("the circle was inserted"));
        level.count -= 1;
    }

    /// Levels are only ever added at the end, so a radius keeps to its level.
    fn level_for(&self, radius: f64) -> Option<usize> {
        self.levels.iter().position(|level| {
            (level.typical_radius * SMALLEST..=level.typical_radius * LARGEST).contains(&radius)
        })
    }

    /// Appends the key of every circle that overlaps `circle`, once each, in no set order.
    pub fn overlapping(&self, circle: Circle, found: &mut Vec<u32>) {
        for level in self.levels.iter().filter(|level| level.count > 0) {
            let reach = circle.radius + level.largest_radius;
            let low = level.square(circle.centre - reach);
            let high = level.square(circle.centre + reach);
            let span = high - low + 1;
            if span.max_element() <= 3 {
                for y in low.y..high.y + 1 {
                    for x in low.x..high.x + 1 {
                        sift(&level.buckets[level.bucket(x, y)], circle, found);
                    }
                }
            } else if span.x.saturating_mul(span.y) >= level.buckets.len() as i64 {
                level.buckets.iter().for_each(|bucket| sift(bucket, circle, found));
            } else {
                let mut buckets: Vec<_> = (low.y..=high.y)
                    .flat_map(|y| (low.x..=high.x).map(move |x| level.bucket(x, y)))
                    .collect();
                buckets.sort_unstable();
                buckets.dedup();
                buckets.iter().for_each(|&bucket| sift(&level.buckets[bucket], circle, found));
            }
        }
    }
}

/// Writes every key and keeps only those that overlap: a branch here would be unpredictable.
#[inline]
fn sift(bucket: &[Entry], circle: Circle, found: &mut Vec<u32>) {
    let mut kept = found.len();
    found.extend(bucket.iter().map(|entry| entry.key));
    for entry in bucket {
        let reach = circle.radius + f64::from(entry.radius);
        found[kept] = entry.key;
        kept += usize::from(entry.centre.distance_squared(circle.centre) <= reach * reach);
    }
    found.truncate(kept);
}

impl Level {
    fn new(radius: f64) -> Self {
        let mut level = Self {
            typical_radius: radius,
            largest_radius: 0.0,
            squares_per_length: 1.0 / (SQUARE * radius),
            row_stride: 0,
            count: 0,
            buckets: Vec::new(),
        };
        level.resize(FEWEST_BUCKETS);
        level
    }

    fn resize(&mut self, buckets: usize) {
        self.row_stride = (buckets as f64 / std::f64::consts::GOLDEN_RATIO) as i64;
        let old = std::mem::replace(&mut self.buckets, vec![Vec::new(); buckets]);
        for entry in old.into_iter().flatten() {
            self.bucket_mut(entry.centre).push(entry);
        }
    }

    #[inline]
    fn square(&self, point: DVec2) -> I64Vec2 {
        // The offset makes every coordinate positive, so that the cast rounds down.
        (point * self.squares_per_length + 4e9).as_i64vec2()
    }

    #[inline]
    fn bucket(&self, x: i64, y: i64) -> usize {
        x.wrapping_add(y.wrapping_mul(self.row_stride)) as usize & (self.buckets.len() - 1)
    }

    fn bucket_mut(&mut self, point: DVec2) -> &mut Vec<Entry> {
        let square = self.square(point);
        let bucket = self.bucket(square.x, square.y);
        &mut self.buckets[bucket]
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;

    #[test]
    fn a_search_finds_what_checking_every_circle_finds() {
        let mut rng = Pcg32::seed_from_u64(2);
        let circles: Vec<_> = (0..1500)
            .map(|_| Circle {
                centre: DVec2::new(rng.random_range(-90.0..90.0), rng.random_range(-9.0..9.0)),
                radius: 10f64.powf(rng.random_range(-2.0..1.0)),
            })
            .collect();
        let mut grid = Grid::default();
        (0..).zip(&circles).for_each(|(key, &circle)| grid.insert(key, circle));
        (0..500).zip(&circles).for_each(|(key, &circle)| grid.remove(key, circle));

        for &circle in &circles {
            let mut found = Vec::new();
            grid.overlapping(circle, &mut found);
            found.sort_unstable();
            let expected: Vec<_> =
                (500..1500).filter(|&key| circles[key as usize].gap(circle) <= 0.0).collect();
            assert_eq!(found, expected);
        }
    }
}
