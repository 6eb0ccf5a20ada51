//! Wall segments as entities.

use bevy::{math::DVec2, prelude::*};
use serde::{Deserialize, Serialize};

use super::{ids::Id, impacts::Physics, limits, settings::Arena};
use crate::physics::walls::{Segment, Walls};

/// A straight wall with no thickness.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[reflect(Component, Serialize, Deserialize)]
pub struct Wall {
    /// One end.
    #[serde(deserialize_with = "limits::coordinate")]
    #[reflect(@limits::COORDINATE)]
    pub from: DVec2,
    /// The other end.
    #[serde(deserialize_with = "limits::coordinate")]
    #[reflect(@limits::COORDINATE)]
    pub to: DVec2,
}

impl Wall {
    /// The wall as the engine sees it.
    pub fn segment(&self, id: Id) -> Segment {
        Segment { id: id.0, from: self.from, to: self.to }
    }
}

/// Tells the engine of the walls. Whatever changes one must call it.
pub(crate) fn raise_now(world: &mut World) {
    world.run_system_cached(raise_walls).expect("its resources are always there");
}

fn raise_walls(arena: Res<Arena>, walls: Query<(&Id, &Wall)>, mut physics: ResMut<Physics>) {
    physics.set_walls(Walls::new(arena.size, walls.iter().map(|(&id, wall)| wall.segment(id))));
}
