//! Finds when bodies will next meet each other and the walls.
//!
//! A pair's meeting time is worked out from the later of its two bodies' last changes of path,
//! never from the moment of asking. So it has the same bits whenever the leashes bring it up.

use std::{cmp::Ordering, mem::take};

use super::{Engine, Party, Referee, Step, gather::CONTACT};
use crate::physics::{
    flight::speed_noise,
    search::{Circle, Leash},
};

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
    /// The body has come to the end of its leash.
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
            Kind::Leash => self.predict_for(slot),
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
        let (span, gravity) = (self.step.horizon - self.step.now, self.laws.gravity);
        let (mut pairs, mut busy) = (take(&mut self.pairs), take(&mut self.busy));
        let present = (0..).zip(&self.movers).filter(|(_, mover)| mover.present);
        let circles = present.map(|(slot, mover)| {
            let leash = Leash::new(mover.flight(gravity), mover.body.radius, span, mover.allowance);
            if (leash.holds < span) | self.walls.may_reach(leash.circle) {
                busy.push((slot, leash));
            }
            (slot, leash.circle)
        });
        self.leashes.refill_and_pair(circles, &mut pairs);

        busy.drain(..).for_each(|(slot, leash)| self.predict_alone(slot, leash));
        for [a, b] in pairs.drain(..) {
            self.predict_pair(a, b);
            let hungry = self.body(a).hungry && self.body(b).hungry;
            if hungry && self.step.now == 0.0 && self.separation(a, Party::Body(b)).touches(CONTACT)
            {
                self.schedule(0.0, a, Kind::Touch(b));
            }
        }
        (self.pairs, self.busy) = (pairs, busy);
    }

    /// Predicts for one body, whose path has changed or whose leash has run out.
    pub(super) fn predict_for(&mut self, slot: u32) {
        let (span, mover) = (self.step.horizon - self.step.now, self.mover(slot));
        let radius = mover.body.radius;
        let leash = Leash::new(self.flight(slot), radius, span, mover.allowance);
        self.near_bodies.clear();
        self.leashes.remove(slot);
        self.leashes.overlapping(leash.circle, &mut self.near_bodies);
        self.leashes.insert(slot, leash.circle);
        if leash.holds < span {
            self.movers[slot as usize].allowance =
                leash.next_allowance(radius, self.near_bodies.len());
        }
        (0..self.near_bodies.len())
            .for_each(|place| self.predict_pair(slot, self.near_bodies[place]));
        self.predict_alone(slot, leash);
    }

    /// Predicts what involves no other body: the walls, and the end of the leash.
    #[inline]
    fn predict_alone(&mut self, slot: u32, leash: Leash) {
        let Step { now, horizon, .. } = self.step;
        if leash.holds < horizon - now {
            self.schedule((now + leash.holds).max(now.next_up()), slot, Kind::Leash);
        }
        if self.walls.may_reach(leash.circle) {
            self.predict_walls(slot, leash.circle);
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

    fn predict_walls(&mut self, slot: u32, range: Circle) {
        let mut near = take(&mut self.near_walls);
        self.walls.near(range, &mut near);
        let mover = *self.mover(slot);
        let flight = mover.flight(self.laws.gravity);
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
