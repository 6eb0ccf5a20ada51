//! A hunter drains its prey, which lives if it fights free with anything left.

use bevy::prelude::*;

use super::{Genes, Intent, Ledger, Vitality};
use crate::{
    physics::TICK,
    sim::cells::{Inside, Prey},
};

/// The share of a full prey's energy that a stomach takes each second, if they were of one size.
const APPETITE: f64 = 0.12;
/// The share of that which the hunter keeps.
const YIELD: f64 = 0.85;
/// Seconds for which it rests after its prey is gone, when it is full and when it is empty.
const NAP: f64 = 10.0;
const SHORTEST_NAP: f64 = 3.0;

pub fn digest(
    mut hunters: Query<(&Genes, &Prey, &mut Vitality, &mut Intent), Without<Inside>>,
    mut swallowed: Query<(&mut Vitality, &Genes), With<Inside>>,
    mut ledger: ResMut<Ledger>,
) {
    for (genes, prey, mut vitality, mut intent) in &mut hunters {
        let mut prey = swallowed.iter_many_mut(prey.iter());
        while let Some((mut prey, prey_genes)) = prey.fetch_next() {
            let grip = (genes.body() / prey_genes.body()).sqrt();
            let taken =
                prey.take((APPETITE * grip * prey_genes.store() as f64 * TICK).ceil() as u64);
            let kept = (taken as f64 * YIELD) as u64;
            vitality.energy += kept;
            ledger.spent += taken - kept;
        }
        intent.rest_for = SHORTEST_NAP.lerp(NAP, vitality.fullness(genes).min(1.0));
    }
}
