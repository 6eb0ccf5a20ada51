//! Makes a checked scene the running world.

use bevy::{platform::collections::HashSet, prelude::*};

use super::{Scene, file::Kind};
use crate::sim::{
    self,
    bodies::{Ball, Hue, Listed, Metaball, Position, Velocity},
    cells::Cell,
    ecosystem::{self, Founders},
    history::History,
    ids::Directory,
    limits,
    settings::Rules,
};

/// How far a living cell sees, unless its scene says.
const SIGHT: f64 = 4.0;

impl Scene {
    /// Replaces whatever is in `world` with this scene, at its start.
    pub fn spawn(&self, world: &mut World) {
        self.start.restore(world);
        world.insert_resource(self.look);
        self.spawn_walls(world);
        self.spawn_bodies(world);
        world.insert_resource(self.clone());
        History::restart(world);
    }

    fn spawn_walls(&self, world: &mut World) {
        let mut walls = self.walls.clone();
        walls.sort_by(|a, b| {
            [a.from, a.to]
                .map(|end| end.to_array())
                .partial_cmp(&[b.from, b.to].map(|end| end.to_array()))
                .expect("coordinates are finite")
        });
        for (number, wall) in (1..).zip(walls) {
            let id = world.resource_mut::<Directory>().issue();
            world.spawn((id, Name::new(format!("wall {number}")), wall));
        }
        sim::walls::raise_now(world);
    }

    /// Ids, and with them names and hues that the file leaves open, go by position: so the order
    /// of a file's bodies cannot matter.
    fn spawn_bodies(&self, world: &mut World) {
        let mut bodies: Vec<_> = self.bodies.iter().enumerate().collect();
        bodies.sort_by(|(_, a), (_, b)| {
            let (a, b) = (a.circle.centre, b.circle.centre);
            (a.y, a.x).partial_cmp(&(b.y, b.x)).expect("coordinates are finite")
        });
        let taken: HashSet<_> = self.bodies.iter().filter_map(|body| body.name.as_ref()).collect();
        let mut numbers = 1..;
        let (mut balls, mut cells, mut living) = (Vec::new(), Vec::new(), Vec::new());

        for (place, body) in bodies {
            let id = world.resource_mut::<Directory>().issue();
            let alive = body.kind == Kind::Cell && self.start.life.rules == Rules::Ecosystem;
            let mut names = numbers.by_ref().map(|number: u32| match alive {
                true => world.resource_mut::<Founders>().next_name(self.start.seed).to_string(),
                false => format!("{} {number}", body.kind.name()),
            });
            let name = body.name.clone().or_else(|| names.find(|name| !taken.contains(name)));
            let radius = body.circle.radius;
            let common = (
                (
                    id,
                    Listed(body.listed.unwrap_or(limits::BODIES + place)),
                    Name::new(name.unwrap_or_default()),
                ),
                (
                    Metaball { radius, mass: body.mass },
                    Position(body.circle.centre),
                    Velocity(body.velocity),
                ),
            );
            let hue =
                Hue(body.hue.unwrap_or((id.0 as f64 * std::f64::consts::GOLDEN_RATIO).fract()));
            let cell = Cell { size: radius, pace: body.velocity.length(), safe_for: 0.0 };
            match body.kind {
                Kind::Ball => balls.push((common, hue, Ball)),
                Kind::Cell if alive => {
                    let sight = body.sight.unwrap_or(SIGHT);
                    living.push((
                        common,
                        ecosystem::found(world, id, cell, body.diet, sight, body.hue),
                    ));
                }
                Kind::Cell => cells.push((common, hue, cell)),
            }
        }
        world.spawn_batch(balls);
        world.spawn_batch(cells);
        world.spawn_batch(living);
    }
}
