//! Makes a scene of a running world, and writes it out.

use bevy::prelude::*;
use toml::Spanned;

use super::{
    Scene,
    file::{Body, End, File, Firework, Pair, State, VERSION, Wall},
};
use crate::{
    physics::TICK_RATE,
    sim::{records::Record, snapshot::Snapshot},
};

fn unplaced<T>(value: T) -> Spanned<T> {
    Spanned::new(0..0, value)
}

/// A world as it stands, from which it resumes bit for bit.
pub struct Save(Scene);

impl Save {
    /// Takes one. The world should be between ticks.
    pub fn of(world: &World) -> Self {
        let Scene { name, caption, .. } = world.resource();
        Self(Scene {
            name: name.clone(),
            caption: caption.clone(),
            look: *world.resource(),
            start: Snapshot::of(world).into(),
            bodies: Vec::new(),
            walls: Vec::new(),
        })
    }

    /// The scene that starts from it.
    pub fn scene(&self) -> &Scene {
        &self.0
    }

    /// The text of its file.
    pub fn to_toml(&self) -> String {
        let Scene { caption, look, start, .. } = &self.0;
        let fireworks = start.programme.0.iter().cloned().map(|(tick, launch)| Firework {
            time: tick as f64 / TICK_RATE,
            position: launch.position,
            shell: launch.shell.map(unplaced),
            text: None,
            picture: None,
            power: launch.power,
            figure: launch.figure,
        });
        let state = State {
            names: start.founders.named,
            counts: start.counts,
            energy: start.ledger,
            end: End { whole: true },
        };
        let mut file = File {
            version: VERSION,
            saved: true,
            seed: start.seed.0,
            caption: caption.clone(),
            world: start.arena,
            life: start.life,
            fireworks: start.pyrotechnics,
            look: *look,
            firework: fireworks.map(unplaced).collect(),
            shell: start
                .shells
                .iter()
                .map(|(name, shell)| (unplaced(name.clone()), shell.clone()))
                .collect(),
            founder: start.founders.genes.clone(),
            resting: start.memory.clone(),
            state: Some(unplaced(state)),
            ..default()
        };
        let mut records = Vec::from_iter(&start.records);
        records.sort_by_key(|record| (record.listed.is_none(), record.listed));
        records.into_iter().for_each(|record| file.add(record.clone()));
        toml::to_string(&file).expect("a save is plain data")
    }
}

impl File {
    /// What a person would type goes under the usual keys, and the rest under `state`.
    fn add(&mut self, mut record: Record) {
        if let Some(wall) = record.wall.take() {
            return self.wall.push(unplaced(Wall {
                from: wall.from,
                to: wall.to,
                state: Some(record.into()),
            }));
        }
        let Some(ball) = record.metaball.take() else {
            return self.flying.push(unplaced(record));
        };
        let list = if record.cell.is_some() { &mut self.cell } else { &mut self.ball };
        list.push(unplaced(Body {
            name: record.name.take(),
            position: record.position.take().unwrap_or_default(),
            velocity: record.velocity.take().map(Pair).map(unplaced),
            radius: Some(unplaced(ball.radius)),
            mass: ball.mass,
            hue: record.hue.take().map(|hue| hue.0),
            diet: default(),
            sight: None,
            state: Some(record.into()),
        }));
    }
}

/// Whether a text starts as [`Save::to_toml`] starts it.
pub(super) fn starts_as_save(text: &str) -> bool {
    text.lines().take(4).any(|line| line == "saved = true")
}

/// Whether the file at `path` is a save, and not a scene that somebody wrote.
pub fn is_save(path: &std::path::Path) -> bool {
    let start = std::fs::File::open(path)
        .and_then(|file| std::io::read_to_string(std::io::Read::take(file, 32)));
    start.is_ok_and(|start| starts_as_save(&start))
}
