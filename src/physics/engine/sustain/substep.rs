//! Moves islands of sustained contact through a substep.
//!
//! The scheme is RATTLE (Andersen, 1983) with one-sided constraints: half a kick of gravity and a
//! projection that keeps gaps from closing past zero, a straight drift, then the other half and a
//! projection that leaves nothing approaching. It is exact for a ball on a slope.

use std::mem::{replace, take};

use bevy::math::DVec2;

use super::{Bond, Engine, GIVE, PILE_HITS, Party, islands::Island};
use crate::physics::law::WALLS;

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

impl Engine {
    /// Opens a step: drops the bonds that have parted, and gives the first half kick.
    pub(in super::super) fn support_bodies(&mut self) {
        self.sustained.pile_hits_left = PILE_HITS;
        if self.step.now == 0.0 {
            self.sustained.substeps = None;
        }
        if self.prune_bonds() {
            self.visit_islands(Self::support);
        }
    }

    fn support(&mut self, island: &mut Island, bonds: &mut [Bond]) {
        let (now, substep, gravity) = (self.step.now, self.substep(), self.laws.gravity);
        let (piled, asleep) = (island.is_pile(), self.is_asleep(island, bonds));
        for &slot in &island.slots {
            self.movers[slot as usize].piled = piled;
            // A sleeper that is woken in mid-step starts with the closing half kick.
            self.sustained.holds[slot as usize].kicked_until =
                if asleep { f64::NAN } else { now + substep / 2.0 };
        }
        if asleep {
            return;
        }
        self.cut_step_short();
        for (contact, link) in island.group.contacts.iter_mut().zip(&island.links) {
            let allowed = if piled { PILE_OVERLAP * link.radius } else { 0.0 };
            let overlap = (-link.gap - allowed).max(0.0);
            let recovery = (RECOVERY * overlap).min(0.5 * GIVE * link.radius);
            contact.least_speed = (recovery - link.gap.max(0.0)) / substep;
        }
        solve(island, |_| gravity * substep / 2.0, bonds, substep);

        for (contact, link) in island.group.contacts.iter().zip(&island.links) {
            bonds[link.bond].opening_impulse = contact.impulse;
        }
        for (&slot, member) in island.slots.iter().zip(island.group.bodies()) {
            let before = replace(&mut self.movers[slot as usize].velocity, member.velocity);
            self.sustained.holds[slot as usize].drive =
                (member.velocity - before) / (substep / 2.0);
        }
    }

    /// Closes a step with the second half kick. Returns whether every island is asleep.
    pub(in super::super) fn settle_bodies(&mut self) -> bool {
        let mut all_asleep = true;
        if !self.sustained.is_empty() {
            self.drop_bonds(|_, _| false);
            self.visit_islands(|engine, island, bonds| {
                if !engine.is_asleep(island, bonds) {
                    all_asleep = false;
                    engine.settle(island, bonds);
                }
            });
        }
        all_asleep
    }

    fn settle(&mut self, island: &mut Island, bonds: &mut [Bond]) {
        let (now, substep, gravity) = (self.step.now, self.substep(), self.laws.gravity);
        for (contact, link) in island.group.contacts.iter_mut().zip(&island.links) {
            // The opening push may be taken back, so that recovery leaves no speed behind.
            contact.impulse = link.opening_impulse;
            if contact.impulse == 0.0 {
                contact.least_speed = -link.gap.max(0.0) / substep;
            }
        }
        let kick = |slot: u32| {
            let until = self.sustained.holds[slot as usize].kicked_until;
            gravity * if until.is_nan() { substep / 2.0 } else { now - until }
        };
        solve(island, kick, bonds, substep);

        let piled = island.is_pile();
        let from_pile = piled || island.links.iter().any(|link| bonds[link.bond].from_pile);
        let limit = if from_pile { PILE_STILL } else { STILL };
        let still = island.slots.iter().zip(island.group.bodies()).all(|(&slot, member)| {
            let radius = self.mover(slot).radius;
            member.velocity.length_squared() <= limit * limit * gravity.length() * radius
        });
        let mut calm = f64::INFINITY;
        for (contact, link) in island.group.contacts.iter().zip(&island.links) {
            let bond = &mut bonds[link.bond];
            bond.from_pile |= piled;
            bond.load = contact.impulse / substep;
            bond.idle = if bond.load > 0.0 { 0 } else { bond.idle.saturating_add(1) };
            bond.calm = if still { bond.calm + substep } else { 0.0 };
            calm = calm.min(bond.calm);
        }
        for (&slot, member) in island.slots.iter().zip(island.group.bodies()) {
            self.movers[slot as usize].velocity =
                if calm >= SLEEP_AFTER { DVec2::ZERO } else { member.velocity };
        }
    }

    /// Whether an island sleeps on. One that has lost a support is woken.
    fn is_asleep(&mut self, island: &Island, bonds: &mut [Bond]) -> bool {
        let mut stirred = false;
        for &slot in &island.slots {
            stirred |= take(&mut self.sustained.holds[slot as usize].stirred);
        }
        if stirred {
            island.links.iter().for_each(|link| bonds[link.bond].calm = 0.0);
        }
        island.links.iter().all(|link| bonds[link.bond].calm >= SLEEP_AFTER)
            && island.group.bodies().iter().all(|member| member.velocity == DVec2::ZERO)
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
        let mut bonds = take(&mut self.sustained.bonds);
        bonds.retain(|bond| {
            let ids = bond.key;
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
}

/// Kicks the body in each slot and projects, starting from the load that each bond last carried.
fn solve(island: &mut Island, kick: impl Fn(u32) -> DVec2, bonds: &[Bond], substep: f64) {
    let Island { group, slots, links } = island;
    for (member, &slot) in group.members[WALLS + 1..].iter_mut().zip(&*slots) {
        member.velocity += kick(slot);
    }
    let unsolved = (2..=DIRECT).contains(&links.len()).then(|| group.clone());
    for (contact, link) in links.iter().enumerate() {
        group.push(contact, bonds[link.bond].load * substep / 2.0);
    }
    if let (false, Some(unsolved)) = (group.relax(SWEEPS), unsolved) {
        // Relaxation stalls on heavy bodies lying on light ones. The direct method does not, but
        // asking it to push out of a wedge could take any speed, so recovery is left out.
        *group = unsolved;
        for contact in &mut group.contacts {
            contact.least_speed = contact.least_speed.min(0.0);
        }
        group.project_directly();
    }
}
