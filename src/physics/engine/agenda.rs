//! The events that are predicted for this step, in order of time.
//!
//! They are dropped into short stretches of the step, and only the present stretch is kept in
//! order. So an event costs as little in a large world as in a small one.

use std::{cmp::Ordering, collections::BinaryHeap};

use super::Party;
use crate::physics::search::sift;

/// The events that a stretch should hold.
const EVENTS_A_STRETCH: usize = 24;

#[derive(Clone, Copy, Default)]
pub(super) struct Event {
    pub time: f64,
    /// Breaks ties. The agenda fills it in.
    pub rank: u64,
    pub slot: u32,
    /// The sum of the versions of the bodies concerned.
    pub versions: u32,
    pub kind: Kind,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Kind {
    /// The body has come to the end of its leash.
    #[default]
    Leash,
    /// It starts the tick touching this other hungry body, which is enough for a meal.
    Touch(u32),
    Meeting(Party),
}

impl Kind {
    #[inline]
    pub fn other(self) -> Option<Party> {
        match self {
            Self::Leash => None,
            Self::Touch(slot) => Some(Party::Body(slot)),
            Self::Meeting(party) => Some(party),
        }
    }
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

#[derive(Default)]
pub(super) struct Agenda {
    /// The events that the present stretch had when it was reached, the earliest last, and those since.
    ready: Vec<Event>,
    late: BinaryHeap<Event>,
    stretches: Vec<Vec<Event>>,
    /// The stretch that has been reached, and the last of this step.
    present: usize,
    last: usize,
    start: f64,
    stretches_a_second: f64,
    /// Events that were put off to a later stretch in this step. The next will have about as many.
    put_off: usize,
    /// The earliest time of any event that has been pushed since this was set.
    pub soonest_new: f64,
}

impl Agenda {
    /// Empties it, for a step from `start` to `end`.
    pub fn open(&mut self, start: f64, end: f64, bodies: usize) {
        self.ready.clear();
        self.late.clear();
        self.stretches.iter_mut().take(self.last + 1).skip(self.present).for_each(Vec::clear);
        // However many events come and go, only a few for each body are waiting at one time.
        self.last = 1 + std::mem::take(&mut self.put_off).min(2 * bodies) / EVENTS_A_STRETCH;
        if self.stretches.len() <= self.last {
            self.stretches.resize(self.last + 1, Vec::new());
        }
        (self.present, self.start) = (0, start);
        self.stretches_a_second = (self.last + 1) as f64 / (end - start);
    }

    #[inline]
    pub fn push(&mut self, event: Event) {
        self.soonest_new = self.soonest_new.min(event.time);
        let stretch = ((event.time - self.start) * self.stretches_a_second) as u32;
        let stretch = (stretch as usize).max(self.present).min(self.last);
        self.stretches[stretch].push(event);
        self.put_off += usize::from(stretch > self.present);
    }

    /// The earliest event that `stands`. Ties go to the lowest `rank`, which must not depend on slots.
    #[inline]
    pub fn pop(
        &mut self,
        stands: impl Fn(&Event) -> bool,
        rank: impl Fn(&Event) -> u64,
    ) -> Option<Event> {
        loop {
            let stretch = &mut self.stretches[self.present];
            let ranked = |event: Event| Event { rank: rank(&event), ..event };
            if !stretch.is_empty() {
                self.late.extend(stretch.drain(..).map(ranked));
            }
            let event = if self.late.peek() > self.ready.last() {
                self.late.pop()
            } else {
                self.ready.pop()
            };
            match event {
                Some(event) if stands(&event) => return Some(event),
                Some(_) => {}
                None if self.present == self.last => return None,
                None => {
                    self.present += 1;
                    let stretch = &mut self.stretches[self.present];
                    sift(stretch.iter().map(|event| (*event, stands(event))), &mut self.ready);
                    self.ready.iter_mut().for_each(|event| *event = ranked(*event));
                    self.ready.sort_unstable();
                    stretch.clear();
                    stretch.shrink_to(4 * EVENTS_A_STRETCH);
                }
            }
        }
    }
}
