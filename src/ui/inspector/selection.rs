//! The selected entity, and its marks in the pond.

use std::collections::VecDeque;

use bevy::{math::DVec2, prelude::*};
use bevy_egui::egui::{self, Shape, Stroke};

use super::{Kind, picking};
use crate::{
    scene::Scene,
    sim::{
        bodies::Velocity,
        clock::Epoch,
        ecosystem::Genes,
        fireworks::Particle,
        ids::{Directory, Id},
        settings::Arena,
    },
    ui::{Panels, theme, to_points, to_screen},
    view::{Framing, Lens, Moment},
};

/// The velocity's arrow shows this many seconds of travel.
const ARROW_TIME: f64 = 0.4;
/// Seconds of its path that are drawn.
const PATH_TIME: f64 = 4.0;
/// How quickly the camera closes in on it, per second.
const FOLLOW_RATE: f64 = 8.0;
/// The least zoom at which it does.
const FOLLOW_ZOOM: f64 = 2.0;
/// An ember that goes with more seconds than this left was eaten.
const UNSPENT: f64 = 0.3;

#[derive(Resource, Default)]
pub struct Selection {
    pub id: Option<Id>,
    pub followed: bool,
    /// What to say if it goes.
    pub epitaph: &'static str,
    path: VecDeque<(f64, DVec2)>,
}

pub fn forget(mut selection: ResMut<Selection>, scene: Res<Scene>, epoch: Res<Epoch>) {
    if scene.is_changed() {
        *selection = default();
    } else if epoch.is_changed() {
        selection.path.clear();
        selection.epitaph = "It does not exist at this time.";
    }
}

pub fn select_at(world: &mut World, point: DVec2) {
    let picked = picking::pick(world, point, |_| true);
    select(world, picked);
}

/// Opens the inspector on an entity, or goes back to its list.
pub fn select(world: &mut World, id: Option<Id>) {
    let followed = id.is_some() && world.resource::<Selection>().followed;
    world.insert_resource(Selection { id, followed, ..default() });
    world.resource_mut::<Panels>().inspector |= id.is_some();
}

fn epitaph(entity: EntityRef) -> &'static str {
    let spent =
        entity.get::<Particle>().is_none_or(|particle| particle.life - particle.age < UNSPENT);
    match Kind::of(entity) {
        Kind::Ember if spent => "Nobody ate it, and it faded.",
        Kind::Ember => "A grazer ate it.",
        Kind::Spark if spent => "It burnt out.",
        Kind::Spark => "It gave way to newer sparks.",
        Kind::Firework => "Its last spark burnt out.",
        Kind::Cell if entity.contains::<crate::sim::ecosystem::Fading>() => "It has died.",
        Kind::Cell | Kind::Ball | Kind::Wall => "It is gone.",
    }
}

pub fn mark_selection(ui: &mut egui::Ui, world: &mut World) {
    let Some(id) =
        world.resource::<Selection>().id.filter(|_| world.resource::<Panels>().inspector)
    else {
        return;
    };
    let Some(entity) = world.resource::<Directory>().find(id) else { return };
    let (painter, stroke) =
        (ui.painter_at(ui.available_rect_before_wrap()), Stroke::new(1.5_f32, theme::TEXT));
    picking::outline(&painter, world, id, stroke);
    world.resource_mut::<Selection>().epitaph = epitaph(world.entity(entity));
    let Some(circle) = picking::circle(world, entity) else { return };

    let (framing, now) = (*world.resource::<Framing>(), world.resource::<Moment>().time);
    let (centre, faint) = (
        to_screen(&framing, circle.centre),
        Stroke::new(1.0_f32, theme::TEXT.gamma_multiply(0.35)),
    );
    let velocity = world.get::<Velocity>(entity).map_or(DVec2::ZERO, |velocity| velocity.0);
    let travel = to_screen(&framing, circle.centre + velocity * ARROW_TIME) - centre;
    let rim = centre + travel.normalized() * (to_points(&framing, circle.radius) + 7.0);
    painter.arrow(rim, travel.normalized() * travel.length().min(90.0), stroke);
    if let Some(genes) = world.get::<Genes>(entity) {
        painter.circle_stroke(centre, to_points(&framing, genes.sight), faint);
    }

    let Selection { path, followed, .. } = world.resource_mut::<Selection>().into_inner();
    path.retain(|(time, _)| (now - PATH_TIME..now).contains(time));
    path.push_back((now, circle.centre));
    painter.add(Shape::line(
        path.iter().map(|&(_, point)| to_screen(&framing, point)).collect(),
        faint,
    ));
    if *followed {
        let share = 1.0 - (-FOLLOW_RATE * f64::from(ui.input(|input| input.stable_dt))).exp();
        let half = world.resource::<Arena>().size / 2.0;
        let mut lens = world.resource_mut::<Lens>();
        lens.zoom = lens.zoom.lerp(lens.zoom.max(FOLLOW_ZOOM), share);
        // The view stops at the sides, so that it stays full of pond.
        let play = half * (1.0 - 1.0 / lens.zoom).max(0.0);
        lens.pan = lens.pan.lerp(circle.centre.clamp(-play, play), share);
    }
}
