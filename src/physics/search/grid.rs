//! A spatial hash for circles of any mix of sizes.

use super::{Circle, level::Level};

/// A level takes circles within these factors of its first one's radius.
const SIZES: std::ops::RangeInclusive<f64> = 0.4..=1.4;
/// When a level must be laid out again for a larger circle, it makes this much room.
const HEADROOM: f64 = 1.12;

/// Finds the circles near a given one, in time that depends on neither the size of the arena nor
/// how the circles are spread in it. Keys should be small, since they index a list.
#[derive(Default)]
pub struct Grid {
    /// Each with the radius of its first circle.
    levels: Vec<(f64, Level)>,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    /// A radius of zero marks a key that is not in use.
    circle: Circle,
    level: u32,
    place: u32,
}

impl Grid {
    /// The circle under `key`, or one of no size.
    #[inline]
    pub fn circle(&self, key: u32) -> Circle {
        self.entries.get(key as usize).map_or_else(Circle::default, |entry| entry.circle)
    }

    /// Files `circle` under a key that is not in use.
    #[inline]
    pub fn insert(&mut self, key: u32, circle: Circle) {
        let takes = |&(first, _): &(f64, Level)| {
            (first * SIZES.start()..=first * SIZES.end()).contains(&circle.radius)
        };
        let index = self.levels.iter().position(takes).unwrap_or_else(|| {
            self.levels.push((circle.radius, Level::fitted(circle.radius, &[circle])));
            self.levels.len() - 1
        });
        let level = &self.levels[index].1;
        if circle.radius > level.largest_radius() {
            self.lay_out(index, circle.radius * HEADROOM);
        } else if level.is_cramped() {
            self.lay_out(index, level.largest_radius());
        }
        if key as usize >= self.entries.len() {
            self.entries.resize(key as usize + 1, Entry::default());
        }
        let place = self.levels[index].1.insert(key, circle);
        self.entries[key as usize] = Entry { circle, level: index as u32, place };
    }

    #[cold]
    fn lay_out(&mut self, index: usize, largest_radius: f64) {
        let level = &mut self.levels[index].1;
        let keys: Vec<_> = level.keys().map(|key| key as usize).collect();
        let circles: Vec<_> = keys.iter().map(|&key| self.entries[key].circle).collect();
        *level = Level::fitted(largest_radius, &circles);
        for (key, circle) in keys.into_iter().zip(circles) {
            self.entries[key].place = level.insert(key as u32, circle);
        }
    }

    /// Takes out the circle under `key`, if there is one.
    #[inline]
    pub fn remove(&mut self, key: u32) {
        let Entry { circle, level, place } =
            self.entries.get_mut(key as usize).map(std::mem::take).unwrap_or_default();
        if circle.radius > 0.0 {
            self.levels[level as usize].1.remove(place);
        }
    }

    /// Appends the key of every circle that overlaps `circle`, and perhaps of some that nearly do:
    /// once each, in no set order.
    #[inline]
    pub fn overlapping(&self, circle: Circle, found: &mut Vec<u32>) {
        self.levels.iter().for_each(|(_, level)| level.overlapping(circle, found));
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::DVec2;
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;

    #[test]
    fn a_search_finds_what_checking_every_circle_finds_and_little_else() {
        let mut rng = Pcg32::seed_from_u64(2);
        for (middle, scale) in [(0.0, 1.0), (4.9e5, 0.1), (-3e4, 100.0)] {
            let mut circle = || Circle {
                centre: middle
                    + scale * DVec2::new(rng.random_range(-90.0..90.0), rng.random_range(-9.0..9.0)),
                radius: scale * 10f64.powf(rng.random_range(-2.0..1.0)),
            };
            let circles: Vec<_> = (0..1500).map(|_| circle()).collect();
            let mut grid = Grid::default();
            (0..).zip(&circles).for_each(|(key, &circle)| grid.insert(key, circle));
            (0..500).for_each(|key| grid.remove(key));

            for &circle in &circles {
                let mut found = Vec::new();
                grid.overlapping(circle, &mut found);
                found.sort_unstable();
                let gap = |key: &u32| circles[*key as usize].gap(circle);
                assert!(found.iter().all(|key| gap(key) < 0.5 * scale));
                found.retain(|key| gap(key) <= 0.0);
                assert_eq!(found, Vec::from_iter((500..1500).filter(|key| gap(key) <= 0.0)));
            }
        }
    }
}
