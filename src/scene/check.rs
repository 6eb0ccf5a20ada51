//! Checks that a scene's parts fit together.

use std::ops::Range;

use bevy::{math::DVec2, platform::collections::HashMap};
use toml::Spanned;

use super::{
    Body, Kernel, STAR_BODIES, Scene, SceneError,
    crowd::{Floor, place_crowd},
    error::{Fault, line_number},
    file::{self, File, Kind},
    programme::{programme, shells},
    save::starts_as_save,
    saved, words,
};
use crate::{
    physics::{
        search::Circle,
        walls::{SIDE_NAMES, SIDES, Walls},
    },
    sim::{
        actions::Programme,
        bodies::TYPED_OVERLAP,
        ids::Id,
        limits,
        settings::{Seed, Stream},
        snapshot::Snapshot,
    },
};

/// Far more than a run leaves, so that every save loads, but less than a body put on top of another.
const SAVED_OVERLAP: f64 = 0.5;

impl Scene {
    /// Reads and checks a scene's text. `seed` overrides the one in it.
    pub fn parse(name: &str, text: &str, seed: Option<u64>) -> Result<Self, SceneError> {
        words::read(text).and_then(|file| assemble(name, text, file, seed)).map_err(|fault| {
            let cut_off = starts_as_save(text) && !text.contains("whole = true");
            if cut_off { Fault::at_end("this save is cut off before its end") } else { fault }
                .locate(name, text)
        })
    }
}

fn assemble(name: &str, text: &str, file: File, seed: Option<u64>) -> Result<Scene, Fault> {
    check_counts(&file)?;
    let seed = Seed(seed.unwrap_or(file.seed));
    let segments =
        (SIDES as u64..).zip(&file.wall).map(|(id, wall)| wall.get_ref().wall().segment(Id(id)));
    let mut floor = Floor::new(Walls::new(file.world.size, segments), file.world.size);

    let mut listed: Vec<_> = (file.ball.iter().map(|body| (Kind::Ball, body)))
        .chain(file.cell.iter().map(|body| (Kind::Cell, body)))
        .collect();
    listed.sort_by_key(|(_, body)| body.span().start);
    let placed = place_bodies(&listed, &file, text, &mut floor)?;
    let shells = shells(&file)?;
    let mut start = Snapshot {
        seed,
        arena: file.world,
        life: file.life,
        pyrotechnics: file.fireworks,
        programme: Programme(programme(&file, &shells, name.as_ref())?.into()),
        shells,
        ..Snapshot::default()
    };
    saved::read_into(&mut start, &file, listed.iter().map(|(_, body)| *body).zip(&placed))?;

    let fresh = placed
        .into_iter()
        .zip(&listed)
        .filter(|(_, (_, written))| written.get_ref().state.is_none());
    let mut bodies = Vec::from_iter(fresh.map(|(body, _)| body));
    for (stream, crowd) in (0..).zip(&file.crowd) {
        let placed =
            place_crowd(crowd.get_ref(), &mut floor, &mut seed.stream(Stream::Crowd, stream));
        bodies.extend(placed.map_err(|cause| Fault::new(crowd.span(), cause))?);
    }
    let walls = file.wall.iter().map(Spanned::get_ref).filter(|wall| wall.state.is_none());
    let walls = walls.map(file::Wall::wall).collect();
    Ok(Scene {
        name: name.to_owned(),
        caption: file.caption,
        look: file.look,
        start: start.into(),
        bodies,
        walls,
    })
}

/// A body's radius and velocity, held to the limits for a typed body or for a saved one.
fn size_and_speed(body: &file::Body) -> Result<(f64, DVec2), Fault> {
    let (lengths, velocities) = match body.state {
        None => (limits::LENGTH, limits::VELOCITY),
        Some(_) => (limits::REACHED_LENGTH, limits::REACHED_VELOCITY),
    };
    let radius = body.radius.as_ref().map_or(Ok(1.0), |radius| {
        lengths.admit(*radius.get_ref()).map_err(|cause| Fault::new(radius.span(), cause))
    })?;
    let velocity = body.velocity.as_ref().map_or(Ok(DVec2::ZERO), |written| {
        let velocity = written.get_ref().0;
        let admitted = velocities.admit(velocity.x).and(velocities.admit(velocity.y));
        admitted.map(|_| velocity).map_err(|cause| Fault::new(written.span(), cause))
    })?;
    Ok((radius, velocity))
}

fn check_counts(file: &File) -> Result<(), Fault> {
    fn each<T>(items: &[Spanned<T>]) -> impl Iterator<Item = (Range<usize>, usize)> {
        items.iter().map(|item| (item.span(), 1))
    }
    fn at_most(
        limit: usize,
        what: &str,
        items: impl Iterator<Item = (Range<usize>, usize)>,
    ) -> Result<(), Fault> {
        let mut total = 0usize;
        for (span, count) in items {
            total = total.saturating_add(count);
            if total > limit {
                return Err(Fault::too_many(span, limit, what));
            }
        }
        Ok(())
    }
    let crowds = file.crowd.iter().map(|crowd| (crowd.span(), crowd.get_ref().count));
    let (limit, what) = match file.look.kernel {
        Kernel::Star if !file.saved => (STAR_BODIES, "bodies with the star kernel"),
        _ => (limits::BODIES, "bodies"),
    };
    at_most(limit, what, each(&file.ball).chain(each(&file.cell)).chain(crowds))?;
    at_most(limits::WALLS, "walls", each(&file.wall))?;
    at_most(limits::FIREWORKS, "fireworks", each(&file.firework))?;
    let figures = file.firework.iter().map(|firework| {
        let file::Firework { text, picture, .. } = firework.get_ref();
        (firework.span(), usize::from(text.is_some() || picture.is_some()))
    });
    at_most(limits::FIGURES, "fireworks of words or pictures", figures)?;
    match file.wall.iter().find(|wall| wall.get_ref().from == wall.get_ref().to) {
        Some(wall) => Err(Fault::new(wall.span(), "this wall's two ends are the same point")),
        None => Ok(()),
    }
}

fn place_bodies(
    listed: &[(Kind, &Spanned<file::Body>)],
    file: &File,
    text: &str,
    floor: &mut Floor,
) -> Result<Vec<Body>, Fault> {
    let line = |span: Range<usize>| line_number(text, span.start);
    let label = |index: usize| {
        let (kind, body) = listed[index];
        let name =
            body.get_ref().name.as_ref().map(|name| format!(" {name:?}")).unwrap_or_default();
        format!("the {}{name} on line {}", kind.name(), line(body.span()))
    };
    let (mut names, mut solid) = (HashMap::new(), Vec::new());
    let mut bodies = Vec::with_capacity(listed.len());

    for (index, &(kind, written)) in listed.iter().enumerate() {
        let fault =
            |cause: String| Err(Fault::new(written.span(), format!("{} {cause}", label(index))));
        let file::Body { ref name, position, mass, hue, diet, sight, ref state, .. } =
            *written.get_ref();
        let (radius, velocity) = size_and_speed(written.get_ref())?;
        let circle = Circle { centre: position, radius };
        bodies.push(Body {
            kind,
            listed: Some(index),
            name: name.clone(),
            circle,
            velocity,
            mass,
            hue,
            diet,
            sight,
        });
        if state.as_ref().is_some_and(|state| state.inside.is_some()) {
            continue;
        }
        let overlap = if state.is_some() { SAVED_OVERLAP } else { TYPED_OVERLAP };
        if let Some(wall) = floor.walls.cutting(circle, overlap) {
            let size = file.world.size;
            return fault(match SIDE_NAMES.get(wall as usize) {
                Some(side) => {
                    format!("is outside the {} by {} arena, past its {side}", size.x, size.y)
                }
                None => format!(
                    "overlaps the wall on line {}",
                    line(file.wall[wall as usize - SIDES].span())
                ),
            });
        }
        if let Some(other) = floor.overlapped(circle, overlap) {
            return fault(format!("overlaps {}", label(solid[other])));
        }
        if let Some(other) =
            name.as_ref().filter(|_| state.is_none()).and_then(|name| names.insert(name, index))
        {
            return fault(format!("has the same name as {}", label(other)));
        }
        floor.occupy(circle);
        solid.push(index);
    }
    Ok(bodies)
}
