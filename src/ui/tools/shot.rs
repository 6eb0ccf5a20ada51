//! Aiming a shot. Its path is foretold by playing it in a copy of the world, so it is exact.

use std::time::Duration;

use bevy::{math::DVec2, platform::time::Instant, prelude::*};
use bevy_egui::egui::{self, Shape, Stroke};

use super::{Press, Tool, entity, spot};
use crate::{
    physics::walls::SIDES,
    sim::{
        actions::{Action, Actions, apply_actions},
        bodies::{Metaball, Position, Velocity},
        clock::ticks_in,
        edits::Edit,
        hands::Newcomer,
        headless,
        ids::{Directory, Id},
        snapshot::Snapshot,
    },
    ui::{theme, to_points, to_screen},
    view::Framing,
};

/// A shot's speed for each length that it is pulled back.
const SPRING: f64 = 4.0;
/// The most seconds that are foretold, and the most time that a frame spends on it.
const FORESIGHT: f64 = 2.0;
const BUDGET: Duration = Duration::from_millis(12);
/// Copying a world of more entities than this would slow the frame, so only the aim is shown.
const LARGEST_COPY: usize = 4000;

#[derive(Resource, Default)]
pub struct Forecaster(Option<World>);

/// Where the shot starts from now.
fn muzzle(world: &World, press: Press) -> Option<DVec2> {
    press.body.map_or(Some(press.start), |id| Some(entity(world, id)?.get::<Position>()?.0))
}

pub fn action(world: &World, press: Press, pointer: DVec2) -> Option<Action> {
    let velocity = (muzzle(world, press)? - pointer) * SPRING;
    match press.body {
        Some(id) => Edit::new(id, &Velocity(velocity), &world.resource::<AppTypeRegistry>().read())
            .map(Action::Edit),
        None => Some(Action::Add(Newcomer::Ball(velocity), spot(world, Tool::Shoot, press.start))),
    }
}

pub fn show(painter: &egui::Painter, world: &mut World, press: Press, pointer: DVec2) {
    let Some((start, action)) = muzzle(world, press).zip(action(world, press, pointer)) else {
        return;
    };
    let framing = *world.resource::<Framing>();
    let at = |point| to_screen(&framing, point);
    painter.line_segment([at(pointer), at(start)], Stroke::new(2.0_f32, theme::WARNING));
    if world.resource::<Directory>().count() > LARGEST_COPY {
        return painter.arrow(
            at(start),
            at(start) - at(pointer),
            Stroke::new(1.5_f32, theme::ACCENT),
        );
    }

    let (snapshot, began) = (Snapshot::of(world), Instant::now());
    let copy =
        world.resource_mut::<Forecaster>().into_inner().0.get_or_insert_with(headless::world);
    snapshot.restore(copy);
    copy.resource_mut::<Actions>().push(action);
    apply_actions(copy);
    copy.resource_mut::<Messages<crate::sim::actions::Refusal>>().clear();
    let id = press.body.unwrap_or(Id(SIDES as u64 + snapshot.counts.ids));
    let mut path = Vec::new();
    while let Some(body) =
        entity(copy, id).and_then(|body| Some(body.get::<Metaball>()?.circle(body.get()?)))
    {
        path.push(at(body.centre));
        if path.len() as u64 > ticks_in(FORESIGHT) || began.elapsed() > BUDGET {
            painter.circle_stroke(
                at(body.centre),
                to_points(&framing, body.radius),
                Stroke::new(1.5_f32, theme::ACCENT),
            );
            break;
        }
        headless::run(copy, 1);
    }
    painter.extend(Shape::dotted_line(&path, theme::ACCENT, 9.0, 1.6));
}
