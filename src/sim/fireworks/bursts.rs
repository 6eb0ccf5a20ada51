//! The instant that a shell bursts or a star splits.

use bevy::{math::DVec2, prelude::*};
use rand::RngExt;

use super::{
    Figure, Firework, Flame, Fuse, Particle, Shells, SparkOf, Split,
    scatter::{Origin, Scatterer},
};
use crate::sim::{
    bodies::{Hue, Position, Velocity},
    cells::{Cell, Inside},
    happenings::{Announcer, Burst, Kind},
    ids::Id,
    settings::{Pyrotechnics, Seed},
};

/// The distance, in the default arena, at which a blast has faded to nothing.
const BLAST_REACH: f64 = 8.0;
/// How far inside the arena a shell bursts at the least, so that sparks start clear of the sides.
const SIDE_MARGIN: f64 = 0.05;
/// An inner shell's size beside the one round it.
const INNER: f64 = 0.5;

pub fn burst_fireworks(
    mut scatterer: Scatterer,
    mut announcer: Announcer,
    rockets: Query<(&Id, Entity, &Firework, &Fuse, &Position, Option<&Figure>)>,
    mut cells: Query<(&Position, &mut Velocity), (With<Cell>, Without<Inside>)>,
    (shells, settings, seed): (Res<Shells>, Res<Pyrotechnics>, Res<Seed>),
) -> Result {
    scatterer.begin();
    let scale = scatterer.arena.scale();
    let mut due: Vec<_> = rockets.iter().filter(|rocket| rocket.3.is_spent()).collect();
    // The newest first, so that a click is answered even in a tick that reaches the limit.
    due.sort_unstable_by_key(|rocket| std::cmp::Reverse(rocket.0));

    for (&id, entity, firework, _, position, figure) in due {
        let shell = shells.find(&firework.shell)?;
        let mut rng = seed.generator(id.0);
        let lot = rng.random();
        let origin = Origin {
            firework: entity,
            position: scatterer.arena.confine(position.0, SIDE_MARGIN * scale),
            velocity: DVec2::ZERO,
            power: firework.power,
            lot,
            colour: firework.hue.map_or(Color::WHITE, |hue| Hue(hue).colour()),
        };
        let own = firework.hue.is_some();
        let sparks = match figure {
            Some(figure) => scatterer.figure(figure, &shell.stars[0], origin, &mut rng),
            None => {
                let powers = std::iter::successors(Some(origin.power), |power| Some(power * INNER));
                let nested = shells.nested(shell).zip(powers).map(|(shell, power)| {
                    let mut layers = shell.stars.clone();
                    layers[..usize::from(own)].iter_mut().for_each(|stars| stars.colours.clear());
                    scatterer.stars(&layers, Origin { power, ..origin }, &mut rng)
                });
                nested.sum()
            }
        };
        scatterer.commands.entity(entity).remove::<(Fuse, Figure)>();
        let scheme = shell.stars[0].scheme(lot.into()).filter(|_| !own);
        announcer.at_tick_end(Kind::Burst(Burst {
            firework: id,
            shell: firework.shell.clone(),
            position: origin.position,
            colour: scheme.map_or(origin.colour, |scheme| scheme[0]).into(),
            power: firework.power,
            figure: figure.is_some(),
            sparks,
        }));

        for (position, mut velocity) in &mut cells {
            let offset = (position.0 - origin.position) / (BLAST_REACH * scale * firework.power);
            let strength = (1.0 - offset.length_squared()).max(0.0);
            let push = settings.blast * scale * firework.power * strength * strength;
            velocity.0 += offset.normalize_or_zero() * push;
        }
    }
    Ok(())
}

pub fn split_sparks(
    mut scatterer: Scatterer,
    mut announcer: Announcer,
    sparks: Query<(&Id, &Particle, &Split, &Flame, &Position, &Velocity, &SparkOf)>,
    seed: Res<Seed>,
) {
    scatterer.begin();
    let mut due: Vec<_> = sparks.iter().filter(|spark| !spark.1.burns()).collect();
    due.sort_unstable_by_key(|spark| spark.0);
    for (&id, _, split, flame, position, velocity, firework) in due {
        let origin = Origin {
            firework: firework.0,
            position: position.0,
            velocity: velocity.0,
            power: split.power,
            lot: split.lot,
            colour: flame.colours[2],
        };
        let sparks = scatterer.stars(&split.stars, origin, &mut seed.generator(id.0));
        announcer.at_tick_end(Kind::Split { position: position.0, sparks });
    }
}
