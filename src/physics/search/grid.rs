//! A spatial hash for circles of any mix of sizes.

use fearless_simd::{Simd, dispatch};

use super::{Circle, layout::Layout, level::Level, make_room};

/// A grid is laid out afresh once its insertions have taken some times as much work as that does. The
/// factor starts at this, since the first circles may not be typical, and is multiplied by it each time...
const PATIENCE: usize = 4;
/// ...up to this, at which it costs next to nothing.
const MOST_PATIENCE: usize = 1024;
/// A full tray in the way counts as this many insertions, so that a layout gone bad is soon replaced.
const DETOUR: usize = 64;
/// Filing a circle afresh is about as much work as reading this many trays.
const REFILING: usize = 24;
/// A grid with fewer circles than this is treated as having this many.
const FEW: usize = 8;

/// Finds the circles near a given one, in time that does not depend on the size of the arena. Only a
/// circle far larger than many others is slow. Keys index a list, and must be under four million.
///
/// It finds every circle that overlaps, once each and in no set order, and perhaps a few others.
pub struct Grid {
    /// The finest first.
    levels: Vec<Level>,
    /// By key.
    entries: Vec<Entry>,
    count: usize,
    fit: Fit,
    /// The widest vector instructions that this processor has.
    simd: fearless_simd::Level,
}

/// When it was last laid out: how many circles it had, and the work of filing them.
#[derive(Clone, Copy)]
struct Fit {
    count: usize,
    work: usize,
    /// The work of the insertions since.
    since: usize,
    patience: usize,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    circle: Circle,
    /// Its level, if it is filed, and its place there.
    level: Option<u8>,
    place: u32,
}

/// The pairs of keys that [`Grid::join`] found.
#[derive(Default)]
pub struct Overlaps {
    newcomers: Vec<u32>,
    found: Vec<u32>,
}

impl Overlaps {
    /// Each newcomer, with each circle that it overlaps.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = [u32; 2]> {
        self.newcomers.iter().zip(&self.found).map(|(&key, &other)| [key, other])
    }
}

impl Default for Grid {
    fn default() -> Self {
        let fit = Fit { count: FEW, work: FEW, since: 0, patience: PATIENCE };
        let simd = fearless_simd::Level::new();
        Self { levels: Vec::new(), entries: Vec::new(), count: 0, fit, simd }
    }
}

impl Grid {
    /// The circle last filed under `key`.
    #[inline]
    pub fn circle(&self, key: u32) -> Circle {
        self.entries[key as usize].circle
    }

    /// The radius to which a circle of `radius` could swell and still have only a few neighbours.
    #[inline]
    pub fn roomy_radius(&self, radius: f64) -> f64 {
        let mut layouts = self.levels.iter().map(|level| &level.layout);
        layouts
            .find(|layout| radius <= layout.largest_radius)
            .map_or(0.0, |layout| layout.roomy_radius)
    }

    /// Whether searches for circles of these radii would be more work than filing every circle
    /// afresh. A large circle is slow to find small ones, so those had better come after it.
    pub fn is_slow_to_search(&self, radii: impl Iterator<Item = f64>) -> bool {
        let work =
            |radius| self.levels.iter().map(|level| level.search_work(radius)).sum::<usize>();
        self.levels.len() > 1 && radii.map(work).sum::<usize>() > REFILING * self.entries.len()
    }

    /// Files `circle` under `key`, in place of any that was there.
    #[inline]
    pub fn insert(&mut self, key: u32, circle: Circle) {
        self.remove(key);
        self.insert_free(key, circle);
    }

    #[inline(always)]
    fn insert_free(&mut self, key: u32, circle: Circle) {
        self.fit.since += self.file(key, circle);
        // Short of this it waits for `tidy`, since circles that are out for the moment would be missed.
        if self.count > 2 * self.fit.count || self.fit.since > 2 * MOST_PATIENCE * self.fit.work {
            self.refit(PATIENCE);
        }
    }

    /// Takes out the circle under `key`, if there is one.
    #[inline]
    pub fn remove(&mut self, key: u32) {
        if let Some(entry) = self.entries.get_mut(key as usize)
            && let Some(level) = entry.level.take()
        {
            self.levels[usize::from(level)].remove(entry.place);
            self.count -= 1;
        }
    }

    /// Replaces all circles.
    pub fn refill(&mut self, circles: impl Iterator<Item = (u32, Circle)>) {
        self.levels.iter_mut().for_each(Level::clear);
        self.entries.clear();
        self.count = 0;
        circles.for_each(|(key, circle)| self.insert(key, circle));
        self.tidy();
    }

    /// Fits the grid to its circles, if that is worth while. Call it after inserting many.
    pub fn tidy(&mut self) {
        let Fit { count, work, since, patience } = self.fit;
        if self.count > count + count / 8 || 8 * self.count.max(FEW) < count {
            self.refit(PATIENCE);
        } else if since > patience * work {
            self.refit((patience * PATIENCE).min(MOST_PATIENCE));
        }
    }

    /// Appends the keys of the circles that overlap `circle`.
    pub fn overlapping(&self, circle: Circle, found: &mut Vec<u32>) {
        dispatch!(self.simd, simd => self.search(simd, circle, found));
    }

    /// Files `circles` under free keys, and lists each overlap that they bring, once.
    pub fn join(&mut self, circles: &[(u32, Circle)], overlaps: &mut Overlaps) {
        let Overlaps { newcomers, found } = overlaps;
        newcomers.clear();
        found.clear();
        // Circles often come in touching twos. A search of the tray just written to would have to wait.
        let (evens, odds) = (circles.iter().step_by(2), circles.iter().skip(1).step_by(2));
        dispatch!(self.simd, simd => for &(key, circle) in evens.chain(odds) {
            self.search(simd, circle, found);
            // A fixed number and then a cut is quicker than a loop whose length cannot be guessed.
            newcomers.extend_from_slice(&[key; 16]);
            newcomers.resize(found.len(), key);
            self.insert_free(key, circle);
        });
    }

    #[inline(always)]
    fn search<S: Simd>(&self, simd: S, circle: Circle, found: &mut Vec<u32>) {
        for level in &self.levels {
            let start = found.len();
            if level.count > 0 && !level.search(simd, circle, found) {
                self.drop_misses(circle, found, start);
            }
        }
    }

    #[inline(never)]
    fn drop_misses(&self, circle: Circle, found: &mut Vec<u32>, start: usize) {
        let misses = |key: &mut u32| {
            let other = self.circle(*key);
            other.centre.distance_squared(circle.centre)
                > (1.0 + 1e-6) * (other.radius + circle.radius).powi(2)
        };
        found.extract_if(start.., misses).for_each(drop);
    }

    /// Returns the work that it took, or enough to force a new layout if it needs a finer level.
    #[inline(always)]
    fn file(&mut self, key: u32, circle: Circle) -> usize {
        let fits = |level: &Level| circle.radius <= level.layout.largest_radius;
        let index = self.levels.iter().position(fits).unwrap_or_else(|| self.add_level(circle));
        if key as usize >= self.entries.len() {
            make_room(&mut self.entries, key as usize + 1);
            self.entries.resize(key as usize + 1, Entry::default());
        }
        let level = &mut self.levels[index];
        let place = level.insert(key, circle);
        self.entries[key as usize] = Entry { circle, level: Some(index as u8), place };
        self.count += 1;
        if level.is_too_coarse_for(circle.radius) {
            return 2 * MOST_PATIENCE * self.fit.work + 1;
        }
        1 + DETOUR * std::mem::take(&mut level.detours)
    }

    #[cold]
    fn add_level(&mut self, circle: Circle) -> usize {
        self.levels.push(Level::new(Layout::above(circle.radius)));
        self.levels.len() - 1
    }

    #[cold]
    fn refit(&mut self, patience: usize) {
        let filed = (0..).zip(&self.entries).filter(|(_, entry)| entry.level.is_some());
        let (keys, circles): (Vec<u32>, _) = filed.map(|(key, entry)| (key, entry.circle)).unzip();
        self.levels = Layout::fit(circles).into_iter().map(Level::new).collect();
        self.count = 0;
        let work: usize = keys.iter().map(|&key| self.file(key, self.circle(key))).sum();
        self.fit = Fit { count: self.count.max(FEW), work: work.max(FEW), since: 0, patience };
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
        let processors = [fearless_simd::Level::new(), fearless_simd::Level::baseline()];
        let places = [(0.0, 1.0), (4.9e5, 0.1), (-3e4, 100.0)];
        for (simd, (middle, scale), width) in
            itertools::iproduct!(processors, places, [2.0, 90.0, 4e3])
        {
            let mut circle = || Circle {
                centre: middle
                    + scale
                        * DVec2::new(rng.random_range(-width..width), rng.random_range(-9.0..9.0)),
                radius: scale * 10f64.powf(rng.random_range(-2.0..1.0)),
            };
            let circles: Vec<_> = (0..1000).map(|_| circle()).collect();
            let mut grid = Grid { simd, ..Grid::default() };
            (0..).zip(circles.iter().rev()).for_each(|(key, &circle)| grid.insert(key, circle));
            (0..).zip(&circles).for_each(|(key, &circle)| grid.insert(key, circle));
            (0..300).for_each(|key| grid.remove(key));

            let mut misses = 0;
            for &circle in &circles {
                let mut found = Vec::new();
                grid.overlapping(circle, &mut found);
                found.sort_unstable();
                let gap = |key: &u32| circles[*key as usize].gap(circle);
                misses +=
                    found.iter().filter(|key| gap(key) > circles[**key as usize].radius).count();
                found.retain(|key| gap(key) <= 0.0);
                assert_eq!(found, Vec::from_iter((300..1000).filter(|key| gap(key) <= 0.0)));
            }
            assert!(misses < circles.len() / 2, "{misses} at {middle}, {width} wide");
        }
    }

    #[test]
    fn circles_that_join_report_each_overlap_once() {
        let row = |key| (key, Circle { centre: DVec2::X * f64::from(key), radius: 0.6 });
        let (mut grid, mut overlaps) = (Grid::default(), Overlaps::default());
        grid.join(&Vec::from_iter((0..100).map(row)), &mut overlaps);
        let mut pairs = Vec::from_iter(overlaps.iter().map(|[a, b]| [a.min(b), a.max(b)]));
        pairs.sort_unstable();
        assert_eq!(pairs, Vec::from_iter((0..99).map(|key| [key, key + 1])));
    }
}
