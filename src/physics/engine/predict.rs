//! Finds when bodies will next meet each other and the walls.
//!
//! A pair's meeting time is worked out from the later of its two bodies' last changes of path,
//! never from the moment of asking. So it has the same bits whenever the leashes bring it up.

use std::cmp::Ordering;

use super::{Engine, Party, Referee, gather::CONTACT};
use crate::physics::flight::speed_noise;

#[derive(Clone, Copy)]
pub(super) struct Event {
    pub time: f64,
    /// Breaks ties. Made from ids, so that it does not depend on slots.
    rank: u64,
    slot: u32,
    /// The sum of the versions of the bodies concerned.
    versions: u32,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    /// The body may be about to leave its leash.
    Leash,
    /// It starts the tick touching this other hungry body, which is enough for a meal.
    Touch(u32),
    Meeting(Party),
}

/// The earliest event is the greatest, as the heap needs.
impl Ord for Event {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        // Times are never negative, so their bits sort as they do.
        let key = |event: &Self| u128::from(event.time.to_bits()) << 64 | u128::from(event.rank);
        key(other).cmp(&key(self))
    }
}

impl PartialOrd for Event {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Event {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Event {}

impl Kind {
    fn other(self) -> Option<Party> {
        match self {
            Self::Leash => None,
            Self::Touch(slot) => Some(Party::Body(slot)),
            Self::Meeting(party) => Some(party),
        }
    }
}

impl Engine {
    /// Returns roughly how much work the event was.
    pub(super) fn handle(&mut self, event: Event, referee: Referee) -> usize {
        let Event { time, slot, kind, .. } = event;
        if event.versions != self.versions(slot, kind) {
            return 0;
        }
        self.step.now = time;
        match kind {
            Kind::Leash => self.predict_for(slot, None),
            Kind::Touch(other) => return self.touch(slot, other, referee),
            Kind::Meeting(party) => return self.meet(slot, party, referee),
        }
        1
    }

    #[inline]
    fn versions(&self, slot: u32, kind: Kind) -> u32 {
        let other = kind.other().and_then(Party::slot).map_or(0, |slot| self.mover(slot).version);
        self.mover(slot).version.wrapping_add(other)
    }

    fn schedule(&mut self, time: f64, slot: u32, kind: Kind) {
        let own = self.body(slot).id;
        let other = kind.other().map_or(own, |party| self.id(party));
        let rank = (own.min(other) << 33)
            ^ (own.max(other) << 1)
            ^ u64::from(matches!(kind, Kind::Meeting(_)));
        let time = time.max(self.step.now).abs();
        self.events.push(Event { time, rank, slot, versions: self.versions(slot, kind), kind });
    }

    /// Predicts for every body at the start of a step.
    pub(super) fn predict_all(&mut self) {
        let span = self.step.horizon - self.step.now;
        let mut near = std::mem::take(&mut self.near_bodies);
        for slot in 0..self.movers.len() as u32 {
            let mover = self.mover(slot);
            if !mover.present {
                continue;
            }
            if !self.leashes.holds(slot, self.flight(slot), mover.body.radius, span) {
                near.clear();
                self.tie_leash(slot, &mut near);
            }
            self.predict_walls(slot);
        }

        // A cheap bound leaves the few pairs that are worth solving for.
        near.clear();
        let fall = if self.sustained.is_empty() { 0.0 } else { self.laws.gravity.length() };
        let stray = 0.5 * fall * span * span;
        let movers = &self.movers;
        self.leashes.for_each_pair(|first, second| {
            let (a, b) = (&movers[first as usize].body, &movers[second as usize].body);
            let offset = b.position - a.position;
            let closing = offset.dot(a.velocity - b.velocity).max(0.0);
            let reach = (a.radius + b.radius) * (1.0 + 1e3 * CONTACT) + stray;
            if offset.length_squared() - reach * reach <= 2.0 * closing * span {
                near.extend([first, second]);
            }
        });
        for &[a, b] in near.as_chunks().0 {
            self.predict_pair(a, b);
            let hungry = self.body(a).hungry && self.body(b).hungry;
            if hungry && self.step.now == 0.0 && self.separation(a, Party::Body(b)).touches(CONTACT)
            {
                self.schedule(0.0, a, Kind::Touch(b));
            }
        }
        self.near_bodies = near;
    }

    /// Predicts for one body. `known` is its neighbours, if they were just looked up.
    pub(super) fn predict_for(&mut self, slot: u32, known: Option<&[u32]>) {
        let span = self.step.horizon - self.step.now;
        let mut near = std::mem::take(&mut self.near_bodies);
        let near_now = match known {
            Some(known)
                if self.leashes.holds(slot, self.flight(slot), self.body(slot).radius, span) =>
            {
                known
            }
            _ => {
                near.clear();
                self.tie_leash(slot, &mut near);
                &near
            }
        };
        for &other in near_now {
            if other != slot && self.mover(other).present {
                self.predict_pair(slot, other);
            }
        }
        self.near_bodies = near;
        self.predict_walls(slot);
    }

    fn tie_leash(&mut self, slot: u32, near: &mut Vec<u32>) {
        let holds = self.leashes.tie(slot, self.flight(slot), self.body(slot).radius, near);
        let expiry = (self.step.now + holds).max(self.step.now.next_up());
        if expiry < self.step.horizon {
            self.schedule(expiry, slot, Kind::Leash);
        }
    }

    #[inline]
    fn predict_pair(&mut self, first: u32, second: u32) {
        let (a, b) = (self.mover(first), self.mover(second));
        let start = a.since.max(b.since);
        let [from, to] = [a, b].map(|mover| mover.flight_at(start, self.laws.gravity));
        let distance = a.body.radius + b.body.radius;
        let noise = speed_noise(distance, from.velocity, to.velocity);
        if let Some(wait) =
            to.relative_to(from).meets_circle(distance, noise, self.step.horizon - start)
        {
            self.expect_meeting(start + wait, first, Party::Body(second));
        }
    }

    #[inline]
    fn predict_walls(&mut self, slot: u32) {
        let leash = self.leashes.circle(slot);
        if !self.walls.may_reach(leash) {
            return;
        }
        let mut near = std::mem::take(&mut self.near_walls);
        self.walls.near(leash, &mut near);
        let mover = *self.mover(slot);
        let flight = mover.flight_at(mover.since, self.laws.gravity);
        for &wall in &near {
            let span = self.step.horizon - mover.since;
            if let Some(wait) = self.walls.meeting(wall, flight, mover.body.radius, span) {
                self.expect_meeting(mover.since + wait, slot, Party::Wall(wall));
            }
        }
        self.near_walls = near;
    }

    fn expect_meeting(&mut self, time: f64, slot: u32, party: Party) {
        if !self.is_cushioned(slot, party, time) {
            self.schedule(time, slot, Kind::Meeting(party));
        }
    }
}
