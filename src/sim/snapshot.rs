//! The whole simulation at a boundary between ticks. Hashes, saves and rewinding all use it.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    actions::Programme,
    clock::Clock,
    ecosystem::{Founders, Ledger},
    fireworks::{Picks, Shells},
    ids::{Directory, Id},
    impacts::{self, Physics},
    records::Record,
    settings::{Arena, Life, Pyrotechnics, Seed},
    walls,
};
use crate::physics::engine::Memory;

/// A world that can be put back bit for bit.
#[derive(Clone, Debug, Default, Serialize)]
#[expect(missing_docs, reason = "each field is the resource of the same name")]
pub struct Snapshot {
    pub seed: Seed,
    pub arena: Arena,
    pub life: Life,
    pub pyrotechnics: Pyrotechnics,
    pub shells: Shells,
    pub programme: Programme,
    pub founders: Founders,
    pub ledger: Ledger,
    pub counts: Counts,
    pub memory: Memory,
    /// In the order of their ids.
    pub records: Vec<Record>,
}

/// How many of each thing there have been so far.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Counts {
    /// Ticks.
    pub ticks: u64,
    /// Ids handed out.
    pub ids: u64,
    /// Impacts.
    pub impacts: u64,
    /// Shells that the world picked.
    pub picks: u64,
}

impl Snapshot {
    /// Takes one. The world should be between ticks.
    pub fn of(world: &World) -> Self {
        let mut query =
            world.try_query::<(&Id, EntityRef)>().expect("the simulation registers `Id`");
        let mut entities = Vec::from_iter(query.iter(world));
        entities.sort_unstable_by_key(|&(id, _)| id);
        let physics = world.resource::<Physics>();
        Self {
            seed: *world.resource(),
            arena: *world.resource(),
            life: *world.resource(),
            pyrotechnics: *world.resource(),
            shells: world.resource::<Shells>().clone(),
            programme: world.resource::<Programme>().clone(),
            founders: world.resource::<Founders>().clone(),
            ledger: *world.resource(),
            counts: Counts {
                ticks: world.resource::<Clock>().ticks,
                ids: world.resource::<Directory>().issued(),
                impacts: physics.impacts,
                picks: world.resource::<Picks>().0,
            },
            memory: physics.memory(),
            records: entities
                .into_iter()
                .map(|(&id, entity)| Record::of(world, id, entity))
                .collect(),
        }
    }

    /// Replaces whatever is in `world`.
    pub fn restore(&self, world: &mut World) {
        super::reset(world);
        world.insert_resource(self.seed);
        world.insert_resource(self.arena);
        world.insert_resource(self.life);
        world.insert_resource(self.pyrotechnics);
        world.insert_resource(self.shells.clone());
        world.insert_resource(self.programme.clone());
        world.insert_resource(self.founders.clone());
        world.insert_resource(self.ledger);
        world.insert_resource(Clock { ticks: self.counts.ticks, ..default() });
        world.insert_resource(Directory::having_issued(self.counts.ids));
        world.insert_resource(Picks(self.counts.picks));
        world.resource_mut::<Physics>().impacts = self.counts.impacts;
        Record::spawn_all(&self.records, world);

        walls::raise_now(world);
        if !self.memory.is_empty() {
            world
                .run_system_cached_with(impacts::resume, &self.memory)
                .expect("its resources are there");
        }
    }

    /// Equal for two worlds only if they match bit for bit, whatever the order of their entities.
    pub fn digest(&self) -> String {
        let mut hasher = std::io::BufWriter::new(blake3::Hasher::new());
        serde_json::to_writer(&mut hasher, self).expect("the state is plain data");
        hasher.into_inner().expect("hashing cannot fail").finalize().to_hex()[..32].to_owned()
    }
}
