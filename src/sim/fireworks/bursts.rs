//! The instant a shell bursts: its sparks and its blast.

use std::f64::consts::{GOLDEN_RATIO, TAU};

use bevy::{math::DVec2, prelude::*};
use rand::{Rng, RngExt};

use super::{Firework, Fuse, Particle, Pattern, Shells, SparkOf, Stars};
use crate::sim::{
    bodies::{Position, Velocity},
    cells::{Cell, Inside},
    clock::Clock,
    happenings::{Burst, Happening, Kind},
    ids::{Directory, Id},
    settings::{Arena, Pyrotechnics, Seed},
};

/// The distance, in the default arena, at which a blast has faded to nothing.
const BLAST_REACH: f64 = 8.0;

/// How far inside the arena a shell bursts at the least, so that sparks start clear of the sides.
const SIDE_MARGIN: f64 = 0.05;

pub fn burst_fireworks(
    mut commands: Commands,
    mut directory: ResMut<Directory>,
    mut happenings: MessageWriter<Happening>,
    rockets: Query<(&Id, Entity, &Firework, &Fuse, &Position)>,
    mut cells: Query<(&Position, &mut Velocity), (With<Cell>, Without<Inside>)>,
    (shells, settings, arena, seed, clock): (
        Res<Shells>,
        Res<Pyrotechnics>,
        Res<Arena>,
        Res<Seed>,
        Res<Clock>,
    ),
) -> Result {
    let scale = arena.scale();
    let due = rockets.iter().sort::<&Id>().filter(|(.., fuse, _)| fuse.remaining == 0.0);
    for (&id, entity, firework, _, position) in due {
        let shell = shells.find(&firework.shell)?;
        let centre = arena.confine(position.0, SIDE_MARGIN * scale);
        let mut rng = seed.generator(id.0);
        let scheme = rng.random::<u16>() as usize;
        let colours = |stars: &Stars| stars.colours[scheme % stars.colours.len()];

        let mut sparks = Vec::new();
        for stars in &shell.stars {
            let turn = rng.random_range(0.0..TAU);
            for index in 0..stars.count {
                let particle = Particle {
                    age: 0.0,
                    life: rng.random_range(stars.life[0]..=stars.life[1]),
                    drag: stars.drag,
                    size: stars.size * scale,
                    trail: stars.trail,
                    since_bounce: 0.0,
                    colours: colours(stars).map(Color::from),
                };
                let velocity =
                    Velocity(heading(stars, index, turn, &mut rng) * stars.speed * scale);
                sparks.push((
                    directory.issue(),
                    particle,
                    Position(centre),
                    velocity,
                    SparkOf(entity),
                ));
            }
        }
        let burst = Burst {
            firework: id,
            shell: firework.shell.clone(),
            position: centre,
            colour: colours(&shell.stars[0])[0],
            sparks: sparks.len(),
        };
        happenings.write(Happening { time: clock.tick_end(), kind: Kind::Burst(burst) });
        commands.entity(entity).remove::<Fuse>();
        commands.spawn_batch(sparks);

        for (position, mut velocity) in &mut cells {
            let offset = (position.0 - centre) / (BLAST_REACH * scale);
            let strength = (1.0 - offset.length_squared()).max(0.0);
            velocity.0 +=
                offset.normalize_or_zero() * (settings.blast * scale * strength * strength);
        }
    }
    Ok(())
}

/// The velocity of one star of a layer, in units of the layer's speed.
fn heading(stars: &Stars, index: usize, turn: f64, rng: &mut impl Rng) -> DVec2 {
    let (angle, length) = match stars.pattern {
        Pattern::Circle => (rng.random_range(0.0..TAU), 1.0),
        // A Fibonacci lattice over the near half of the sphere, roughened so that no spiral shows.
        Pattern::Sphere => {
            let depth = (index as f64 + rng.random::<f64>()) / stars.count as f64;
            let angle = turn + index as f64 * TAU / GOLDEN_RATIO + rng.random_range(-0.06..0.06);
            (angle, (1.0 - depth * depth).sqrt() * rng.random_range(0.96..1.0))
        }
    };
    let (sin, cos) = libm::sincos(angle);
    DVec2::new(cos, sin) * length
}
