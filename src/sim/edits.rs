//! Live edits of components, and the checks that keep them from breaking the world.

use std::any::TypeId;

use bevy::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

use super::{
    bodies::{Metaball, Position},
    cells::{Cell, Inside},
    ecosystem::Genes,
    fireworks::{Firework, Shells},
    ids::{Directory, Id},
    room,
    settings::Arena,
    walls::{self, Wall},
};
use crate::physics::search::Circle;

/// A new value for one component. Any component that reflects `Component`, `Serialize` and
/// `Deserialize` can be edited.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    id: Id,
    component: String,
    value: toml::Value,
}

impl Edit {
    /// An edit that gives the entity with `id` this `component`, if its type is editable.
    pub fn new(
        id: Id,
        component: &dyn Reflect,
        registry: &bevy::reflect::TypeRegistry,
    ) -> Option<Self> {
        let serialize = registry.get_type_data::<ReflectSerialize>(component.type_id())?;
        let value = toml::Value::try_from(&*serialize.get_serializable(component)).ok()?;
        Some(Self { id, component: component.reflect_type_path().to_owned(), value })
    }

    /// Whether both change the same component of the same entity.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        (self.id, &self.component) == (other.id, &other.component)
    }

    pub(super) fn apply(self, world: &mut World) -> Result<(), String> {
        let entity = world.resource::<Directory>().find(self.id).ok_or("it no longer exists")?;
        let registry = world.resource::<AppTypeRegistry>().clone();
        let registry = registry.read();
        let (deserialize, reflect) = registry
            .get_with_type_path(&self.component)
            .and_then(|entry| {
                entry.data::<ReflectDeserialize>().zip(entry.data::<ReflectComponent>())
            })
            .filter(|(_, reflect)| reflect.contains(world.entity(entity)))
            .ok_or_else(|| format!("it has no editable {}", self.component))?;
        let value =
            deserialize.deserialize(self.value).map_err(|error| error.message().to_owned())?;

        check(world, entity, &*value)?;
        if let Some(new) = value.downcast_ref::<Metaball>() {
            resize_cell(world.entity_mut(entity), new.radius);
        }
        reflect.insert(&mut world.entity_mut(entity), value.as_partial_reflect(), &registry);
        walls::raise_now(world);
        Ok(())
    }
}

/// Passes settings through the limits that a scene file is held to.
pub(super) fn within_limits<T: Serialize + DeserializeOwned>(settings: &T) -> Result<T, String> {
    let value = toml::Value::try_from(settings).map_err(|error| error.to_string())?;
    value.try_into().map_err(|error: toml::de::Error| error.message().to_owned())
}

/// A cell's radius follows its size, so a new radius would not last without a size to match.
fn resize_cell(mut entity: EntityWorldMut, radius: f64) {
    let old = entity.get::<Metaball>().map_or(radius, |ball| ball.radius);
    if let Some(mut cell) = entity.get_mut::<Cell>() {
        cell.size *= radius / old;
    }
    if let Some(mut genes) = entity.get_mut::<Genes>() {
        genes.size *= radius / old;
    }
}

fn check(world: &mut World, entity: Entity, value: &dyn Reflect) -> Result<(), String> {
    if let Some(firework) = value.downcast_ref::<Firework>() {
        world.resource::<Shells>().find(&firework.shell)?;
    }
    if let Some(genes) = value.downcast_ref::<Genes>() {
        world.resource::<Shells>().find(&genes.shell)?;
    }
    if let Some(&wall) = value.downcast_ref::<Wall>()
        && room::for_wall(world, wall) != Some(wall)
    {
        return Err("it would have no length, leave the arena or cut through a body".into());
    }
    if ![TypeId::of::<Position>(), TypeId::of::<Metaball>()].contains(&value.type_id()) {
        return Ok(());
    }
    let current = world.entity(entity);
    if current.contains::<Inside>() {
        let moved = value.is::<Position>();
        return if moved {
            Err("swallowed prey goes where its struggle takes it".into())
        } else {
            Ok(())
        };
    }
    let centre = value
        .downcast_ref::<Position>()
        .or(current.get())
        .map_or_else(default, |position| position.0);
    let radius = value.downcast_ref::<Metaball>().or(current.get()).map(|ball| ball.radius);
    match radius {
        Some(radius) => room::for_body(world, Circle { centre, radius }, Some(entity)),
        None if world.resource::<Arena>().confine(centre, 0.0) == centre => Ok(()),
        None => Err("that is outside the arena".into()),
    }
}
