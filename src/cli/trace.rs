//! `--trace`: one JSON line for each happening.

use std::{
    fs::File,
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};

use bevy::{math::DVec2, prelude::*};
use serde::Serialize;

use super::Failure;
use crate::{
    physics::{
        engine::Impact,
        law::{Group, WALLS},
        walls::SIDES,
    },
    sim::{
        ecosystem::Cause,
        happenings::{Happening, Kind},
        ids::{Directory, Id, name_of, names_in},
        walls::Wall,
    },
};

pub struct Trace {
    path: PathBuf,
    file: BufWriter<File>,
}

#[derive(Serialize)]
struct Line<'a> {
    time: f64,
    kind: &'static str,
    bodies: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    walls: Vec<&'a str>,
    #[serde(flatten)]
    details: Option<Details<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Details<'a> {
    Impact {
        positions: Vec<DVec2>,
        before: Vec<DVec2>,
        after: Vec<DVec2>,
        contacts: Vec<Contact>,
        #[serde(skip_serializing_if = "Option::is_none")]
        jam_loss: Option<f64>,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        disputed: bool,
    },
    Birth {
        generation: u32,
    },
    Death {
        cause: Cause,
    },
    Split {
        position: DVec2,
        sparks: usize,
    },
    Burst {
        shell: &'a str,
        position: DVec2,
        sparks: usize,
    },
}

#[derive(Serialize)]
struct Contact {
    /// Places in `bodies`, or `None` for a wall.
    between: [Option<usize>; 2],
    normal: DVec2,
    impulse: f64,
}

impl Trace {
    pub fn create(path: &Path) -> Result<Self, Failure> {
        let file = File::create(path).map_err(|error| Failure::write(path, error))?;
        Ok(Self { path: path.to_owned(), file: BufWriter::new(file) })
    }

    pub fn record(&mut self, world: &World, happening: &Happening) -> Result<(), Failure> {
        serde_json::to_writer(&mut self.file, &line(world, happening))
            .map_err(std::io::Error::from)
            .and_then(|()| writeln!(self.file))
            .map_err(|error| Failure::stream(&self.path, error))
    }

    pub fn finish(mut self) -> Result<(), Failure> {
        self.file.flush().map_err(|error| Failure::stream(&self.path, error))
    }
}

fn line<'a>(world: &'a World, happening: &'a Happening) -> Line<'a> {
    let named = |kind, ids: &[Id]| {
        let is_wall = |id: &&Id| {
            id.0 < SIDES as u64
                || world
                    .resource::<Directory>()
                    .find(**id)
                    .is_some_and(|entity| world.entity(entity).contains::<Wall>())
        };
        let names = |walls: bool| {
            ids.iter().filter(|id| is_wall(id) == walls).map(|&id| name_of(world, id)).collect()
        };
        Line { time: happening.time, kind, bodies: names(false), walls: names(true), details: None }
    };
    match &happening.kind {
        Kind::Impact(impact) => {
            let mut bodies = names_in(world, impact);
            let walls = bodies.split_off(impact.bodies.len());
            Line { bodies, walls, details: Some(details(impact)), ..named("impact", &[]) }
        }
        Kind::Rest(ids) => named("rest", ids),
        Kind::Swallow { pair, .. } => named("swallow", pair),
        Kind::Escape { pair, .. } => named("escape", pair),
        Kind::Chase(pair) => named("chase", pair),
        &Kind::Birth { pair, generation, .. } => {
            Line { details: Some(Details::Birth { generation }), ..named("division", &pair) }
        }
        &Kind::Death { cell, cause } => {
            Line { details: Some(Details::Death { cause }), ..named("death", &[cell]) }
        }
        Kind::Launch { firework, .. } => named("launch", &[*firework]),
        &Kind::Split { position, sparks } => {
            Line { details: Some(Details::Split { position, sparks }), ..named("split", &[]) }
        }
        Kind::Burst(burst) => Line {
            details: Some(Details::Burst {
                shell: &burst.shell,
                position: burst.position,
                sparks: burst.sparks,
            }),
            ..named("burst", &[burst.firework])
        },
    }
}

fn details(impact: &Impact) -> Details<'static> {
    let velocities = |group: &Group| group.bodies().iter().map(|body| body.velocity).collect();
    let contacts = impact.after.contacts.iter().map(|contact| Contact {
        between: [contact.a, contact.b].map(|member| member.checked_sub(WALLS + 1)),
        normal: contact.normal,
        impulse: contact.impulse,
    });
    Details::Impact {
        positions: impact.bodies.iter().map(|body| body.position).collect(),
        before: velocities(&impact.before),
        after: velocities(&impact.after),
        contacts: contacts.collect(),
        jam_loss: Some(impact.outcome.jam_loss).filter(|&loss| loss > 0.0),
        disputed: impact.outcome.disputed,
    }
}
