//! Finding the entity under the pointer, and outlining one.

use bevy::{math::DVec2, prelude::*};
use bevy_egui::egui::{self, Stroke};

use crate::{
    physics::search::Circle,
    sim::{
        bodies::Metaball,
        cells::{Cell, Prey},
        fireworks::Firework,
        ids::{Directory, Id},
        settings::Life,
        walls::Wall,
    },
    ui::{to_points, to_screen},
    view::{Framing, Moment, Shown, drawn_radius},
};

/// How far from a thing a click may be, in points.
const REACH: f32 = 18.0;
/// The same for a spark or wall over a body, which should not steal clicks meant for the body.
const SPARK_REACH: f32 = 6.0;
/// Seconds of a spark's path that count as the spark, since a hand always lags behind it.
const REACTION: f64 = 0.15;

type Outlined = (Shown, Option<&'static Metaball>, Option<&'static Cell>, Option<&'static Prey>);

/// The circle that an entity is drawn in.
pub fn circle(world: &mut World, entity: Entity) -> Option<Circle> {
    let mut things = world.query::<Outlined>();
    let (shown, ball, cell, prey) = things.get(world, entity).ok()?;
    let radius = ball.map_or(0.0, |ball| drawn_radius(ball, cell, prey, world.resource::<Life>()));
    Some(Circle { centre: shown.at(world.resource::<Moment>()), radius })
}

fn distance_to_segment(point: DVec2, from: DVec2, to: DVec2) -> f64 {
    let (along, length) = (to - from).normalize_and_length();
    point.distance(from + along * (point - from).dot(along).clamp(0.0, length))
}

/// The smallest `wanted` thing under `point`, or else the nearest within reach.
pub fn pick(world: &mut World, point: DVec2, wanted: impl Fn(EntityRef) -> bool) -> Option<Id> {
    let (mut things, mut walls) =
        (world.query::<(EntityRef, Outlined)>(), world.query::<(EntityRef, &Id, &Wall)>());
    let (framing, moment, life) =
        (world.resource::<Framing>(), world.resource::<Moment>(), world.resource::<Life>());
    let lag = if world.resource::<Time<Virtual>>().is_paused() { 0.0 } else { REACTION };
    let thin = |away: f32| (if away <= SPARK_REACH { 0 } else { 2 }, away);

    let things = things.iter(world).map(|(entity, (shown, ball, cell, prey))| {
        let centre = shown.at(moment);
        let (away, rank) = match ball.map(|ball| drawn_radius(ball, cell, prey, life)) {
            Some(radius) => {
                let away = to_points(framing, point.distance(centre) - radius);
                (away, if away <= 0.0 { (1, radius as f32) } else { (2, away) })
            }
            None => {
                let away = to_points(
                    framing,
                    distance_to_segment(point, centre, centre - shown.velocity.0 * lag),
                );
                (away, thin(away - f32::from(entity.contains::<Firework>()) * SPARK_REACH / 2.0))
            }
        };
        (entity, *shown.id, away, rank)
    });
    let walls = walls.iter(world).map(|(entity, &id, wall)| {
        let away = to_points(framing, distance_to_segment(point, wall.from, wall.to));
        (entity, id, away, thin(away))
    });
    let near = things.chain(walls).filter(|&(entity, _, away, _)| away <= REACH && wanted(entity));
    near.min_by(|(.., a), (.., b)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(_, id, ..)| id)
}

pub fn outline(painter: &egui::Painter, world: &mut World, id: Id, stroke: Stroke) {
    let (Some(entity), framing) =
        (world.resource::<Directory>().find(id), *world.resource::<Framing>())
    else {
        return;
    };
    if let Some(Circle { centre, radius }) = circle(world, entity) {
        painter.circle_stroke(
            to_screen(&framing, centre),
            to_points(&framing, radius) + 7.0,
            stroke,
        );
    } else if let Some(wall) = world.get::<Wall>(entity) {
        painter.line_segment(
            [wall.from, wall.to].map(|end| to_screen(&framing, end)),
            Stroke { width: 4.0, ..stroke },
        );
    }
}
