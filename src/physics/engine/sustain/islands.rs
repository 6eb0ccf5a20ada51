//! Sorts the sustained contacts into islands, and sets each out as a group for the law.

use std::mem::take;

use disjoint::DisjointSet;

use super::{Bond, Engine};
use crate::physics::{
    TICK,
    law::{Contact, Group, WALLS},
};

/// An island of this many bodies is a pile.
const PILE: usize = 8;

/// Bodies joined by bonds. Walls join nothing.
#[derive(Default)]
pub(super) struct Island {
    /// Its contacts are in the order of their keys.
    pub group: Group,
    /// The slot of each of the group's bodies.
    pub slots: Vec<u32>,
    /// More about each of the group's contacts.
    pub links: Vec<Link>,
}

#[derive(Clone, Copy)]
pub(super) struct Link {
    /// Its place among all bonds.
    pub bond: usize,
    pub gap: f64,
    /// The smaller of the radii.
    pub radius: f64,
    /// Taken out of its bond, so that it cannot outlive the step.
    pub opening_impulse: f64,
}

impl Island {
    pub fn is_pile(&self) -> bool {
        self.slots.len() >= PILE
    }
}

impl Engine {
    /// Hands each island to `visit`, along with all bonds.
    pub(super) fn visit_islands(
        &mut self,
        mut visit: impl FnMut(&mut Self, &mut Island, &mut [Bond]),
    ) {
        let (mut bonds, mut island) =
            (take(&mut self.sustained.bonds), take(&mut self.sustained.island));
        let listed = bonds.in_order();
        let mut sets = DisjointSet::with_len(self.movers.len());
        for &Bond { slot, party, .. } in &*listed {
            sets.join(slot as usize, party.slot().unwrap_or(slot) as usize);
        }
        let roots = listed.iter().map(|bond| sets.root_of(bond.slot as usize) as u32);
        let mut places = Vec::from_iter(roots.zip(0u32..));
        places.sort_by_key(|&(root, _)| root);

        for places in places.chunk_by(|a, b| a.0 == b.0) {
            let places = places.iter().map(|&(_, place)| place as usize);
            self.set_out(places, listed, &mut island);
            visit(self, &mut island, listed);
        }
        self.sustained.bonds = bonds;
        if self.step.now < TICK {
            self.sustained.island = island;
        }
    }

    fn set_out(
        &mut self,
        places: impl ExactSizeIterator<Item = usize>,
        bonds: &mut [Bond],
        into: &mut Island,
    ) {
        let Island { group, slots, links } = into;
        group.clear();
        slots.clear();
        links.clear();
        group.contacts.reserve(places.len());
        links.reserve(places.len());
        let pull = self.laws.gravity.length() * self.substep();
        for place in places {
            let Bond { slot, party, .. } = bonds[place];
            let separation = self.separation(slot, party);
            let mut seat = |slot: u32| {
                let tag = &mut self.tags[slot as usize];
                if tag.seat == 0 {
                    tag.seat = group.add(self.movers[slot as usize].velocity, tag.mass) as u32;
                    slots.push(slot);
                }
                tag.seat as usize
            };
            let (a, b) = (party.slot().map_or(WALLS, &mut seat), seat(slot));
            let noise = separation.noise() + 1e-12 * pull;
            group.contacts.push(Contact::new(a, b, separation.normal, noise));
            let opening_impulse = take(&mut bonds[place].opening_impulse);
            links.push(Link {
                bond: place,
                gap: separation.gap,
                radius: separation.radius,
                opening_impulse,
            });
        }
        slots.iter().for_each(|&slot| self.tags[slot as usize].seat = 0);
    }
}
