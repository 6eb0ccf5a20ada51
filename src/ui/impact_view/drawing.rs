//! Draws the impact being studied: its contacts, their impulses, and each method's ghost paths.

use bevy::{math::DVec2, prelude::*};
use bevy_egui::egui::{self, Color32, Shape, Stroke};

use super::{COLOURS, ImpactView};
use crate::{
    physics::law::Group,
    ui::{theme, to_points, to_screen},
    view::Framing,
};

/// The fastest ghost travels this many of the largest radius, but no more than a quarter of the view.
const GHOST_TRAVEL: f64 = 6.0;

pub fn draw_over_pond(ui: &mut egui::Ui, world: &World) {
    let Some(study) = &world.resource::<ImpactView>().study else { return };
    let (framing, impact) = (world.resource::<Framing>(), &study.impact);
    let room = ui.available_rect_before_wrap();
    let painter = ui.painter_at(room);
    let at = |point: DVec2| to_screen(framing, point);

    let groups = || study.outcomes.iter().flatten().chain([&impact.before]);
    let top_speed = groups()
        .flat_map(Group::bodies)
        .map(|body| body.velocity.length())
        .fold(f64::MIN_POSITIVE, f64::max);
    let largest = impact.bodies.iter().map(|body| body.radius).fold(0.0, f64::max);
    let view = f64::from(room.height() / to_points(framing, 1.0));
    let span = (GHOST_TRAVEL * largest).clamp(view / 10.0, view / 4.0) / top_speed;

    // In reverse, so that the default method lies on top.
    for (place, outcome) in study.outcomes.iter().enumerate().rev() {
        let opacity = match study.highlighted {
            None if place == 0 => 0.95,
            None => 0.6,
            Some(highlighted) => {
                if highlighted == place {
                    1.0
                } else {
                    0.1
                }
            }
        };
        let stroke = Stroke::new(1.5_f32, COLOURS[place].gamma_multiply(opacity));
        for (body, member) in impact.bodies.iter().zip(outcome.iter().flat_map(Group::bodies)) {
            let end = at(body.position + member.velocity * span);
            painter.extend(Shape::dashed_line(&[at(body.position), end], stroke, 5.0, 4.0));
            painter.circle_stroke(end, to_points(framing, body.radius), stroke);
        }
    }

    for (body, member) in impact.bodies.iter().zip(impact.before.bodies()) {
        let rear = body.position - member.velocity.normalize_or_zero() * body.radius;
        let tail = at(rear - member.velocity * span / 2.0);
        painter.arrow(tail, at(rear) - tail, Stroke::new(2.0_f32, theme::ACCENT));
    }

    let strongest = impact
        .after
        .contacts
        .iter()
        .map(|contact| contact.impulse)
        .fold(f64::MIN_POSITIVE, f64::max);
    for contact in &impact.after.contacts {
        let body = impact.bodies[contact.b - 1];
        let point = body.position - contact.normal * body.radius;
        let share = (contact.impulse / strongest).max(0.0).sqrt();
        let bar =
            [-1.0, 1.0].map(|side| at(point + contact.normal * side * 0.75 * body.radius * share));
        for (width, colour) in [(3.0, Color32::BLACK), (0.0, theme::WARNING)] {
            painter.line_segment(bar, Stroke::new(width + 1.0 + 4.0 * share as f32, colour));
            painter.circle_filled(at(point), 2.5 + width / 2.0, colour);
        }
    }
}
