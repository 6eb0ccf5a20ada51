//! Who swallows whom.

use std::{cmp::Ordering, collections::BTreeMap};

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{Cell, FULL, Inside, Prey, Struggle, count};
use crate::{
    physics::engine::{Meal, Touch},
    sim::{
        bodies::Velocity,
        ecosystem::{Dividing, Genes, Intent, Mood},
        ids::{Directory, Id},
        settings::{Life, Seed},
    },
};

/// Sizes or speeds that differ by less than this share are equal.
const TIE: f64 = 1e-9;

/// The meals of this tick, in order, until [`eat`] serves them.
#[derive(Resource, Default)]
pub struct Meals(pub(in crate::sim) Vec<Meal>);

/// What it takes to say whether a meeting is a meal or a bounce.
#[derive(SystemParam)]
pub struct Diners<'w, 's> {
    directory: Res<'w, Directory>,
    life: Res<'w, Life>,
    cells: Query<
        'w,
        's,
        (&'static Cell, Option<&'static Prey>, Option<(&'static Genes, &'static Intent)>),
    >,
}

#[derive(Clone, Copy)]
struct Diner<'a> {
    slot: u32,
    girth: f64,
    safe: bool,
    living: Option<(&'a Genes, &'a Intent)>,
}

impl Diner<'_> {
    /// In an ecosystem only a hunter eats, only when it is awake, and only what fits.
    fn has_appetite_for(&self, prey: &Self) -> bool {
        self.living.zip(prey.living).is_none_or(|((genes, intent), (prey, _))| {
            intent.mood != Mood::Resting && genes.can_swallow(prey.body())
        })
    }
}

impl Diners<'_, '_> {
    /// The slots of each predator and its prey, among cells that touch at one instant.
    pub fn judge(&self, touches: &[Touch]) -> Vec<[u32; 2]> {
        let mut claims = BTreeMap::<u64, (Diner, Vec<Diner>)>::new();
        for touch in touches {
            let [Some(a), Some(b)] = [0, 1].map(|side| self.diner(touch, side)) else { continue };
            let (predator, prey, prey_id) =
                match compare(a.girth, b.girth).then(compare(touch.speeds[0], touch.speeds[1])) {
                    Ordering::Greater => (a, b, touch.ids[1]),
                    Ordering::Less => (b, a, touch.ids[0]),
                    Ordering::Equal => continue,
                };
            if !prey.safe && predator.has_appetite_for(&prey) {
                claims.entry(prey_id).or_insert((prey, Vec::new())).1.push(predator);
            }
        }
        let meals: Vec<_> = claims
            .into_values()
            .filter_map(|(prey, predators)| Some([sole_largest(&predators)?.slot, prey.slot]))
            .collect();
        meals.iter().copied().filter(|&[_, prey]| !eats_itself(prey, &meals)).collect()
    }

    fn diner(&self, touch: &Touch, side: usize) -> Option<Diner<'_>> {
        let (cell, prey, living) =
            self.cells.get(self.directory.find(Id(touch.ids[side]))?).ok()?;
        Some(Diner {
            slot: touch.slots[side],
            girth: living.map_or(cell.girth(prey, &self.life), |(genes, _)| genes.body()),
            living,
            safe: cell.safe_for > 0.0,
        })
    }
}

fn compare(a: f64, b: f64) -> Ordering {
    if (a - b).abs() <= TIE * a.abs().max(b.abs()) { Ordering::Equal } else { a.total_cmp(&b) }
}

fn sole_largest<'a>(diners: &'a [Diner<'a>]) -> Option<&'a Diner<'a>> {
    let largest = diners.iter().max_by(|a, b| a.girth.total_cmp(&b.girth))?;
    let equals = diners.iter().filter(|diner| compare(diner.girth, largest.girth).is_eq());
    (equals.count() == 1).then_some(largest)
}

/// Equal cells chasing each other in a ring would each end up inside the next.
fn eats_itself(prey: u32, meals: &[[u32; 2]]) -> bool {
    let predator_of = |slot: &u32| meals.iter().find(|meal| meal[1] == *slot).map(|meal| meal[0]);
    std::iter::successors(predator_of(&prey), predator_of)
        .take(meals.len())
        .any(|slot| slot == prey)
}

pub fn eat(
    mut commands: Commands,
    mut meals: ResMut<Meals>,
    mut predators: Query<(&mut Velocity, Option<&Prey>)>,
    directory: Res<Directory>,
    life: Res<Life>,
    seed: Res<Seed>,
) -> Result {
    let mut eaten = bevy::ecs::entity::EntityHashMap::<usize>::default();
    for meal in meals.0.drain(..) {
        let find = |id| directory.find(Id(id)).ok_or("a diner vanished in mid-tick");
        let (predator, prey) = (find(meal.predator.id)?, find(meal.prey.id)?);
        let (mut velocity, held) = predators.get_mut(predator)?;
        let total = eaten.entry(predator).or_insert(count(held));
        *total += 1;
        if *total <= FULL {
            velocity.0 *= life.slowdown;
        }
        let mut rng = seed.generator(meal.prey.id ^ meal.prey.position.x.to_bits());
        commands
            .entity(prey)
            .remove::<Dividing>()
            .insert((Inside(predator), Struggle::begin(&meal, &mut rng)));
    }
    Ok(())
}
