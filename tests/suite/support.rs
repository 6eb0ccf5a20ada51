//! Builders for the worlds and runs that the tests make statements about.

use std::{convert::Infallible, path::PathBuf};

use bevy::{math::DVec2, prelude::*};
use emberpond::{
    physics::search::Circle,
    scene::Scene,
    sim::{
        actions::{Action, Actions},
        bodies::{self, Metaball, Position, Velocity},
        cells::Inside,
        clock::ticks_in,
        fireworks::Launch,
        happenings::{Happening, Kind},
        headless,
        ids::{Id, name_of},
        impacts::{Physics, Reporting},
        settings::Arena,
        snapshot::Snapshot,
    },
};

pub use crate::folder::Folder;

/// A headless world, run through the real systems.
pub struct Pond {
    pub app: App,
    /// What has happened so far: the time, and a line such as `swallow big small`.
    pub log: Vec<(f64, String)>,
}

impl Pond {
    pub fn new(text: &str) -> Self {
        Self::of(&scene(text))
    }

    pub fn built_in(name: &str) -> Self {
        Self::of(&Scene::load(name.as_ref(), None).unwrap())
    }

    pub fn of(scene: &Scene) -> Self {
        let mut app = headless::app();
        scene.spawn(app.world_mut());
        Self { app, log: Vec::new() }
    }

    /// Logs impacts and rests too.
    pub fn reporting(mut self) -> Self {
        self.app.insert_resource(Reporting(true));
        self
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn run(&mut self, seconds: f64) -> &mut Self {
        let Ok(()) =
            headless::run_watching(self.app.world_mut(), ticks_in(seconds), |world, happening| {
                self.log.push((happening.time, describe(world, &happening)));
                Ok::<_, Infallible>(())
            });
        self
    }

    pub fn tick(&mut self) -> &mut Self {
        self.run(1.0 / 60.0)
    }

    /// Runs to the end of the tick in which a line starting with `start` is logged, and returns its time.
    pub fn run_until(&mut self, start: &str) -> f64 {
        let known = self.times_of(start).len();
        for _ in 0..3600 {
            if let Some(&time) = self.tick().times_of(start).get(known) {
                return time;
            }
        }
        panic!("no {start:?} within a minute; the log is {:?}", self.log);
    }

    pub fn times_of(&self, start: &str) -> Vec<f64> {
        self.log.iter().filter(|(_, line)| line.starts_with(start)).map(|&(time, _)| time).collect()
    }

    pub fn act(&mut self, action: Action) {
        self.world().resource_mut::<Actions>().push(action);
    }

    pub fn launch(&mut self, shell: &str, at: [f64; 2]) -> &mut Self {
        self.act(Action::Launch(Launch { shell: Some(shell.into()), ..Launch::at(at.into()) }));
        self
    }

    /// Every entity's `C`, in the order of their ids.
    pub fn all<C: Component + Clone>(&mut self) -> Vec<C> {
        let mut query = self.world().query::<(&Id, &C)>();
        query.iter(self.app.world()).sort::<&Id>().map(|(_, value)| value.clone()).collect()
    }

    pub fn erase(&mut self, name: &str) -> &mut Self {
        self.act(Action::Erase(self.get(name)));
        self
    }

    pub fn entity(&self, name: &str) -> Entity {
        let world = self.app.world();
        let mut names = world.try_query::<(Entity, &Name)>().unwrap();
        names
            .iter(world)
            .find(|(_, own)| own.as_str() == name)
            .unwrap_or_else(|| panic!("no {name}"))
            .0
    }

    pub fn get<C: Component + Clone>(&self, name: &str) -> C {
        self.app.world().get::<C>(self.entity(name)).unwrap().clone()
    }

    pub fn position(&self, name: &str) -> DVec2 {
        self.get::<Position>(name).0
    }

    pub fn velocity(&self, name: &str) -> DVec2 {
        self.get::<Velocity>(name).0
    }

    pub fn radius(&self, name: &str) -> f64 {
        self.get::<Metaball>(name).radius
    }

    pub fn predator_of(&self, name: &str) -> Option<&str> {
        let world = self.app.world();
        Some(world.get::<Name>(world.get::<Inside>(self.entity(name))?.0)?.as_str())
    }

    pub fn count<C: Component>(&mut self) -> usize {
        self.world().query::<&C>().iter(self.app.world()).count()
    }

    pub fn impacts(&self) -> u64 {
        self.app.world().resource::<Physics>().impacts
    }

    pub fn energy(&mut self) -> f64 {
        bodies::energy(self.world())
    }

    pub fn digest(&self) -> String {
        Snapshot::of(self.app.world()).digest()
    }

    pub fn top_speed(&mut self) -> f64 {
        self.world()
            .query::<&Velocity>()
            .iter(self.app.world())
            .map(|velocity| velocity.0.length())
            .fold(0.0, f64::max)
    }

    /// The deepest overlap of solid bodies with each other or the sides, as a share of the smaller
    /// radius. It checks every pair, to be independent of the engine's search.
    pub fn worst_overlap(&mut self) -> f64 {
        let half = self.world().resource::<Arena>().size / 2.0;
        let mut solids = self.world().query_filtered::<(&Position, &Metaball), Without<Inside>>();
        let circles: Vec<Circle> =
            solids.iter(self.app.world()).map(|(position, ball)| ball.circle(position)).collect();
        let mut worst = 0f64;
        for (index, a) in circles.iter().enumerate() {
            assert!(a.centre.is_finite());
            worst = worst.max((a.centre.abs() + a.radius - half).max_element() / a.radius);
            for b in &circles[..index] {
                worst = worst.max(
                    (a.radius + b.radius - a.centre.distance(b.centre)) / a.radius.min(b.radius),
                );
            }
        }
        worst
    }
}

fn describe(world: &World, happening: &Happening) -> String {
    let pair = |kind, ids: &[_; 2]| {
        format!("{kind} {} {}", name_of(world, ids[0]), name_of(world, ids[1]))
    };
    match &happening.kind {
        Kind::Impact(impact) if impact.outcome.jam_loss > 0.0 => "jam".into(),
        Kind::Impact(_) => "impact".into(),
        Kind::Rest(ids) => pair("rest", ids),
        Kind::Swallow { pair: ids, .. } => pair("swallow", ids),
        Kind::Escape { pair: ids, .. } => pair("escape", ids),
        Kind::Launch { shell, .. } => format!("launch {shell}"),
        Kind::Split { .. } => "split".into(),
        Kind::Chase(ids) => pair("chase", ids),
        Kind::Birth { pair: ids, .. } => pair("division", ids),
        Kind::Death { cell, cause } => format!("death {cause:?} {}", name_of(world, *cell)),
        Kind::Burst(burst) => format!("burst {}", burst.shell),
    }
}

pub fn scene(text: &str) -> Scene {
    Scene::parse("test", text, None).unwrap_or_else(|error| panic!("{error}"))
}

/// A `[world]` table for a large arena, with any further keys.
pub fn arena(keys: &str) -> String {
    format!("[world]\nsize = [100, 100]\n{keys}\n")
}

/// A `[[ball]]` or `[[cell]]` table, to which more keys can be added.
pub fn body(kind: &str, name: &str, [x, y]: [f64; 2], [dx, dy]: [f64; 2], radius: f64) -> String {
    format!(
        "[[{kind}]]\nname = '{name}'\nposition = [{x:?}, {y:?}]\nvelocity = [{dx:?}, {dy:?}]\nradius = {radius:?}\n"
    )
}

/// A ball of radius 1.
pub fn ball(name: &str, position: [f64; 2], velocity: [f64; 2], mass: f64) -> String {
    body("ball", name, position, velocity, 1.0) + &format!("mass = {mass:?}\n")
}

pub fn wall([x1, y1]: [f64; 2], [x2, y2]: [f64; 2]) -> String {
    format!("[[wall]]\nfrom = [{x1:?}, {y1:?}]\nto = [{x2:?}, {y2:?}]\n")
}

pub fn repository(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn case(name: &str) -> String {
    std::fs::read_to_string(repository(&format!("tests/cases/{name}.toml"))).unwrap()
}

#[track_caller]
pub fn assert_near(actual: DVec2, expected: [f64; 2], tolerance: f64) {
    assert!(
        actual.abs_diff_eq(expected.into(), tolerance),
        "{actual} is not within {tolerance} of {expected:?}"
    );
}

#[track_caller]
pub fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!(
        (actual - expected).abs() <= tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}
