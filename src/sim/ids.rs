//! Identity that does not depend on `Entity`.

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    platform::collections::HashMap,
    prelude::*,
};
use serde::{Deserialize, Serialize};

use crate::physics::{
    engine::Impact,
    walls::{SIDE_NAMES, SIDES},
};

/// Marks an entity as part of the simulation. The same scene and actions give the same ids, and
/// wherever an order is needed it is theirs.
#[derive(
    Component,
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Reflect,
    Serialize,
    Deserialize,
)]
#[component(immutable, on_add = enrol, on_remove = strike_off)]
pub struct Id(pub u64);

/// Hands out ids and finds their entities.
#[derive(Resource, Default)]
pub struct Directory {
    issued: u64,
    entities: HashMap<Id, Entity>,
}

impl Directory {
    /// An empty one that has handed out this many ids.
    pub fn having_issued(issued: u64) -> Self {
        Self { issued, ..default() }
    }

    /// How many entities there are.
    pub fn count(&self) -> usize {
        self.entities.len()
    }

    /// An id that has never been used.
    pub fn issue(&mut self) -> Id {
        self.issued += 1;
        Id(SIDES as u64 + self.issued - 1)
    }

    /// How many ids have been handed out.
    pub fn issued(&self) -> u64 {
        self.issued
    }

    /// The entity with this id, if it still exists.
    pub fn find(&self, id: Id) -> Option<Entity> {
        self.entities.get(&id).copied()
    }
}

fn enrol(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let id = *world.get::<Id>(entity).expect("this is its hook");
    world.resource_mut::<Directory>().entities.insert(id, entity);
}

fn strike_off(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let id = *world.get::<Id>(entity).expect("this is its hook");
    world.resource_mut::<Directory>().entities.remove(&id);
}

/// The name of the entity or the side that has this id.
pub fn name_of(world: &World, id: Id) -> &str {
    let entity = || Some(world.get::<Name>(world.resource::<Directory>().find(id)?)?.as_str());
    SIDE_NAMES.get(id.0 as usize).copied().or_else(entity).unwrap_or("something now gone")
}

/// The names of an impact's bodies, and then of its walls.
pub fn names_in<'w>(world: &'w World, impact: &Impact) -> Vec<&'w str> {
    let ids = impact.bodies.iter().map(|body| body.id).chain(impact.walls.iter().copied());
    ids.map(|id| name_of(world, Id(id))).collect()
}
