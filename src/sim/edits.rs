//! Live edits of components, and the checks that keep them from breaking the world.

use std::any::TypeId;

use bevy::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

use super::{
    bodies::{Metaball, Position, TYPED_OVERLAP},
    cells::{Cell, Inside},
    fireworks::{Firework, Shells},
    ids::{Directory, Id},
    impacts::Physics,
    settings::Arena,
};
use crate::physics::search::Circle;

/// A new value for one component. Any component that reflects `Component`, `Serialize` and
/// `Deserialize` can be edited.
#[derive(Clone, Debug, PartialEq, Serialize)]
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
}

fn check(world: &mut World, entity: Entity, value: &dyn Reflect) -> Result<(), String> {
    if let Some(firework) = value.downcast_ref::<Firework>() {
        world.resource::<Shells>().find(&firework.shell)?;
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
    if world.resource::<Arena>().confine(centre, 0.0) != centre {
        return Err("that is outside the arena".into());
    }
    radius.map_or(Ok(()), |radius| check_room(world, entity, Circle { centre, radius }))
}

fn check_room(world: &mut World, entity: Entity, circle: Circle) -> Result<(), String> {
    if world.resource::<Physics>().walls().cutting(circle, TYPED_OVERLAP).is_some() {
        return Err("it would be inside a wall".into());
    }
    let mut others =
        world.query_filtered::<(Entity, &Name, &Position, &Metaball), Without<Inside>>();
    let overlapped = others.iter(world).find(|&(other, _, position, ball)| {
        other != entity && circle.overlaps(ball.circle(position), TYPED_OVERLAP)
    });
    overlapped.map_or(Ok(()), |(_, name, ..)| Err(format!("it would be on top of {name}")))
}
