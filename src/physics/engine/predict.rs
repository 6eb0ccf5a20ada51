//! Finds when bodies will next meet each other and the walls.
//!
//! A pair's meeting time is worked out from the later of its two bodies' last changes of path,
//! never from the moment of asking. So it has the same bits whenever the leashes bring it up.

use std::mem::take;

use super::{
    Engine, Mover, Party,
    agenda::{Event, Kind},
    gather::CONTACT,
    mover::versions,
};
use crate::physics::{flight::speed_noise, search::warm};

impl Event {
    #[inline]
    fn slots(&self) -> [u32; 2] {
        [self.slot, self.kind.other().and_then(Party::slot).unwrap_or(self.slot)]
    }
}

impl Engine {
    /// The next event of this step that still stands.
    #[inline]
    pub(super) fn next_event(&mut self) -> Option<Event> {
        let (movers, walls) = (self.movers.as_slice(), &self.walls);
        let stands = |event: &Event| event.versions == versions(movers, event.slots());
        let rank = |event: &Event| {
            let [own, other] = event.slots().map(|slot| self.tags[slot as usize].id);
            let other = if let Kind::Meeting(Party::Wall(wall)) = event.kind {
                walls.id(wall)
            } else {
                other
            };
            (own.min(other) << 33)
                ^ (own.max(other) << 1)
                ^ u64::from(matches!(event.kind, Kind::Meeting(_)))
        };
        self.agenda.pop(stands, rank).filter(|event| event.time <= self.step.end)
    }

    #[inline(always)]
    pub(super) fn schedule(&mut self, time: f64, slot: u32, kind: Kind) {
        let event = Event { time: time.max(self.step.now).abs(), rank: 0, slot, versions: 0, kind };
        self.agenda.push(Event { versions: versions(&self.movers, event.slots()), ..event });
    }

    /// Predicts for every body at the start of a step.
    pub(super) fn predict_all(&mut self) {
        self.agenda.open(self.step.now, self.step.horizon, self.movers.len());
        self.review_leashes();
        self.predict_shortlist();
        if self.step.now == 0.0 {
            for place in 0..self.pairs.shortlist.len() {
                let [a, b] = self.pairs.shortlist[place];
                let hungry = self.tag(a).hungry && self.tag(b).hungry;
                if hungry && self.separation(a, Party::Body(b)).touches(CONTACT) {
                    self.schedule(0.0, a, Kind::Touch(b));
                }
            }
        }
    }

    /// Predicts afresh for bodies whose paths have changed or whose leashes have run out.
    pub(super) fn predict_for(&mut self, slots: &[u32]) {
        self.renew_leashes(slots, 0.0);
        self.predict_shortlist();
    }

    pub(super) fn predict_shortlist(&mut self) {
        let shortlist = take(&mut self.pairs.shortlist);
        warm(shortlist.iter().map(|&slots| versions(&self.movers, slots)));
        shortlist.iter().for_each(|&[a, b]| self.predict_pair(a, b));
        self.pairs.shortlist = shortlist;
    }

    #[inline(always)]
    fn predict_pair(&mut self, first: u32, second: u32) {
        let (a, b) = (self.mover(first), self.mover(second));
        let start = a.since.max(b.since);
        let [from, to] = [a, b].map(|mover| mover.flight_at(start, self.laws.gravity));
        let distance = a.radius + b.radius;
        let noise = speed_noise(distance, from.velocity, to.velocity);
        if let Some(wait) =
            to.relative_to(from).meets_circle(distance, noise, self.step.horizon - start)
        {
            self.expect_meeting(start + wait, first, Party::Body(second));
        }
    }

    /// Returns whether any wall reaches into the body's leash.
    pub(super) fn predict_walls(&mut self, slot: u32) -> bool {
        let mut near = take(&mut self.near_walls);
        let Mover { radius, since, .. } = *self.mover(slot);
        self.walls.near(self.leashes.grid.circle(slot), &mut near);
        let flight = self.mover(slot).flight(self.laws.gravity);
        for &wall in &near {
            if let Some(wait) = self.walls.meeting(wall, flight, radius, self.step.horizon - since)
            {
                self.expect_meeting(since + wait, slot, Party::Wall(wall));
            }
        }
        self.near_walls = near;
        !self.near_walls.is_empty()
    }

    #[inline(always)]
    fn expect_meeting(&mut self, time: f64, slot: u32, party: Party) {
        if !self.is_cushioned(slot, party, time) {
            self.schedule(time, slot, Kind::Meeting(party));
        }
    }
}
