//! The pairs of bodies whose leashes come together, and when they do.

use bevy::math::DVec2;

use super::mover::{Mover, versions};
use crate::physics::search::{Leash, Overlaps, sift, warm};

/// Two bodies that may touch between two times, while their versions add up to `versions`.
#[derive(Clone, Copy, Default)]
struct Pair {
    slots: [u32; 2],
    versions: u32,
    from: f32,
    to: f32,
}

/// More seconds than a time on the leashes' clock can lose as an `f32`.
pub(super) const TIME_ROUNDING: f32 = 1e-6;

#[derive(Default)]
pub(super) struct Pairs {
    /// Of the pairs that were last looked at, those that may touch in this step.
    pub shortlist: Vec<[u32; 2]>,
    /// Every pair, once. Stale ones stay until their time comes.
    all: Vec<Pair>,
    /// The length at which the stale ones are dropped sooner, as a very busy step needs.
    crowded_at: usize,
    meeting: Vec<[u32; 2]>,
}

impl Pairs {
    /// Shortlists the pairs that may touch between these times, and forgets those that are past.
    pub fn open_step(&mut self, times: [f64; 2], movers: &[Mover]) {
        let [now, horizon] = times.map(|time| time as f32);
        let (all, mut kept) = (self.all.as_mut_slice(), 0);
        for place in 0..all.len() {
            let ahead = all[place].from > horizon;
            all.swap(kept, place);
            kept += usize::from(ahead);
        }
        let mut count = kept;
        for place in kept..all.len() {
            let pair = all[place];
            all[count] = pair;
            count +=
                usize::from((pair.to >= now) & (pair.versions == versions(movers, pair.slots)));
        }
        self.all.truncate(count);
        self.shortlist.clear();
        self.shortlist.extend(self.all[kept..].iter().map(|pair| pair.slots));
        self.crowded_at = 2 * self.all.len() + 64;
    }

    /// Drops the stale pairs if they have become many.
    pub fn prune(&mut self, movers: &[Mover]) {
        if self.all.len() > self.crowded_at {
            self.all.retain(|pair| pair.versions == versions(movers, pair.slots));
            self.crowded_at = self.crowded_at.max(2 * self.all.len());
        }
    }

    /// Takes in those of `overlaps` whose leashes come together, and makes the shortlist theirs.
    pub fn add(&mut self, overlaps: &Overlaps, leashes: &[Leash], times: [f64; 2], gravity: DVec2) {
        let [now, horizon] = times;
        let both = |slots: [u32; 2]| slots.map(|slot| &leashes[slot as usize]);
        let may_meet = |slots| {
            let [a, b] = both(slots);
            (slots, a.may_meet(b, now, gravity) & (a.parting_from != Some(slots[1])))
        };
        warm(overlaps.iter().map(|[_, other]| leashes[other as usize].version));
        self.meeting.clear();
        sift(overlaps.iter().map(may_meet), &mut self.meeting);

        let known = self.all.len();
        self.all.extend(self.meeting.iter().map(|&slots| {
            let [a, b] = both(slots);
            let [from, to] = a.meeting(b, now, gravity).map(|time| time as f32);
            let versions = a.version.wrapping_add(b.version);
            Pair { slots, versions, from: from - TIME_ROUNDING, to: to + TIME_ROUNDING }
        }));
        self.shortlist.clear();
        let new = self.all[known..].iter();
        sift(new.map(|pair| (pair.slots, pair.from <= horizon as f32)), &mut self.shortlist);
    }

    /// Sets their clock back by `time`.
    pub fn set_back(&mut self, time: f64) {
        for pair in &mut self.all {
            (pair.from, pair.to) =
                (pair.from - time as f32 - TIME_ROUNDING, pair.to - time as f32 + TIME_ROUNDING);
        }
    }
}
