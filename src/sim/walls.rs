//! Wall segments as entities.

use bevy::{math::DVec2, prelude::*};
use serde::{Deserialize, Serialize};

use super::{ids::Id, impacts::Physics, limits, settings::Arena};
use crate::physics::walls::{Segment, Walls};

/// A straight wall with no thickness.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[reflect(Component)]
pub struct Wall {
    /// One end.
    #[serde(deserialize_with = "limits::coordinate")]
    pub from: DVec2,
    /// The other end.
    #[serde(deserialize_with = "limits::coordinate")]
    pub to: DVec2,
}

impl Wall {
    /// The wall as the engine sees it.
    pub fn segment(&self, id: Id) -> Segment {
        Segment { id: id.0, from: self.from, to: self.to }
    }
}

pub(super) fn walls_changed(
    arena: Res<Arena>,
    changed: Query<(), Changed<Wall>>,
    mut removed: RemovedComponents<Wall>,
) -> bool {
    removed.read().count() > 0 || arena.is_changed() || !changed.is_empty()
}

pub(crate) fn raise_walls(
    arena: Res<Arena>,
    walls: Query<(&Id, &Wall)>,
    mut physics: ResMut<Physics>,
) {
    physics.set_walls(Walls::new(arena.size, walls.iter().map(|(&id, wall)| wall.segment(id))));
}
