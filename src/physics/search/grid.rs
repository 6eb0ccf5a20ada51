//! A spatial hash for circles of any mix of sizes.

use std::ops::RangeInclusive;

use super::{
    Circle,
    level::{Level, Probe},
};

/// A tier takes circles within these factors of its first one's radius.
const SIZES: [f64; 2] = [0.4, 1.5];
/// A level is laid out for circles this much larger than its largest.
const HEADROOM: f64 = 1.04;
/// A grid that is filled again and again is fitted to its circles once in this many times.
const REFIT: u32 = 128;
/// Marks a key that is not in use.
const FREE: u8 = u8::MAX;

/// Finds the circles near a given one, in time that depends on neither the size of the arena nor
/// how the circles are spread in it. Keys should be small, since they index lists.
///
/// It finds every circle that overlaps, once each and in no set order, and perhaps some that nearly do.
#[derive(Default)]
pub struct Grid {
    tiers: Vec<Tier>,
    /// For each key: its circle, its tier, and its place in that tier's level.
    circles: Vec<Circle>,
    homes: Vec<u8>,
    places: Vec<u32>,
    refills: u32,
    probes: Vec<Probe>,
}

/// The circles of about one size.
struct Tier {
    sizes: RangeInclusive<f64>,
    level: Level,
    /// The keys that it got in the last refill.
    keys: Vec<u32>,
}

impl Grid {
    /// The circle last filed under `key`.
    pub fn circle(&self, key: u32) -> Circle {
        self.circles[key as usize]
    }

    /// Files `circle` under a free key.
    #[inline]
    pub fn insert(&mut self, key: u32, circle: Circle) {
        let home = self.enrol(key, circle);
        let level = &self.tiers[home].level;
        if circle.radius > level.largest_radius || level.count >= level.capacity {
            return self.lay_out_with(home, key);
        }
        let level = &mut self.tiers[home].level;
        self.places[key as usize] = level.insert(key, level.probe(circle));
    }

    #[cold]
    fn lay_out_with(&mut self, home: usize, newcomer: u32) {
        let level = &mut self.tiers[home].level;
        let keys = Vec::from_iter(level.keys().chain([newcomer]));
        *level = fitted(&keys, &self.circles, level.largest_radius);
        for key in keys {
            self.places[key as usize] = level.insert(key, level.probe(self.circles[key as usize]));
        }
    }

    /// Takes out the circle under `key`, if there is one.
    #[inline]
    pub fn remove(&mut self, key: u32) {
        let home =
            self.homes.get_mut(key as usize).map_or(FREE, |home| std::mem::replace(home, FREE));
        if let Some(tier) = self.tiers.get_mut(usize::from(home)) {
            tier.level.remove(self.places[key as usize]);
        }
    }

    /// Appends the keys of the circles that overlap `circle`.
    #[inline]
    pub fn overlapping(&self, circle: Circle, found: &mut Vec<u32>) {
        for Tier { level, .. } in &self.tiers {
            if level.count > 0 {
                level.search(level.probe(circle), |key| found.push(key));
            }
        }
    }

    /// Replaces all circles.
    pub fn refill(&mut self, circles: impl Iterator<Item = (u32, Circle)>) {
        self.sort_into_tiers(circles);
        for Tier { level, keys, .. } in &mut self.tiers {
            for &key in &*keys {
                self.places[key as usize] =
                    level.insert(key, level.probe(self.circles[key as usize]));
            }
        }
    }

    /// Empties every level, and readies it for those of `circles` that it is to hold.
    #[inline]
    fn sort_into_tiers(&mut self, circles: impl Iterator<Item = (u32, Circle)>) {
        self.refills += 1;
        let refit = self.refills.is_multiple_of(REFIT);
        self.tiers.retain(|tier| !(refit && tier.keys.is_empty()));
        self.tiers.iter_mut().for_each(|tier| tier.keys.clear());
        self.homes.fill(FREE);
        circles.for_each(|(key, circle)| {
            let home = self.enrol(key, circle);
            self.tiers[home].keys.push(key);
        });

        for Tier { level, keys, .. } in &mut self.tiers {
            let circles = || keys.iter().map(|&key| self.circles[key as usize]);
            let outgrown =
                circles().fold(false, |any, circle| any | (circle.radius > level.largest_radius));
            if !keys.is_empty() && (refit || outgrown || keys.len() > level.capacity) {
                *level =
                    fitted(keys, &self.circles, if refit { 0.0 } else { level.largest_radius });
            }
            level.clear();
        }
    }

    /// Replaces all circles, and appends the pairs of them that overlap.
    ///
    /// It works in several short passes, whose turns the processor can overlap.
    #[inline]
    pub fn refill_and_pair(
        &mut self,
        circles: impl Iterator<Item = (u32, Circle)>,
        pairs: &mut Vec<[u32; 2]>,
    ) {
        self.sort_into_tiers(circles);
        for Tier { level, keys, .. } in &mut self.tiers {
            self.probes.clear();
            self.probes.extend(keys.iter().map(|&key| level.probe(self.circles[key as usize])));
            level.join_all(keys, &self.probes, &mut self.places, pairs);
        }
        // Small circles look for large ones, which is the quicker way round.
        for (a, b) in itertools::Itertools::tuple_combinations(self.tiers.iter()) {
            let (small, large) = if a.sizes.end() < b.sizes.end() { (a, b) } else { (b, a) };
            for &key in small.keys.iter().filter(|_| large.level.count > 0) {
                let probe = large.level.probe(self.circles[key as usize]);
                large.level.search(probe, |other| pairs.push([key, other]));
            }
        }
    }

    /// Notes a key's circle and tier, and returns the tier.
    #[inline(always)]
    fn enrol(&mut self, key: u32, circle: Circle) -> usize {
        let home = self.tiers.iter().position(|tier| tier.sizes.contains(&circle.radius));
        let home = home.unwrap_or_else(|| self.add_tier(circle.radius));
        if key as usize >= self.circles.len() {
            self.grow_to(key as usize + 1);
        }
        (self.circles[key as usize], self.homes[key as usize]) = (circle, home as u8);
        home
    }

    #[cold]
    fn add_tier(&mut self, radius: f64) -> usize {
        let sizes = radius * SIZES[0]..=radius * SIZES[1];
        self.tiers.push(Tier { sizes, level: Level::fitted(radius, &[]), keys: Vec::new() });
        self.tiers.len() - 1
    }

    #[cold]
    fn grow_to(&mut self, count: usize) {
        self.circles.resize(count, Circle::default());
        self.homes.resize(count, FREE);
        self.places.resize(count, 0);
    }
}

/// An empty level for the circles of `keys`, and for any others up to `radius`.
fn fitted(keys: &[u32], circles: &[Circle], radius: f64) -> Level {
    let circles = Vec::from_iter(keys.iter().map(|&key| circles[key as usize]));
    let largest = circles.iter().map(|circle| circle.radius).fold(0.0, f64::max);
    Level::fitted(if largest > radius { largest * HEADROOM } else { radius }, &circles)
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
                    + scale
                        * DVec2::new(rng.random_range(-90.0..90.0), rng.random_range(-9.0..9.0)),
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
