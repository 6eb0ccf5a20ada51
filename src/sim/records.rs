//! One entity as plain data, with ids in place of links.

use bevy::{math::DVec2, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    bodies::{Ball, Hue, Listed, Metaball, Position, Velocity},
    cells::{Cell, Inside, Struggle},
    ecosystem::{Dividing, Ember, Fading, Fuel, Genes, Intent, Lineage, Mother, Vitality},
    fireworks::{Figure, Firework, Flame, Fuse, Particle, SparkOf, Split},
    hands::Held,
    ids::{Directory, Id},
    limits,
    walls::Wall,
};

/// Lists the components that are saved as they are. Adding one here is all it takes for hashes,
/// saves and rewinding to cover it.
macro_rules! record {
    ($($field:ident: $component:ty,)*) => {
        /// Everything about one entity.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[expect(missing_docs, reason = "each field is the component or link of the same name")]
        pub struct Record {
            pub id: u64,
            #[serde(skip_serializing_if = "Option::is_none")]
            pub name: Option<String>,
            #[serde(deserialize_with = "limits::coordinate", skip_serializing_if = "Option::is_none")]
            pub position: Option<DVec2>,
            #[serde(deserialize_with = "limits::reached_velocity", skip_serializing_if = "Option::is_none")]
            pub velocity: Option<DVec2>,
            #[serde(skip_serializing_if = "Option::is_none")]
            pub inside: Option<Id>,
            #[serde(skip_serializing_if = "Option::is_none")]
            pub spark_of: Option<Id>,
            /// The order of a file's bodies says this, and it has no bearing on what happens.
            #[serde(skip)]
            pub listed: Option<usize>,
            $(
                #[serde(skip_serializing_if = "Option::is_none")]
                pub $field: Option<$component>,
            )*
        }

        impl Record {
            /// The record of an entity of the simulation.
            pub fn of(world: &World, id: Id, entity: EntityRef) -> Self {
                let id_of = |entity| world.get::<Id>(entity).copied();
                Self {
                    id: id.0,
                    name: entity.get::<Name>().map(Name::to_string),
                    position: entity.get::<Position>().map(|position| position.0),
                    velocity: entity.get::<Velocity>().map(|velocity| velocity.0),
                    inside: entity.get::<Inside>().and_then(|link| id_of(link.0)),
                    spark_of: entity.get::<SparkOf>().and_then(|link| id_of(link.0)),
                    listed: entity.get::<Listed>().map(|listed| listed.0),
                    $($field: entity.get::<$component>().cloned(),)*
                }
            }

            fn insert_components(&self, entity: &mut EntityWorldMut) {
                $(insert(entity, self.$field.clone());)*
            }
        }
    };
}

record! {
    metaball: Metaball,
    hue: Hue,
    wall: Wall,
    held: Held,
    cell: Cell,
    struggle: Struggle,
    firework: Firework,
    fuse: Fuse,
    figure: Figure,
    particle: Particle,
    flame: Flame,
    split: Split,
    genes: Genes,
    vitality: Vitality,
    intent: Intent,
    lineage: Lineage,
    mother: Mother,
    dividing: Dividing,
    fading: Fading,
    ember: Ember,
    fuel: Fuel,
}

fn insert(entity: &mut EntityWorldMut, component: Option<impl Component>) {
    if let Some(component) = component {
        entity.insert(component);
    }
}

impl Record {
    /// Spawns the entities of `records`, and then links them.
    pub(super) fn spawn_all(records: &[Self], world: &mut World) {
        for record in records {
            let entity = &mut world.spawn(Id(record.id));
            insert(entity, record.name.clone().map(Name::new));
            insert(entity, record.position.map(Position));
            insert(entity, record.velocity.map(Velocity));
            insert(entity, record.listed.map(Listed));
            insert(entity, (record.metaball.is_some() && record.cell.is_none()).then_some(Ball));
            record.insert_components(entity);
        }
        for record in records.iter().filter(|record| record.inside.or(record.spark_of).is_some()) {
            let links = [Some(Id(record.id)), record.inside, record.spark_of];
            let [own, predator, firework] = links.map(|id| world.resource::<Directory>().find(id?));
            let entity = &mut world.entity_mut(own.expect("it was just spawned"));
            insert(entity, predator.map(Inside));
            insert(entity, firework.map(SparkOf));
        }
    }
}
