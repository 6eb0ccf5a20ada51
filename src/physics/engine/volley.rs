//! Resolves a run of plain impacts together, which is about twice as quick as one by one.
//!
//! Nearly every impact is of a lone pair, and has no bearing on the next few. So a volley bounces
//! them all on trust, and then predicts for all their bodies at once. If that shows that a pair was
//! not alone, or that something else comes first, the bounces from there on are taken back. A volley
//! therefore changes no bit of the result.

use std::hint::select_unpredictable;

use bevy::math::DVec2;

use super::{
    Engine, Laws, Mover, Party, Referee,
    agenda::{Event, Kind},
    gather::{AROUND, CONTACT},
    mover::Tally,
};
use crate::physics::{
    law::{Contact, Member},
    search::Circle,
};

/// The most impacts in a volley. More would gain little, and be taken back more often.
const LONGEST: usize = 16;
/// After a volley that came to nothing, this many events are handled one by one.
const PAUSE: u32 = 4;

#[derive(Default)]
pub(super) struct Volley {
    /// How many impacts the next may take after its first. It follows how far the last ones got.
    length: usize,
    pause: u32,
    /// For each bounce: its time, its bodies in order of id, its normal, and how they were before.
    times: Vec<f64>,
    slots: Vec<[u32; 2]>,
    normals: Vec<DVec2>,
    before: Vec<[Before; 2]>,
}

#[derive(Clone, Copy)]
struct Before {
    position: DVec2,
    velocity: DVec2,
    since: f64,
    tally: Tally,
    /// The square of the change of velocity that the bounce gave.
    jolt: f64,
}

impl Engine {
    /// Resolves `first` and the events after it, for as long as they are plain impacts. Returns the
    /// work done, or `None` if `first` is left to the caller.
    pub(super) fn volley(
        &mut self,
        volley: &mut Volley,
        first: Event,
        referee: Referee,
    ) -> Option<usize> {
        if volley.pause > 0 {
            volley.pause -= 1;
            return None;
        }
        // The touches with which a tick starts would not be found again if they were voided.
        if self.reports_everything || first.time == 0.0 {
            return None;
        }
        self.line_up(volley, first, referee);
        let window = volley.times.last()? - first.time;
        let too_gentle = self.bounce_on_trust(volley);

        // Until its bounce, a body is within this distance of its new path traced back.
        let jolts = volley.before.as_flattened().iter().map(|before| before.jolt);
        let play = jolts.fold(0.0, f64::max).sqrt() * window;
        (self.step.now, self.agenda.soonest_new) = (first.time, f64::INFINITY);
        self.renew_leashes(volley.slots.as_flattened(), play);
        self.predict_shortlist();

        let crowded = self.first_crowded(window, play).min(self.first_by_a_wall(volley));
        self.keep_trusted(volley, too_gentle.min(crowded).min(self.agenda.soonest_new));
        Some(volley.times.len())
    }

    /// Takes plain impacts off the agenda, and seats each one's bodies at its place in the volley.
    fn line_up(&mut self, volley: &mut Volley, first: Event, referee: Referee) {
        volley.times.clear();
        volley.slots.clear();
        let (mut event, mut fastest, mut smallest) = (first, 0.0, f64::INFINITY);
        while let Some(slots) = self.plain_pair(event, referee) {
            // A bounce changes a velocity by at most twice the pair's speed. This keeps the leashes'
            // play within a radius.
            let [a, b] = slots.map(|slot| self.mover(slot));
            let [from, to] =
                [a, b].map(|mover| mover.flight_at(event.time, self.laws.gravity).velocity);
            fastest = (to - from).abs().element_sum().max(fastest);
            smallest = smallest.min(a.radius.min(b.radius));
            if 2.0 * fastest * (event.time - first.time) > smallest {
                break;
            }
            volley.times.push(event.time);
            volley.slots.push(slots);
            let steer = slots.iter().any(|&slot| self.tag(slot).hungry);
            for (slot, other) in [(slots[0], slots[1]), (slots[1], slots[0])] {
                let (mover, tag) = (&mut self.movers[slot as usize], &mut self.tags[slot as usize]);
                mover.version = mover.version.wrapping_add(1);
                (tag.seat, tag.parting_from) =
                    (volley.times.len() as u32, (!steer).then_some(other));
            }
            if volley.times.len() > volley.length {
                return;
            }
            let Some(next) = self.next_event() else { return };
            event = next;
        }
        if !volley.times.is_empty() {
            self.agenda.push(event);
        }
    }

    /// The bodies of an event, if it is a meeting that can only end in a textbook bounce.
    #[inline(always)]
    fn plain_pair(&self, event: Event, referee: Referee) -> Option<[u32; 2]> {
        let Event { time, slot, kind: Kind::Meeting(Party::Body(other)), .. } = event else {
            return None;
        };
        let is_free = |slot| {
            let mover = self.mover(slot);
            let troubled = mover.is_held() | mover.tally.is_worn_out() | self.is_rattling(slot);
            !troubled & (mover.since < time)
        };
        let in_order = self.tag(slot).id < self.tag(other).id;
        let [first, second] = select_unpredictable(in_order, [slot, other], [other, slot]);
        let is_meal = || {
            let normal = self.separation_at(first, Party::Body(second), time).normal;
            !referee(&[self.touch_between([second, first], normal, time)]).is_empty()
        };
        let hungry = self.tag(slot).hungry & self.tag(other).hungry;
        (is_free(slot) & is_free(other) && !(hungry && is_meal())).then_some([first, second])
    }

    /// Returns the time of the first bounce that is too gentle for its pair to be sure of parting.
    fn bounce_on_trust(&mut self, volley: &mut Volley) -> f64 {
        let Laws { gravity, restitution, .. } = self.laws;
        let Volley { times, slots, normals, before, .. } = volley;
        let remember = |slot| {
            let Mover { position, velocity, since, tally, .. } = *self.mover(slot);
            Before { position, velocity, since, tally, jolt: 0.0 }
        };
        before.clear();
        before.extend(slots.iter().map(|slots| slots.map(remember)));

        let mut too_gentle = f64::INFINITY;
        normals.clear();
        normals.extend(slots.iter().zip(&*times).map(|(&[first, second], &time)| {
            let separation = self.separation_at(first, Party::Body(second), time);
            if restitution * separation.approach() <= separation.noise() {
                too_gentle = too_gentle.min(time);
            }
            separation.normal
        }));

        for (&[first, second], &time, &normal, before) in
            itertools::izip!(&*slots, &*times, &*normals, before)
        {
            let members = [second, first].map(|slot| {
                Member::new(self.mover(slot).flight_at(time, gravity).velocity, self.tag(slot).mass)
            });
            let [b, a] = Contact::new(0, 1, normal, 0.0).bounce(members, restitution);
            before[0].jolt = self.movers[first as usize].strike(time, gravity, a.velocity, true);
            before[1].jolt = self.movers[second as usize].strike(time, gravity, b.velocity, true);
        }
        too_gentle
    }

    /// The time of the first bounce at which its pair may have touched another body.
    fn first_crowded(&self, window: f64, play: f64) -> f64 {
        let mut first = f64::INFINITY;
        let strangers = |&&[a, b]: &&[u32; 2]| self.tag(a).seat != self.tag(b).seat;
        for &[slot, other] in self.pairs.shortlist.iter().filter(strangers) {
            let time = self.mover(slot).since;
            let mut separation = self.separation_at(slot, Party::Body(other), time);
            let bounced = self.tag(other).seat != 0;
            if bounced {
                // Their old paths have not been checked against each other's new ones.
                separation.gap -= 2.0 * play + separation.speed() * window;
            }
            if separation.touches(CONTACT) {
                first = first.min(if bounced { self.step.now } else { time });
            }
        }
        first
    }

    /// The time of the first bounce at which its pair touched a wall.
    fn first_by_a_wall(&mut self, volley: &Volley) -> f64 {
        for &slot in volley.slots.as_flattened() {
            let Mover { by_wall, position, radius, since, .. } = self.movers[slot as usize];
            if by_wall {
                let around = Circle { centre: position, radius: AROUND * radius };
                self.walls.near(around, &mut self.near_walls);
                let touches = |&wall: &u32| {
                    self.separation_at(slot, Party::Wall(wall), since).touches(CONTACT)
                };
                if self.near_walls.iter().any(touches) {
                    return since;
                }
            }
        }
        f64::INFINITY
    }

    /// Keeps the bounces before `trusted_until`, and takes back the rest.
    fn keep_trusted(&mut self, volley: &mut Volley, trusted_until: f64) {
        let kept = volley.times.iter().take_while(|&&time| time < trusted_until).count();
        let bodies = volley.slots.as_flattened().iter().zip(volley.before.as_flattened());
        for (place, (&slot, before)) in bodies.enumerate() {
            let mover = &mut self.movers[slot as usize];
            self.tags[slot as usize].seat = 0;
            if place < 2 * kept {
                self.step.now = mover.since;
                self.note_knock(slot, before.jolt);
            } else {
                (mover.position, mover.velocity) = (before.position, before.velocity);
                (mover.since, mover.tally) = (before.since, before.tally);
            }
        }
        self.impacts += kept as u64;
        if kept == volley.times.len() {
            volley.length = (volley.length + 1).min(LONGEST - 1);
        } else {
            volley.length = volley.length * 3 / 4;
            volley.pause = if kept == 0 { PAUSE } else { 0 };
            self.predict_for(volley.slots[kept..].as_flattened());
        }
    }
}
