//! The sustained contacts, by the ids of their two sides, the lower first.

use std::collections::BTreeMap;

use bevy::platform::collections::HashSet;

use super::Party;

/// A sustained contact.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bond {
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

/// They are solved in the order of their keys. The set is for asking after one, which is done far
/// more often than anything else.
#[derive(Default)]
pub(super) struct Bonds {
    ordered: BTreeMap<[u64; 2], Bond>,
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

    pub fn insert(&mut self, key: [u64; 2], bond: Bond) {
        self.ordered.insert(key, bond);
        self.keys.insert(key);
    }

    pub fn remove(&mut self, key: [u64; 2]) {
        self.ordered.remove(&key);
        self.keys.remove(&key);
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&[u64; 2], &mut Bond) -> bool) {
        self.ordered.retain(|key, bond| keep(key, bond) || !self.keys.remove(key));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[u64; 2], &Bond)> {
        self.ordered.iter()
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Bond> {
        self.ordered.values_mut()
    }
}
