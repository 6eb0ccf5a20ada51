//! Generalized Reflections: Smith, Kaufman, Vouga, Tamstorf and Grinspun, "Reflections on
//! Simultaneous Impact", 2012.

use super::Group;

/// A round ignores contacts that approach this much slower than the fastest. Otherwise a cradle
/// whose second ball drifts by a millionth would behave as one solid lump.
const NEAR_TIE: f64 = 1e-4;

impl Group {
    /// Mixes the elastic and the dead outcome by `restitution`. Returns the energy lost to a jam.
    pub(super) fn compose(&mut self, restitution: f64, rounds: usize) -> f64 {
        if restitution == 1.0 {
            return self.reflect(rounds);
        }
        let mut elastic = self.clone();
        self.project();
        if restitution == 0.0 {
            return 0.0;
        }
        let jam_loss = elastic.reflect(rounds);
        self.blend(&elastic, restitution);
        jam_loss * restitution * restitution
    }

    /// Reflects about the approaching contacts until there are none.
    fn reflect(&mut self, rounds: usize) -> f64 {
        let scales: Vec<_> =
            (0..self.contacts.len()).map(|contact| self.mobility(contact).sqrt().recip()).collect();
        let mut chosen = Vec::new();
        for _ in 0..rounds {
            chosen.clear();
            chosen.extend((0..self.contacts.len()).filter(|&contact| self.approaches(contact)));
            let scaled = |&contact: &usize| self.approach(contact) * scales[contact];
            let Some(fastest) = chosen.iter().map(scaled).reduce(f64::max) else {
                return 0.0;
            };
            chosen.retain(|contact| scaled(contact) >= NEAR_TIE * fastest);
            self.project_past(&chosen, 1.0);
        }
        self.project()
    }
}
