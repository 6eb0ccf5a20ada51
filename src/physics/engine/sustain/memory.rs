//! All that the engine carries from one tick to the next, by id, so that it can be saved.

use std::collections::HashMap;

use bevy::math::DVec2;
use serde::{Deserialize, Serialize};

use super::{Bond, Engine, Hold, Party};

/// The sustained contacts, and the bodies in them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Memory {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    contact: Vec<SavedBond>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    body: Vec<SavedHold>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedBond {
    between: [u64; 2],
    load: f64,
    idle: u8,
    calm: f64,
    from_pile: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedHold {
    id: u64,
    drive: DVec2,
    stirred: bool,
    piled: bool,
}

impl Memory {
    /// Whether there are no sustained contacts.
    pub fn is_empty(&self) -> bool {
        self.contact.is_empty()
    }

    /// Takes in the rest of a memory that was read in parts.
    pub fn append(&mut self, rest: Self) {
        self.contact.extend(rest.contact);
        self.body.extend(rest.body);
    }

    /// Whether every number in it is one that the engine could have left.
    pub fn is_sound(&self) -> bool {
        self.contact.iter().all(|bond| {
            bond.load.abs() < 1e60 && bond.calm >= 0.0 && bond.between[0] < bond.between[1]
        }) && self.contact.is_sorted_by(|a, b| a.between < b.between)
            && self.body.iter().all(|hold| hold.drive.is_finite())
    }
}

impl Engine {
    /// What it would take, besides the bodies and walls, to go on from here.
    pub fn memory(&self) -> Memory {
        let contacts = self.sustained.bonds.to_vec().into_iter().map(
            |Bond { key: between, load, idle, calm, from_pile, .. }| SavedBond {
                between,
                load,
                idle,
                calm,
                from_pile,
            },
        );
        let bodies = itertools::izip!(&self.movers, &self.tags, &self.sustained.holds);
        let held = bodies.filter(|(mover, tag, _)| tag.present && mover.is_held());
        let mut body = Vec::from_iter(held.map(|(mover, tag, &Hold { drive, stirred, .. })| {
            SavedHold { id: tag.id, drive, stirred, piled: mover.piled }
        }));
        body.sort_unstable_by_key(|hold| hold.id);
        Memory { contact: contacts.collect(), body }
    }

    /// Takes up a memory in a new engine, once its walls are set and its bodies put. Contacts with
    /// things that are gone are dropped.
    pub fn remember(&mut self, memory: &Memory) {
        let slots: HashMap<u64, u32> = self.tags.iter().map(|tag| tag.id).zip(0..).collect();
        let party = |id| {
            slots
                .get(&id)
                .map(|&slot| Party::Body(slot))
                .or(self.walls.index_of(id).map(Party::Wall))
        };
        for &SavedBond { between, load, idle, calm, from_pile } in &memory.contact {
            let ([Some(party), Some(Party::Body(slot))] | [Some(Party::Body(slot)), Some(party)]) =
                between.map(party)
            else {
                continue;
            };
            for slot in party.slots_with(slot) {
                self.movers[slot as usize].bonds += 1;
            }
            let bond = Bond { load, idle, calm, from_pile, ..Bond::new(between, slot, party) };
            self.sustained.bonds.insert(bond);
        }
        for &SavedHold { id, drive, stirred, piled } in &memory.body {
            if let Some(slot) = slots.get(&id).map(|&slot| slot as usize) {
                self.movers[slot].piled = piled && self.movers[slot].is_held();
                self.sustained.holds[slot] = Hold { drive, stirred, ..Hold::default() };
            }
        }
    }
}
