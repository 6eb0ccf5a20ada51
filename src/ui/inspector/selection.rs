//! Picking an entity, and marking it in the pond.

use bevy::{ecs::query::QueryData, math::DVec2, prelude::*};
use bevy_egui::egui::{self, Stroke};

use crate::{
    physics::search::Circle,
    sim::{
        bodies::{Metaball, Velocity},
        cells::{Cell, Prey},
        fireworks::Firework,
        ids::{Directory, Id},
        settings::Life,
    },
    ui::{Panels, theme, to_points, to_screen},
    view::{Framing, Moment, Shown, drawn_radius},
};

/// How far from a thing a click may be, in points.
const REACH: f32 = 16.0;
/// The same for a spark over a body, which should not steal clicks meant for the body.
const SPARK_REACH: f32 = 6.0;
/// The velocity's arrow shows this many seconds of travel.
const ARROW_TIME: f64 = 0.4;

#[derive(Resource, Default)]
pub struct Selection(pub Option<Id>);

#[derive(QueryData)]
struct Pickable {
    shown: Shown,
    velocity: &'static Velocity,
    ball: Option<&'static Metaball>,
    cell: Option<&'static Cell>,
    prey: Option<&'static Prey>,
    firework: Has<Firework>,
}

impl PickableItem<'_, '_> {
    fn outline(&self, world: &World) -> Circle {
        let radius = self
            .ball
            .map_or(0.0, |ball| drawn_radius(ball, self.cell, self.prey, world.resource::<Life>()));
        Circle { centre: self.shown.at(world.resource::<Moment>()), radius }
    }
}

pub fn forget(mut selection: ResMut<Selection>) {
    selection.0 = None;
}

/// Selects the smallest thing under `point`, or else the nearest within reach.
pub fn select_at(world: &mut World, point: DVec2) {
    let framing = *world.resource::<Framing>();
    let mut things = world.query::<Pickable>();
    let ranked = things.iter(world).filter_map(|thing| {
        let outline = thing.outline(world);
        let away = to_points(&framing, point.distance(outline.centre) - outline.radius);
        let rank = match thing.ball {
            None if away <= SPARK_REACH => {
                (0, away - f32::from(thing.firework) * SPARK_REACH / 2.0)
            }
            Some(_) if away <= 0.0 => (1, outline.radius as f32),
            _ => (2, away),
        };
        (away <= REACH).then_some((rank, *thing.shown.id))
    });
    let picked =
        ranked.min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(_, id)| id);
    select(world, picked);
}

/// Opens the inspector on an entity, or clears it.
pub fn select(world: &mut World, id: Option<Id>) {
    world.resource_mut::<Selection>().0 = id;
    world.resource_mut::<Panels>().inspector |= id.is_some();
}

pub fn mark_selection(ui: &mut egui::Ui, world: &mut World) {
    let selected = world.resource::<Selection>().0.filter(|_| world.resource::<Panels>().inspector);
    let Some(entity) = selected.and_then(|id| world.resource::<Directory>().find(id)) else {
        return;
    };
    let mut things = world.query::<Pickable>();
    let Ok(thing) = things.get(world, entity) else { return };

    let (framing, outline) = (world.resource::<Framing>(), thing.outline(world));
    let painter = ui.painter_at(ui.available_rect_before_wrap());
    let (centre, radius) =
        (to_screen(framing, outline.centre), to_points(framing, outline.radius) + 7.0);
    let stroke = Stroke::new(1.5_f32, theme::TEXT);
    painter.circle_stroke(centre, radius, stroke);
    let travel = to_screen(framing, outline.centre + thing.velocity.0 * ARROW_TIME) - centre;
    painter.arrow(
        centre + travel.normalized() * radius,
        travel.normalized() * travel.length().min(90.0),
        stroke,
    );
}
