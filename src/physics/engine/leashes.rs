//! Keeps every body on a leash.
//!
//! Bodies are handled many at a time, in short passes that do not branch on what they find. The
//! processor can then overlap many turns of each pass, and the waits for memory with them.

use std::{cmp::Reverse, mem::take};

use super::{Engine, Step, agenda::Kind, pairs::TIME_ROUNDING};
use crate::physics::{
    TICK,
    search::{Circle, Grid, LEAST_PLAY, Leash, Overlaps, Terms, make_room, sift, warm},
};

/// A leash is made to last this many times the mean time between hits. A longer one would be renewed
/// hardly less often, and have more neighbours.
const FREE_TIMES: f64 = 2.2;
/// The bounds on that, in seconds.
const LOOKAHEAD: [f64; 2] = [2.0 * TICK, 16.0 * TICK];
/// How far a body that steers or is held may stray from its path, in radii.
const PLAY: f64 = 0.05;
/// A body that would need more than this many leashes in a step may have larger ones than the crowd,
/// for as long as they have few neighbours.
const RENEWALS: f64 = 4.0;
/// The leashes' clock is set back to zero when it passes this many seconds.
const CLOCK_PERIOD: f64 = 2.0;
/// Leashes are renewed this many at a time, so that each pass finds them still in the cache.
const BATCH: usize = 128;
/// The time of review for a body that is looked at in every step.
const ALWAYS: f32 = f32::NEG_INFINITY;

#[derive(Default)]
pub(super) struct Leashes {
    /// The circle round each leash, by slot.
    pub grid: Grid,
    leashes: Vec<Leash>,
    /// For each slot, a time up to which it needs no look.
    reviews: Vec<f32>,
    /// The start of this tick.
    clock: f64,
    /// How long new leashes are made to last, and the renewals in mid-step that it is set from.
    lookahead: f64,
    renewals: usize,

    reviewed: Vec<u32>,
    loose: Vec<u32>,
    circles: Vec<(u32, Circle)>,
    /// The new leashes that run out in this step, or may reach a wall.
    unusual: Vec<u32>,
    overlaps: Overlaps,
}

impl Leashes {
    pub fn make_room(&mut self, count: usize) {
        make_room(&mut self.leashes, count);
        make_room(&mut self.reviews, count);
    }

    pub fn add_slot(&mut self) {
        self.leashes.push(Leash::default());
        self.reviews.push(f32::INFINITY);
    }

    /// Makes a body's leash run out.
    #[inline]
    pub fn cut(&mut self, slot: u32) {
        (self.leashes[slot as usize], self.reviews[slot as usize]) = (Leash::default(), ALWAYS);
    }

    pub fn remove(&mut self, slot: u32) {
        self.grid.remove(slot);
        (self.leashes[slot as usize], self.reviews[slot as usize]) =
            (Leash::default(), f32::INFINITY);
    }

    /// Makes every leash run out.
    pub fn cut_all(&mut self) {
        self.leashes.fill(Leash::default());
        self.reviews.iter_mut().filter(|time| time.is_finite()).for_each(|time| *time = ALWAYS);
    }
}

impl Engine {
    /// Moves the leashes' clock on to the next tick.
    pub(super) fn wind_leashes(&mut self) {
        let Leashes { leashes, reviews, clock, lookahead, renewals, .. } = &mut self.leashes;
        let free_time = TICK * leashes.len() as f64 / take(renewals).max(1) as f64;
        *lookahead = (FREE_TIMES * free_time).clamp(LOOKAHEAD[0], LOOKAHEAD[1]);
        *clock += TICK;
        if *clock > CLOCK_PERIOD {
            let time = take(clock);
            leashes.iter_mut().for_each(|leash| leash.set_back(time, self.laws.gravity));
            reviews.iter_mut().for_each(|review| *review -= time as f32 + TIME_ROUNDING);
            self.pairs.set_back(time);
        }
    }

    /// The present instant and the horizon, on the leashes' clock.
    fn leash_times(&self) -> [f64; 2] {
        [self.step.now, self.step.horizon].map(|time| self.leashes.clock + time)
    }

    /// Opens a step: renews the leashes that will not last through it, predicts for the walls, and
    /// shortlists the pairs.
    pub(super) fn review_leashes(&mut self) {
        let (times, gravity) = (self.leash_times(), self.laws.gravity);
        let (mut reviewed, mut loose) =
            (take(&mut self.leashes.reviewed), take(&mut self.leashes.loose));
        let (reviews, horizon) =
            (self.leashes.reviews.iter().enumerate(), times[1] as f32 + TIME_ROUNDING);
        sift(reviews.map(|(slot, &time)| (slot as u32, time <= horizon)), &mut reviewed);
        let both = |&slot: &u32| (self.mover(slot), &self.leashes.leashes[slot as usize]);
        warm(reviewed.iter().map(both).map(|(mover, leash)| mover.version ^ leash.version));
        let is_loose = |slot: &u32| {
            let (mover, leash) = both(slot);
            (*slot, !leash.holds(mover.flight(gravity), mover.radius, times, gravity))
        };
        sift(reviewed.iter().map(is_loose), &mut loose);
        self.put_large_first(&mut loose);

        for &slot in &loose {
            self.movers[slot as usize].by_wall = false;
            self.leashes.grid.remove(slot);
        }
        for slot in reviewed.drain(..) {
            if self.mover(slot).by_wall {
                self.predict_walls(slot);
            }
        }
        loose.chunks(BATCH).for_each(|slots| self.renew(slots, 0.0));
        self.leashes.grid.tidy();
        self.pairs.open_step(times, &self.movers);
        loose.clear();
        (self.leashes.reviewed, self.leashes.loose) = (reviewed, loose);
    }

    /// If many large bodies would have to look among many small ones, it is quicker to renew every
    /// leash, and let the small look for the large.
    fn put_large_first(&self, loose: &mut Vec<u32>) {
        let radius = |&slot: &u32| self.mover(slot).radius;
        if self.leashes.grid.is_slow_to_search(loose.iter().map(radius)) {
            *loose = (0..self.tags.len() as u32).filter(|&slot| self.tag(slot).present).collect();
        }
        if loose.len() == self.count() {
            let octave = |slot: &u32| radius(slot).to_bits() >> (f64::MANTISSA_DIGITS - 1);
            loose.sort_by_key(|slot| Reverse(octave(slot)));
        }
    }

    /// In mid-step, gives bodies new leashes with this much more `play`. That voids their events and
    /// pairs. It predicts for the walls, and shortlists their new pairs.
    pub(super) fn renew_leashes(&mut self, slots: &[u32], play: f64) {
        self.leashes.renewals += slots.len();
        self.pairs.prune(&self.movers);
        self.renew(slots, play);
    }

    fn renew(&mut self, slots: &[u32], play: f64) {
        let (Step { now, horizon, .. }, times) = (self.step, self.leash_times());
        self.make_leashes(slots, play);
        let Leashes { grid, leashes, circles, overlaps, .. } = &mut self.leashes;
        grid.join(circles, overlaps);
        self.pairs.add(overlaps, leashes, times, self.laws.gravity);

        while let Some(slot) = self.leashes.unusual.pop() {
            let holds = self.leashes.leashes[slot as usize].until - times[0];
            if now + holds < horizon {
                self.schedule((now + holds).max(now.next_up()), slot, Kind::Leash);
            }
            if now + RENEWALS * holds < horizon {
                let growth = match self.leashes.overlaps.iter().len() / slots.len() {
                    0 | 1 => 2.0,
                    2..6 => 1.0,
                    _ => 0.5,
                };
                self.tags[slot as usize].allowance =
                    growth * self.leashes.grid.circle(slot).radius as f32;
            }
            if self.predict_walls(slot) {
                self.movers[slot as usize].by_wall = true;
                self.leashes.reviews[slot as usize] = ALWAYS;
            }
        }
    }

    fn make_leashes(&mut self, slots: &[u32], play: f64) {
        let ([now, horizon], gravity) = (self.leash_times(), self.laws.gravity);
        let Leashes { grid, leashes, reviews, lookahead, circles, unusual, .. } = &mut self.leashes;
        slots.iter().for_each(|&slot| grid.remove(slot));
        circles.clear();
        for &slot in slots {
            let (mover, tag) = (&mut self.movers[slot as usize], &mut self.tags[slot as usize]);
            let (radius, strays) = (mover.radius, mover.is_held() | tag.hungry);
            let terms = Terms {
                play: play + radius * if strays { PLAY } else { LEAST_PLAY },
                span: *lookahead,
                limit: grid.roomy_radius(radius).max(take(&mut tag.allowance).into()),
            };
            let (mut leash, circle) =
                Leash::new(mover.flight_at(self.step.now, gravity), radius, now, terms);
            (mover.version, mover.by_wall) = (mover.version.wrapping_add(1), false);
            (leash.version, leash.parting_from) = (mover.version, tag.parting_from.take());
            leashes[slot as usize] = leash;
            circles.push((slot, circle));
            reviews[slot as usize] = if strays { ALWAYS } else { leash.until as f32 };
            if (leash.until < horizon) | self.walls.may_reach(circle) {
                unusual.push(slot);
            }
        }
    }
}
