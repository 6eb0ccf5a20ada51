//! Moves islands of sustained contact through a substep.
//!
//! The scheme is RATTLE (Andersen, 1983) with one-sided constraints: half a kick of gravity and a
//! projection that keeps gaps from closing past zero, a straight drift, then the other half and a
//! projection that leaves nothing approaching. It is exact for a ball on a slope.

use bevy::math::DVec2;

use super::{Bond, Engine, GIVE, Hold, PILE_HITS, Party};
use crate::physics::law::{Contact, Group, Part, WALLS};

/// An island of this many bodies is a pile.
const PILE: usize = 8;
/// The most relaxation sweeps in half a substep.
const SWEEPS: usize = 20;
/// An island with at most this many contacts is solved directly if relaxation falls short.
const DIRECT: usize = 24;
/// The share of an overlap that one substep pushes out.
const RECOVERY: f64 = 0.1;
/// The overlap left alone in a pile, as a share of the radius.
const PILE_OVERLAP: f64 = 5e-4;
/// Speeds in units of √(gravity·radius) below which a pile, or a piece come loose from one, is still...
const PILE_STILL: f64 = 1e-2;
/// ...and any other island, whose slow slide must not be taken for rest.
const STILL: f64 = 1e-8;
/// Seconds that an island is still before it sleeps.
const SLEEP_AFTER: f64 = 0.5;

/// The bonds as islands. Contacts are numbered in the order of the bonds' keys.
struct Islands {
    /// The slot of each member after [`WALLS`].
    slots: Vec<u32>,
    /// For each contact, its gap and its smaller radius.
    gaps: Vec<(f64, f64)>,
    parts: Vec<Part>,
}

impl Islands {
    fn slots_of<'a>(&'a self, part: &'a Part) -> impl Iterator<Item = usize> + use<'a> {
        part.members.iter().map(|&member| self.slots[member - 1] as usize)
    }
}

impl Engine {
    /// Opens a step: drops the bonds that have parted, and gives the first half kick.
    pub(in super::super) fn support_bodies(&mut self) {
        self.sustained.pile_hits_left = PILE_HITS;
        if self.step.now == 0.0 {
            self.sustained.substeps = None;
        }
        if !self.prune_bonds() {
            return;
        }
        let (now, substep, gravity) = (self.step.now, self.substep(), self.laws.gravity);
        let mut islands = self.islands();
        let mut bonds = std::mem::take(&mut self.sustained.bonds);
        let mut listed: Vec<_> = bonds.values_mut().collect();

        for mut part in std::mem::take(&mut islands.parts) {
            let piled = part.members.len() >= PILE;
            let asleep = self.is_asleep(&islands, &part, &mut listed);
            let mut kicks = Vec::new();
            for slot in islands.slots_of(&part) {
                self.movers[slot].piled = piled;
                // A sleeper that is woken in mid-step starts with the closing half kick.
                self.sustained.holds[slot].kicked_until =
                    if asleep { f64::NAN } else { now + substep / 2.0 };
                kicks.push(gravity * substep / 2.0);
            }
            if asleep {
                continue;
            }
            self.cut_step_short();
            for (contact, &index) in part.group.contacts.iter_mut().zip(&part.contacts) {
                let (gap, radius) = islands.gaps[index];
                let overlap = (-gap - if piled { PILE_OVERLAP * radius } else { 0.0 }).max(0.0);
                let recovery = (RECOVERY * overlap).min(0.5 * GIVE * radius);
                contact.least_speed = (recovery - gap.max(0.0)) / substep;
            }
            let guesses = part.contacts.iter().map(|&index| listed[index].load * substep / 2.0);
            solve(&mut part.group, &kicks, guesses);

            for (contact, &index) in part.group.contacts.iter().zip(&part.contacts) {
                listed[index].opening_impulse = contact.impulse;
            }
            for (slot, member) in islands.slots_of(&part).zip(part.group.bodies()) {
                let before = std::mem::replace(&mut self.movers[slot].velocity, member.velocity);
                self.sustained.holds[slot].drive = (member.velocity - before) / (substep / 2.0);
            }
        }
        self.sustained.bonds = bonds;
    }

    /// Closes a step with the second half kick. Returns whether every island is asleep.
    pub(in super::super) fn settle_bodies(&mut self) -> bool {
        if self.sustained.is_empty() {
            return true;
        }
        self.drop_bonds(|_, _| false);
        let (now, substep, gravity) = (self.step.now, self.substep(), self.laws.gravity);
        let mut islands = self.islands();
        let mut bonds = std::mem::take(&mut self.sustained.bonds);
        let mut listed: Vec<_> = bonds.values_mut().collect();
        let mut all_asleep = true;

        for mut part in std::mem::take(&mut islands.parts) {
            if self.is_asleep(&islands, &part, &mut listed) {
                continue;
            }
            all_asleep = false;
            let owed = |hold: Hold| {
                if hold.kicked_until.is_nan() { substep / 2.0 } else { now - hold.kicked_until }
            };
            let kicks: Vec<_> = islands
                .slots_of(&part)
                .map(|slot| gravity * owed(self.sustained.holds[slot]))
                .collect();
            for (contact, &index) in part.group.contacts.iter_mut().zip(&part.contacts) {
                // The opening push may be taken back, so that recovery leaves no speed behind.
                contact.impulse = std::mem::take(&mut listed[index].opening_impulse);
                if contact.impulse == 0.0 {
                    contact.least_speed = -islands.gaps[index].0.max(0.0) / substep;
                }
            }
            let guesses = part.contacts.iter().map(|&index| listed[index].load * substep / 2.0);
            solve(&mut part.group, &kicks, guesses);

            let piled = part.members.len() >= PILE;
            part.contacts.iter().for_each(|&index| listed[index].from_pile |= piled);
            let from_pile = part.contacts.iter().any(|&index| listed[index].from_pile);
            let limit = if from_pile { PILE_STILL } else { STILL };
            let still = islands.slots_of(&part).zip(part.group.bodies()).all(|(slot, member)| {
                let radius = self.movers[slot].radius;
                member.velocity.length_squared() <= limit * limit * gravity.length() * radius
            });
            let mut calm = f64::INFINITY;
            for (contact, &index) in part.group.contacts.iter().zip(&part.contacts) {
                let bond = &mut *listed[index];
                bond.load = contact.impulse / substep;
                bond.idle = if bond.load > 0.0 { 0 } else { bond.idle.saturating_add(1) };
                bond.calm = if still { bond.calm + substep } else { 0.0 };
                calm = calm.min(bond.calm);
            }
            for (slot, member) in islands.slots_of(&part).zip(part.group.bodies()) {
                self.movers[slot].velocity =
                    if calm >= SLEEP_AFTER { DVec2::ZERO } else { member.velocity };
            }
        }
        self.sustained.bonds = bonds;
        all_asleep
    }

    /// Whether an island sleeps on. One that has lost a support is woken.
    fn is_asleep(&mut self, islands: &Islands, part: &Part, bonds: &mut [&mut Bond]) -> bool {
        let mut stirred = false;
        for slot in islands.slots_of(part) {
            stirred |= std::mem::take(&mut self.sustained.holds[slot].stirred);
        }
        if stirred {
            part.contacts.iter().for_each(|&index| bonds[index].calm = 0.0);
        }
        part.contacts.iter().all(|&index| bonds[index].calm >= SLEEP_AFTER)
            && part.group.bodies().iter().all(|member| member.velocity == DVec2::ZERO)
    }

    /// Drops the bonds that have opened or gone slack, and returns whether any are left.
    fn prune_bonds(&mut self) -> bool {
        if !self.sustained.is_empty() {
            self.drop_bonds(|engine, bond| {
                let separation = engine.separation(bond.slot, bond.party);
                separation.gap > GIVE * separation.radius
                    || (bond.idle >= 2 && !engine.mover(bond.slot).piled)
            });
        }
        !self.sustained.is_empty()
    }

    /// Drops the bonds that `parted` picks, and those to things that are gone.
    fn drop_bonds(&mut self, parted: impl Fn(&Self, &Bond) -> bool) {
        let mut bonds = std::mem::take(&mut self.sustained.bonds);
        bonds.retain(|ids, bond| {
            let id_in = |slot: u32| ids.iter().copied().find(|&id| self.tag(slot).is(id));
            let slots = [Some(bond.slot), bond.party.slot()]
                .map(|slot| slot.filter(|&slot| id_in(slot).is_some()));
            let whole = match (slots[0].and_then(id_in), bond.party) {
                (None, _) => false,
                (Some(_), Party::Body(_)) => slots[1].is_some(),
                (Some(own), Party::Wall(_)) => {
                    let wall = self.walls.index_of(ids[usize::from(ids[0] == own)]);
                    wall.map(|wall| bond.party = Party::Wall(wall)).is_some()
                }
            };
            let kept = whole && !parted(self, bond);
            for slot in slots.into_iter().flatten().filter(|_| !kept) {
                let mover = &mut self.movers[slot as usize];
                mover.bonds -= 1;
                mover.piled &= mover.is_held();
                self.sustained.holds[slot as usize].stirred |= bond.load > 0.0;
            }
            kept
        });
        self.sustained.bonds = bonds;
    }

    fn islands(&mut self) -> Islands {
        let mut group = Group::default();
        let (mut slots, mut gaps) = (Vec::new(), Vec::new());
        let pull = self.laws.gravity.length() * self.substep();
        for (_, bond) in self.sustained.bonds.iter() {
            let separation = self.separation(bond.slot, bond.party);
            let [a, b] = [bond.party.slot(), Some(bond.slot)].map(|slot| {
                let Some(slot) = slot else { return WALLS };
                let tag = &mut self.tags[slot as usize];
                if tag.seat == 0 {
                    tag.seat = group.add(self.movers[slot as usize].velocity, tag.mass) as u32;
                    slots.push(slot);
                }
                tag.seat as usize
            });
            group.contacts.push(Contact::new(
                a,
                b,
                separation.normal,
                separation.noise() + 1e-12 * pull,
            ));
            gaps.push((separation.gap, separation.radius));
        }
        slots.iter().for_each(|&slot| self.tags[slot as usize].seat = 0);
        Islands { slots, gaps, parts: group.parts(&Vec::from_iter(0..group.contacts.len())) }
    }
}

/// Kicks an island's bodies and projects, starting from a guess at each contact's push.
fn solve(island: &mut Group, kicks: &[DVec2], guesses: impl Iterator<Item = f64>) {
    for (member, &kick) in island.members[WALLS + 1..].iter_mut().zip(kicks) {
        member.velocity += kick;
    }
    let unsolved = (2..=DIRECT).contains(&island.contacts.len()).then(|| island.clone());
    guesses.enumerate().for_each(|(contact, guess)| island.push(contact, guess));
    if let (false, Some(unsolved)) = (island.relax(SWEEPS), unsolved) {
        // Relaxation stalls on heavy bodies lying on light ones. The direct method does not, but
        // asking it to push out of a wedge could take any speed, so recovery is left out.
        *island = unsolved;
        island
            .contacts
            .iter_mut()
            .for_each(|contact| contact.least_speed = contact.least_speed.min(0.0));
        island.project_directly();
    }
}
