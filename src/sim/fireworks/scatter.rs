//! Makes the sparks of a burst or a split.

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};
use rand::{Rng, RngExt};

use super::{Figure, Flame, Particle, SparkOf, Split, Stars, patterns::Attitude};
use crate::sim::{
    bodies::{Position, Velocity},
    ids::Directory,
    limits,
    settings::Arena,
};

/// A burst of less power than this has fewer stars in each layer, down to [`FEW`].
const SMALL: f64 = 0.5;
const FEW: usize = 16;

/// What a set of sparks starts from.
#[derive(Clone, Copy)]
pub struct Origin {
    pub firework: Entity,
    pub position: DVec2,
    pub velocity: DVec2,
    /// The factor on speeds, besides the arena's.
    pub power: f64,
    /// Picks the colour scheme.
    pub lot: u16,
    /// For stars that have no colours of their own.
    pub colour: Color,
}

#[derive(SystemParam)]
pub struct Scatterer<'w, 's> {
    pub commands: Commands<'w, 's>,
    pub arena: Res<'w, Arena>,
    directory: ResMut<'w, Directory>,
    /// Sparks made in this run of the system. Any past the limit would give way at once.
    made: Local<'s, usize>,
}

impl Scatterer<'_, '_> {
    pub fn begin(&mut self) {
        *self.made = 0;
    }

    /// Returns how many sparks it made. A larger burst has more, so that it is no sparser.
    pub fn stars(&mut self, layers: &[Stars], origin: Origin, rng: &mut impl Rng) -> usize {
        let (attitude, before) = (Attitude::random(rng), *self.made);
        for stars in layers {
            let share = origin.power.max(1.0).min(origin.power / SMALL);
            let count = ((stars.count as f64 * share) as usize).max(stars.count.min(FEW));
            self.spawn(stars, count, origin, rng, |index, rng| {
                (stars.pattern.heading(index, count, attitude, rng), None)
            });
        }
        *self.made - before
    }

    /// Returns how many sparks it made.
    pub fn figure(
        &mut self,
        figure: &Figure,
        colours: &Stars,
        origin: Origin,
        rng: &mut impl Rng,
    ) -> usize {
        let (unit, before) = (self.arena.scale(), *self.made);
        let (scale, shift) = figure.fit(origin.position, origin.power * unit, &self.arena);
        let origin = Origin { power: scale / unit, ..origin };
        self.spawn(&figure.stars(colours), figure.dots.len(), origin, rng, |index, _| {
            let dot = figure.dots[index];
            (dot.offset + shift / scale, dot.tint.map(Color::from))
        });
        *self.made - before
    }

    /// `aim` gives each star's heading, and its colour if that is not the layer's.
    fn spawn<R: Rng>(
        &mut self,
        stars: &Stars,
        count: usize,
        origin: Origin,
        rng: &mut R,
        mut aim: impl FnMut(usize, &mut R) -> (DVec2, Option<Color>),
    ) {
        let count = count.min(limits::SPARKS - *self.made);
        *self.made += count;
        let unit = self.arena.scale();
        let schemes = Vec::from_iter((0..stars.colours.len()).flat_map(|lot| stars.scheme(lot)));

        let sparks = (0..count).map(|index| {
            let (heading, colour) = aim(index, rng);
            let lot = usize::from(origin.lot) + if stars.mixed { index } else { 0 };
            let scheme = lot.checked_rem(schemes.len()).map(|place| schemes[place]);
            let particle = Particle {
                age: 0.0,
                life: stars.life.pick(rng),
                drag: stars.drag,
                weight: stars.weight,
                sway: stars.sway * unit,
                size: stars.size * unit * origin.power.sqrt(),
                since_bounce: 0.0,
            };
            let flame = Flame {
                colours: colour.map(|colour| [colour; 3]).or(scheme).unwrap_or([origin.colour; 3]),
                lead: (0.5 * stars.sweep * heading.x) as f32,
                trail: stars.trail as f32,
                glitter: stars.glitter as f32,
                strobe: stars.strobe as f32,
                phase: rng.random(),
                white: if colour.is_some() { 0.0 } else { 1.0 },
            };
            let velocity = origin.velocity + heading * stars.speed * origin.power * unit;
            let motion = (Position(origin.position), Velocity(velocity));
            (self.directory.issue(), particle, flame, motion, SparkOf(origin.firework))
        });
        if stars.split.is_empty() {
            let sparks = Vec::from_iter(sparks);
            self.commands.spawn_batch(sparks);
        } else {
            let split =
                Split { stars: stars.split.clone(), power: origin.power.min(1.0), lot: origin.lot };
            let sparks = Vec::from_iter(sparks.map(|spark| (spark, split.clone())));
            self.commands.spawn_batch(sparks);
        }
    }
}
