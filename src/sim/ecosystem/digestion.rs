//! A hunter drains its prey, which lives if it fights free with anything left.

use bevy::prelude::*;

use super::{Genes, Intent, Ledger, Vitality, energy::embers};
use crate::{
    physics::TICK,
    sim::cells::{Inside, Prey},
};

/// Embers a second that a stomach takes from each prey, for each unit of its size squared.
const APPETITE: f64 = 9.0;
/// The share of that which the hunter keeps.
const YIELD: f64 = 0.85;
/// Seconds for which it rests after its prey is gone, when it is full. An empty one does not.
const NAP: f64 = 7.0;

pub fn digest(
    mut hunters: Query<(&Genes, &Prey, &mut Vitality, &mut Intent), Without<Inside>>,
    mut swallowed: Query<&mut Vitality, With<Inside>>,
    mut ledger: ResMut<Ledger>,
) {
    for (genes, prey, mut vitality, mut intent) in &mut hunters {
        let (bite, mut prey) = (
            embers(APPETITE * genes.size * genes.size * TICK).max(1),
            swallowed.iter_many_mut(prey.iter()),
        );
        while let Some(mut prey) = prey.fetch_next() {
            let taken = prey.take(bite);
            let kept = (taken as f64 * YIELD) as u64;
            vitality.energy += kept;
            ledger.spent += taken - kept;
        }
        intent.rest_for = NAP * vitality.fullness(genes).min(1.0);
    }
}
