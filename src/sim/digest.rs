//! A fingerprint of the whole simulation state.

use bevy::prelude::*;

use super::{
    actions::Programme,
    bodies::{Hue, Metaball, Position, Velocity},
    cells::{Cell, Inside, Struggle},
    clock::Clock,
    ecosystem::{
        Dividing, Ember, Fading, Founders, Fuel, Genes, Intent, Ledger, Lineage, Vitality,
    },
    fireworks::{Figure, Firework, Flame, Fuse, Particle, Picks, Shells, SparkOf, Split},
    ids::{Directory, Id},
    impacts::Physics,
    settings::{Arena, Life, Pyrotechnics, Seed},
    walls::Wall,
};

/// Equal for two worlds only if they match bit for bit, whatever the order of their entities.
pub fn digest(world: &World) -> String {
    let physics = world.resource::<Physics>();
    let bonds: Vec<_> = physics
        .bonds()
        .map(|(ids, bond)| (ids, bond.load, bond.idle, bond.calm, bond.from_pile))
        .collect();
    let resources = (
        (world.resource::<Clock>().ticks, world.resource::<Directory>().issued(), physics.impacts),
        (world.resource::<Seed>(), world.resource::<Arena>(), world.resource::<Life>()),
        (world.resource::<Pyrotechnics>(), world.resource::<Programme>(), bonds),
        (world.resource::<Shells>(), world.resource::<Picks>()),
        (world.resource::<Ledger>(), world.resource::<Founders>()),
    );

    let mut query = world.try_query::<(&Id, EntityRef)>().expect("the simulation registers `Id`");
    let mut entities: Vec<_> = query.iter(world).collect();
    entities.sort_unstable_by_key(|&(id, _)| id);
    let entities = entities.iter().map(|(id, entity)| {
        let links =
            [entity.get::<Inside>().map(|link| link.0), entity.get::<SparkOf>().map(|link| link.0)];
        (
            (id, entity.get::<Name>(), links.map(|link| world.get::<Id>(link?))),
            (
                entity.get::<Position>(),
                entity.get::<Velocity>(),
                entity.get::<Metaball>(),
                entity.get::<Hue>(),
            ),
            (entity.get::<Cell>(), entity.get::<Struggle>(), entity.get::<Wall>()),
            (entity.get::<Firework>(), entity.get::<Fuse>(), entity.get::<Particle>()),
            (entity.get::<Figure>(), entity.get::<Flame>(), entity.get::<Split>()),
            (
                entity.get::<Genes>(),
                entity.get::<Vitality>(),
                entity.get::<Intent>(),
                entity.get::<Lineage>(),
            ),
            (
                entity.get::<Dividing>(),
                entity.get::<Fading>(),
                entity.get::<Ember>(),
                entity.get::<Fuel>(),
            ),
        )
    });

    let mut hasher = std::io::BufWriter::new(blake3::Hasher::new());
    serde_json::to_writer(&mut hasher, &(resources, Vec::from_iter(entities)))
        .expect("the state is plain data");
    hasher.into_inner().expect("hashing cannot fail").finalize().to_hex()[..32].to_owned()
}
