//! A firework from its launch until it bursts.

use bevy::{math::DVec2, prelude::*};
use rand::{RngExt, seq::IteratorRandom};
use serde::{Deserialize, Serialize};

use super::Shells;
use crate::{
    physics::{TICK, flight::Flight},
    sim::{
        bodies::{Position, Velocity},
        clock::Clock,
        happenings::{Happening, Kind},
        ids::Directory,
        limits,
        settings::{Arena, Seed},
    },
};

/// Seconds that a rocket takes to the lowest and to the highest place in the arena.
const RISE_TIME: [f64; 2] = [0.5, 0.95];
/// How far to the side of its target a rocket may start, as a share of the climb.
const SLANT: f64 = 0.18;
/// A rocket's starting speed beside its mean speed. At 2 it would come to a stop as it bursts.
const KICK: f64 = 1.75;

/// A rocket, and after its burst the owner of its sparks.
#[derive(Component, Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Serialize, Deserialize)]
#[require(Position, Velocity)]
pub struct Firework {
    /// The name of its shell.
    pub shell: String,
}

/// Carried by a firework that has yet to burst.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Serialize, Deserialize)]
pub struct Fuse {
    /// Where it will burst.
    #[serde(deserialize_with = "limits::coordinate")]
    pub target: DVec2,
    /// Seconds until it does.
    #[serde(deserialize_with = "limits::seconds")]
    pub remaining: f64,
}

pub fn launch(world: &mut World, target: DVec2, shell: Option<String>) -> Result<(), String> {
    let shells = world.resource::<Shells>();
    if let Some(name) = &shell {
        shells.find(name)?;
    }
    let id = world.resource_mut::<Directory>().issue();
    let mut rng = world.resource::<Seed>().generator(!id.0);
    let picked = world.resource::<Shells>().keys().choose(&mut rng).cloned();
    let shell = shell.or(picked).ok_or("there are no shells")?.to_lowercase();

    let arena = world.resource::<Arena>();
    let target = arena.confine(target, 0.0);
    let climb = target.y + arena.size.y / 2.0;
    let start =
        arena.confine(target + climb * DVec2::new(rng.random_range(-SLANT..SLANT), -1.0), 0.0);
    let remaining = RISE_TIME[0].lerp(RISE_TIME[1], climb / arena.size.y);
    let velocity = (target - start) / remaining * DVec2::new(1.0, KICK);

    let name = Name::new(format!("{shell} {}", id.0));
    world.spawn((
        id,
        name,
        Firework { shell },
        Fuse { target, remaining },
        Position(start),
        Velocity(velocity),
    ));
    let time = world.resource::<Clock>().time();
    world.write_message(Happening { time, kind: Kind::Launch(id) });
    Ok(())
}

/// Each rocket takes the one parabola that ends on its target as the fuse does, so it still gets
/// there after an edit.
pub fn fly_rockets(
    arena: Res<Arena>,
    mut rockets: Query<(&mut Position, &mut Velocity, &mut Fuse)>,
) {
    for (mut position, mut velocity, mut fuse) in &mut rockets {
        let time = fuse.remaining;
        if time < 1.5 * TICK {
            (position.0, velocity.0, fuse.remaining) =
                (arena.confine(fuse.target, 0.0), DVec2::ZERO, 0.0);
        } else {
            let acceleration = 2.0 * (fuse.target - position.0 - velocity.0 * time) / (time * time);
            let flight =
                Flight { position: position.0, velocity: velocity.0, acceleration }.after(TICK);
            (position.0, velocity.0, fuse.remaining) =
                (flight.position, flight.velocity, time - TICK);
        }
    }
}
