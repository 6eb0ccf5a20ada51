//! The sustained contacts.

use bevy::platform::collections::HashSet;

use super::Party;
use crate::physics::search::make_room;

/// A sustained contact.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bond {
    /// The ids of its two sides, the lower first.
    pub key: [u64; 2],
    /// The force it carried in the last substep.
    pub load: f64,
    /// Substeps in a row in which it carried none.
    pub idle: u8,
    /// Seconds for which its island has been still.
    pub calm: f64,
    /// Whether it has ever been part of a pile.
    pub from_pile: bool,
    /// Its impulse in the first half of this substep.
    pub opening_impulse: f64,
    pub slot: u32,
    pub party: Party,
}

impl Bond {
    /// One that has carried nothing yet.
    pub fn new(key: [u64; 2], slot: u32, party: Party) -> Self {
        Self {
            key,
            load: 0.0,
            idle: 0,
            calm: 0.0,
            from_pile: false,
            opening_impulse: 0.0,
            slot,
            party,
        }
    }
}

/// They are solved in the order of their keys. Those made or broken in mid-step are only noted, and
/// the list is put in order when it is next needed.
#[derive(Clone, Default)]
pub(super) struct Bonds {
    list: Vec<Bond>,
    /// The keys of those in the list that are broken.
    broken: Vec<[u64; 2]>,
    keys: HashSet<[u64; 2]>,
}

impl Bonds {
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    #[inline]
    pub fn contains(&self, key: [u64; 2]) -> bool {
        self.keys.contains(&key)
    }

    /// Adds it unless its two sides are bonded already. Returns whether it did.
    pub fn insert(&mut self, bond: Bond) -> bool {
        let fresh = self.keys.insert(bond.key);
        let length = self.list.len() + 1;
        make_room(&mut self.list, length);
        self.list.extend(fresh.then_some(bond));
        fresh
    }

    pub fn remove(&mut self, key: [u64; 2]) {
        self.broken.extend(self.keys.take(&key));
        if self.broken.len() > self.keys.len() {
            self.retain(|_| true);
        }
    }

    /// Puts them in order, and keeps those that `keep` picks.
    pub fn retain(&mut self, mut keep: impl FnMut(&mut Bond) -> bool) {
        // The sort is stable, so a bond that was broken and made again is met broken first.
        self.list.sort_by_key(|bond| bond.key);
        self.broken.sort_unstable();
        let mut broken = self.broken.drain(..).peekable();
        self.list.retain_mut(|bond| {
            broken.next_if_eq(&bond.key).is_none() && (keep(bond) || !self.keys.remove(&bond.key))
        });
    }

    /// All of them, in order. Call it straight after [`Self::retain`].
    pub fn in_order(&mut self) -> &mut [Bond] {
        debug_assert!(self.broken.is_empty() && self.list.is_sorted_by_key(|bond| bond.key));
        &mut self.list
    }

    /// A copy of them all, in order, at any time.
    pub fn to_vec(&self) -> Vec<Bond> {
        let mut copy = self.clone();
        copy.retain(|_| true);
        copy.list
    }

    /// Forgets for how long they have been still.
    pub fn stir(&mut self) {
        self.list.iter_mut().for_each(|bond| bond.calm = 0.0);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;

    #[test]
    fn bonds_made_and_broken_at_random_end_as_they_would_in_a_sorted_map() {
        let mut rng = Pcg32::seed_from_u64(3);
        let (mut bonds, mut map) = (Bonds::default(), BTreeMap::new());
        for turn in 0..5000 {
            let key = [rng.random_range(0..4), rng.random_range(4..8)];
            if rng.random_bool(0.6) {
                let fresh = bonds.insert(Bond::new(key, turn, Party::Wall(0)));
                assert_eq!(fresh, *map.entry(key).or_insert(turn) == turn);
            } else {
                bonds.remove(key);
                map.remove(&key);
            }
            if turn % 50 == 0 {
                bonds.retain(|bond| bond.slot % 7 != 0);
                map.retain(|_, slot| *slot % 7 != 0);
            }
            let listed = bonds.to_vec();
            itertools::assert_equal(listed.iter().map(|bond| (&bond.key, &bond.slot)), &map);
            assert_eq!(bonds.contains(key), map.contains_key(&key));
        }
    }
}
