//! Finds when bodies will next meet each other and the walls.
//!
//! A pair's meeting time is worked out from the later of its two bodies' last changes of path,
//! never from the moment of asking. So it has the same bits whenever the leashes bring it up.

use std::cmp::Ordering;

use super::{Engine, Party, Referee, gather::CONTACT};
use crate::physics::{flight::speed_noise, search::Circle};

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
        let (span, gravity) = (self.step.horizon - self.step.now, self.laws.gravity);
        let mut busy = std::mem::take(&mut self.busy);
        busy.resize(self.movers.len(), 0);
        let mut count = 0;
        for (slot, mover) in (0..).zip(&self.movers) {
            let sweep = mover.flight(gravity).sweep(mover.body.radius, span);
            self.leashes.mark(slot, sweep);
            let idle =
                self.leashes.holds(slot, sweep, mover.body.radius) & !self.walls.may_reach(sweep);
            busy[count] = slot;
            count += usize::from(mover.present & !idle);
        }
        let mut near = std::mem::take(&mut self.near_bodies);
        for &slot in &busy[..count] {
            let range = self.range(slot).unwrap_or_else(|| self.tie_leash(slot, &mut near));
            self.predict_walls(slot, range);
        }
        self.busy = busy;

        near.clear();
        near.extend_from_slice(self.leashes.close_pairs().as_flattened());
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
        let mut near = std::mem::take(&mut self.near_bodies);
        let (range, near_now) = match self.range(slot).zip(known) {
            Some(held) => held,
            None => (self.tie_leash(slot, &mut near), &near[..]),
        };
        for &other in near_now {
            if other != slot && self.mover(other).present {
                self.predict_pair(slot, other);
            }
        }
        self.near_bodies = near;
        self.predict_walls(slot, range);
    }

    /// A circle round where a body goes in the rest of this step, if its leash holds that long.
    #[inline]
    fn range(&self, slot: u32) -> Option<Circle> {
        let radius = self.body(slot).radius;
        let sweep = self.flight(slot).sweep(radius, self.step.horizon - self.step.now);
        self.leashes.holds(slot, sweep, radius).then_some(sweep)
    }

    /// Returns the new leash, and replaces `near` with the new neighbours.
    fn tie_leash(&mut self, slot: u32, near: &mut Vec<u32>) -> Circle {
        near.clear();
        let holds = self.leashes.tie(slot, self.flight(slot), self.body(slot).radius, near);
        if self.step.now + holds < self.step.horizon {
            self.schedule((self.step.now + holds).max(self.step.now.next_up()), slot, Kind::Leash);
        }
        self.leashes.circle(slot)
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
    fn predict_walls(&mut self, slot: u32, range: Circle) {
        if self.walls.may_reach(range) {
            self.predict_near_walls(slot, range);
        }
    }

    fn predict_near_walls(&mut self, slot: u32, range: Circle) {
        let mut near = std::mem::take(&mut self.near_walls);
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
