//! A firework from its launch until it bursts.

use bevy::{math::DVec2, prelude::*};
use rand::{RngExt, seq::SliceRandom};
use serde::{Deserialize, Serialize};

use super::{Figure, Shells};
use crate::{
    physics::{TICK, flight::Flight},
    sim::{
        bodies::{Position, Velocity},
        clock::Clock,
        happenings::{Happening, Kind},
        ids::Directory,
        limits,
        settings::{Arena, Seed, Stream},
    },
};

/// Seconds that a rocket takes to the lowest and to the highest place in the arena.
const RISE_TIME: [f64; 2] = [0.5, 0.95];
/// How far to the side of its target a rocket may start, as a share of the climb.
const SLANT: f64 = 0.18;
/// A rocket's starting speed beside its mean speed. At 2 it would come to a stop as it bursts.
const KICK: f64 = 1.75;
/// The fullest wobble: its sideways acceleration in the default arena, and its angular frequency.
const WOBBLE: (f64, f64) = (130.0, 30.0);
/// The shell that a world picks first, and the one that it never picks.
const OPENER: &str = "peony";
const PLAIN: &str = "classic";

/// A rocket, and after its burst the owner of its sparks.
#[derive(Component, Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Serialize, Deserialize)]
#[require(Position, Velocity)]
pub struct Firework {
    /// The name of its shell.
    pub shell: String,
    /// The factor on the size of its burst.
    #[serde(deserialize_with = "limits::power")]
    #[reflect(@limits::POWER)]
    pub power: f64,
    /// A place along the palette, which replaces the colours of its shell's outermost stars.
    #[serde(default, deserialize_with = "limits::share")]
    pub hue: Option<f64>,
}

/// Carried by a firework that has yet to burst.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Serialize, Deserialize)]
pub struct Fuse {
    /// Where it will burst.
    #[serde(deserialize_with = "limits::coordinate")]
    #[reflect(@limits::COORDINATE)]
    pub target: DVec2,
    /// Seconds until it gets there.
    #[serde(deserialize_with = "limits::seconds")]
    #[reflect(@limits::SECONDS)]
    pub remaining: f64,
    /// Seconds for which it then waits in the dark.
    #[serde(deserialize_with = "limits::seconds")]
    #[reflect(@limits::SECONDS)]
    pub pause: f64,
}

impl Fuse {
    pub(super) fn is_spent(&self) -> bool {
        self.remaining == 0.0 && self.pause == 0.0
    }
}

/// An order to send up a rocket.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Launch {
    /// Where it bursts.
    pub position: DVec2,
    /// The shell's name, or `None` for the next of the world's [`Picks`].
    pub shell: Option<String>,
    /// The factor on the size of its burst.
    pub power: f64,
    /// Where along the floor it starts, or `None` for somewhere below its target.
    pub from: Option<f64>,
    /// Words or a picture to burst in.
    pub figure: Option<Figure>,
}

/// How many shells the world has picked. It goes through them all before it repeats one.
#[derive(Resource, Default)]
pub struct Picks(pub u64);

impl Picks {
    fn next(&mut self, shells: &Shells, seed: Seed) -> String {
        let mut names = Vec::from_iter(shells.varied());
        let (round, place) = (self.0 / names.len() as u64, (self.0 % names.len() as u64) as usize);
        self.0 += 1;
        names.shuffle(&mut seed.stream(Stream::Picks, round));
        names.sort_by_key(|&name| name != OPENER);
        names[place].clone()
    }
}

impl Shells {
    /// The names to pick from when any shell will do.
    pub fn varied(&self) -> impl Iterator<Item = &String> {
        self.keys().filter(|&name| name != PLAIN)
    }
}

impl Launch {
    /// A shell of the usual size, picked by the world.
    pub fn at(position: DVec2) -> Self {
        Self { position, shell: None, power: 1.0, from: None, figure: None }
    }

    pub(in crate::sim) fn apply(self, world: &mut World) -> Result<(), String> {
        let (seed, arena) = (*world.resource::<Seed>(), *world.resource::<Arena>());
        let shell = match (self.shell, &self.figure) {
            (Some(name), _) => name.to_lowercase(),
            (None, Some(_)) => OPENER.to_owned(),
            (None, None) => world
                .resource_scope(|world, mut picks: Mut<Picks>| picks.next(world.resource(), seed)),
        };
        let pause = world.resource::<Shells>().find(&shell)?.pause;
        let id = world.resource_mut::<Directory>().issue();

        let target = arena.confine(self.position, 0.0);
        let climb = target.y + arena.size.y / 2.0;
        let below = target.x + climb * seed.stream(Stream::Slant, id.0).random_range(-SLANT..SLANT);
        let start = arena.confine(DVec2::new(self.from.unwrap_or(below), target.y - climb), 0.0);
        let remaining = RISE_TIME[0].lerp(RISE_TIME[1], climb / arena.size.y);
        let velocity = (target - start) / remaining * DVec2::new(1.0, KICK);

        let name = Name::new(format!("{shell} {}", id.0));
        let launched = Kind::Launch { firework: id, shell: shell.clone(), position: start };
        let mut rocket = world.spawn((
            (id, name, Position(start), Velocity(velocity)),
            Firework { shell, power: self.power, hue: None },
            Fuse { target, remaining, pause },
        ));
        if let Some(figure) = self.figure {
            rocket.insert(figure);
        }
        let time = world.resource::<Clock>().time();
        world.write_message(Happening { time, kind: launched });
        Ok(())
    }
}

/// Each rocket takes the one parabola that ends on its target as the fuse does, so it still gets
/// there after a wobble or an edit.
pub fn fly_rockets(
    arena: Res<Arena>,
    shells: Res<Shells>,
    mut rockets: Query<(&Firework, &mut Position, &mut Velocity, &mut Fuse)>,
) -> Result {
    for (firework, mut position, mut velocity, mut fuse) in &mut rockets {
        let time = fuse.remaining;
        if time == 0.0 {
            fuse.pause = (fuse.pause - TICK).max(0.0);
        } else if time < 1.5 * TICK {
            (position.0, velocity.0, fuse.remaining) =
                (arena.confine(fuse.target, 0.0), DVec2::ZERO, 0.0);
        } else {
            let wobble = shells.find(&firework.shell)?.wobble * WOBBLE.0 * arena.scale();
            let acceleration = 2.0 * (fuse.target - position.0 - velocity.0 * time) / (time * time)
                + DVec2::X * wobble * libm::sin(WOBBLE.1 * time);
            let flight =
                Flight { position: position.0, velocity: velocity.0, acceleration }.after(TICK);
            (position.0, velocity.0, fuse.remaining) =
                (flight.position, flight.velocity, time - TICK);
        }
    }
    Ok(())
}
