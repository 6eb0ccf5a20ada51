//! The point phase: a meeting becomes a meal, a rest or an impact.

use bevy::math::DVec2;

use super::{
    Body, Engine, Impact, Knock, Meal, Participant, Party, Referee, Report, Touch,
    gather::{CONTACT, Gathering, Spread},
};
use crate::physics::law::{Group, Method, Outcome};

/// A hit on a pile is resolved among at most this many of its nearest bodies.
const PILE_GROUP: usize = 32;
/// Rounds of reflection for each contact of such a group.
const PILE_ROUNDS: usize = 2;
/// A body hit this often with no time between is jammed.
const JAM_STREAK: u16 = 256;
/// Round a body that is worn out with hits, gaps of up to this share of the radii count as closed.
const JAM_CONTACT: f64 = 0.01;

impl Engine {
    /// Two hungry bodies start a tick in contact. Returns the work done.
    pub(super) fn touch(&mut self, slot: u32, other: u32, referee: Referee) -> usize {
        let mut gathering = self.gathering.take().unwrap_or_default();
        let spread = Spread { costly_bodies: 0, tolerance: CONTACT };
        self.gather(slot, Party::Body(other), spread, &mut gathering);
        if self.serve_meals(&gathering, referee) {
            self.redirect(&mut gathering);
        }
        self.gathering.insert(gathering).links.len()
    }

    /// A body reaches another, or a wall. Returns the work done.
    pub(super) fn meet(&mut self, slot: u32, party: Party, referee: Referee) -> usize {
        let movers = || party.slots_with(slot).map(|slot| self.mover(slot));
        let streak = movers()
            .filter(|mover| mover.since == self.step.now)
            .map(|mover| mover.tally.streak)
            .max();
        let streak = streak.unwrap_or(0);
        let worn_out = movers().any(|mover| mover.tally.is_worn_out());
        let jammed = worn_out || streak >= JAM_STREAK;
        let rests = !jammed && self.is_negligible(slot, party);
        // A group would be needed only to see that no meal comes first.
        if rests && !party.slots_with(slot).any(|slot| self.tag(slot).hungry) {
            return self.rest(slot, party);
        }
        let costly_bodies = match () {
            () if jammed => usize::MAX,
            () if rests || self.sustained.pile_hits_left == 0 => 0,
            () => PILE_GROUP,
        };
        let tolerance = if worn_out { JAM_CONTACT } else { CONTACT };

        let mut gathering = self.gathering.take().unwrap_or_default();
        self.gather(slot, party, Spread { costly_bodies, tolerance }, &mut gathering);
        let mut work = gathering.links.len().pow(2);
        if self.serve_meals(&gathering, referee) {
            self.redirect(&mut gathering);
        } else if rests {
            work = self.rest(slot, party);
        } else {
            if self.strike(&mut gathering, jammed, streak).jam_loss > 0.0 {
                // A jam may have taken thousands of rounds, so the deadline is due a look.
                work = usize::MAX;
            }
            if jammed && self.is_negligible(slot, party) {
                self.come_to_rest(slot, party);
            }
            self.redirect(&mut gathering);
        }
        self.gathering = Some(gathering);
        work
    }

    /// A body comes to rest on `party`. Returns the work done.
    fn rest(&mut self, slot: u32, party: Party) -> usize {
        self.come_to_rest(slot, party);
        match party {
            Party::Body(other) => self.predict_for(&[slot, other]),
            Party::Wall(_) => self.predict_for(&[slot]),
        }
        1
    }

    /// Applies the impact law to a group and sends its bodies on their new ways.
    fn strike(&mut self, gathering: &mut Gathering, jammed: bool, streak: u16) -> Outcome {
        let laws = self.laws;
        let group = &mut gathering.group;
        let in_pile = gathering.costly_bodies > 2;
        let wanted =
            self.reports_everything || (laws.method == Method::Strict && group.contacts.len() > 1);
        let before = wanted.then(|| group.clone());

        let outcome = if jammed {
            let jam_loss = if streak < 2 * JAM_STREAK { group.project() } else { halt(group) };
            Outcome { jam_loss, disputed: false }
        } else if in_pile {
            self.sustained.pile_hits_left = self.sustained.pile_hits_left.saturating_sub(1);
            group.resolve(laws.method, laws.restitution, PILE_ROUNDS * group.contacts.len())
        } else {
            group.resolve(laws.method, laws.restitution, group.patience())
        };

        let mut held = false;
        for (&slot, member) in gathering.slots.iter().zip(group.bodies()) {
            let mover = &mut self.movers[slot as usize];
            if jammed {
                mover.tally.revive();
            }
            held |= mover.is_held();
            let by_body = gathering.slots.len() > 1;
            let jolt = mover.strike(self.step.now, laws.gravity, member.velocity, by_body);
            self.note_knock(slot, jolt);
        }
        if held {
            self.loosen(&gathering.links);
        }

        self.impacts += 1;
        if let Some(before) = before.filter(|_| self.reports_everything || outcome.disputed) {
            let impact = self.describe(gathering, before, outcome);
            self.reports.push(Report::Impact(self.step.now, Box::new(impact)));
        }
        outcome
    }

    fn describe(&self, gathering: &Gathering, before: Group, outcome: Outcome) -> Impact {
        let bodies = gathering.slots.iter().map(|&slot| {
            let body = self.body(slot);
            Participant { id: body.id, position: body.position, radius: body.radius }
        });
        let walls = gathering.links.iter().filter(|(_, party)| party.slot().is_none());
        let mut walls: Vec<_> = walls.map(|&(_, wall)| self.id(wall)).collect();
        walls.sort_unstable();
        walls.dedup();
        Impact { bodies: bodies.collect(), walls, before, after: gathering.group.clone(), outcome }
    }

    /// `jolt` is the square of the change of velocity that the body has just had.
    #[inline]
    pub(super) fn note_knock(&mut self, slot: u32, jolt: f64) {
        if self.hardest_knock.is_none_or(|knock| knock.speed * knock.speed < jolt) {
            let Body { position, hungry, .. } = self.body(slot);
            self.hardest_knock = Some(Knock { position, speed: jolt.sqrt(), soft: hungry });
        }
    }

    /// Voids the events of a group's bodies and predicts new ones.
    fn redirect(&mut self, gathering: &mut Gathering) {
        gathering.slots.retain(|&slot| self.tag(slot).present);
        self.predict_for(&gathering.slots);
    }

    /// `normal` points from the first to the second.
    pub(super) fn touch_between(&self, slots: [u32; 2], normal: DVec2, time: f64) -> Touch {
        let speeds = slots
            .map(|slot| self.mover(slot).flight_at(time, self.laws.gravity).velocity.dot(normal));
        Touch { slots, ids: slots.map(|slot| self.tag(slot).id), speeds: [speeds[0], -speeds[1]] }
    }

    /// Takes out the bodies that the referee says are eaten. Returns whether there were any.
    fn serve_meals(&mut self, gathering: &Gathering, referee: Referee) -> bool {
        if gathering.slots.iter().filter(|&&slot| self.tag(slot).hungry).count() < 2 {
            return false;
        }
        let contacts = gathering.links.iter().zip(&gathering.group.contacts);
        let touches: Vec<_> = contacts
            .filter_map(|(&(slot, party), contact)| {
                let slots = [party.slot()?, slot];
                let hungry = slots.iter().all(|&slot| self.tag(slot).hungry);
                hungry.then(|| self.touch_between(slots, contact.normal, self.step.now))
            })
            .collect();
        let meals = referee(&touches);
        if meals.is_empty() {
            return false;
        }
        for &slot in &gathering.slots {
            self.movers[slot as usize].advance(self.step.now, self.laws.gravity);
        }
        for [predator, prey] in meals {
            let meal = Meal { predator: self.body(predator), prey: self.body(prey) };
            self.reports.push(Report::Meal(self.step.now, meal));
            self.vacate(prey);
        }
        true
    }
}

/// The last resort for a jam that round-off keeps the projection from clearing.
fn halt(group: &mut Group) -> f64 {
    let energy = group.energy();
    group.members.iter_mut().for_each(|member| member.velocity = DVec2::ZERO);
    energy
}
