//! What each tool shows under the pointer.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Pos2, Stroke};

use super::{Press, Tool, erasable_at, free_body_at, launcher, pull, shot, spot};
use crate::{
    sim::{actions::Actions, ids::Id, room, walls::Wall},
    ui::{census, inspector, theme, to_points, to_screen, to_world},
    view::Framing,
};

const REFUSED: Color32 = Color32::from_rgb(255, 96, 96);

/// Carries on with a drag, and shows what a click or letting go would do.
pub fn show(ui: &egui::Ui, world: &mut World, pointer: Option<Pos2>) {
    launcher::show_charge(ui, world);
    let Some(pointer) = pointer else { return };
    let (framing, painter) =
        (*world.resource::<Framing>(), ui.painter_at(ui.available_rect_before_wrap()));
    let (point, press) = (to_world(&framing, pointer), world.get_resource::<Press>().copied());
    let stroke =
        |allowed: bool| Stroke::new(1.5_f32, if allowed { theme::ACCENT } else { REFUSED });
    let ghost = |world: &mut World, tool| {
        let spot = spot(world, tool, point);
        painter.circle_stroke(
            pointer,
            to_points(&framing, spot.radius),
            stroke(room::for_body(world, spot, None).is_ok()),
        );
    };
    let mark = |world: &mut World, id: Option<Id>, allowed| {
        id.map(|id| inspector::outline(&painter, world, id, stroke(allowed)))
    };

    match (press.map_or(*world.resource(), |press| press.tool), press) {
        (Tool::Firework, _) => {
            _ = painter.circle_stroke(
                pointer,
                9.0,
                Stroke::new(1.0_f32, theme::WARNING.gamma_multiply(0.35)),
            )
        }
        (tool @ (Tool::Ball | Tool::Cell), _) => ghost(world, tool),
        (Tool::Feed, _) => {
            _ = painter.circle_stroke(
                pointer,
                to_points(&framing, 1.2),
                stroke(census::has_ecosystem(world)),
            )
        }
        (Tool::Grab, Some(press)) => {
            mark(world, press.body, true);
            let action = press.body.and_then(|id| pull(world, id, point));
            world.resource_mut::<Actions>().extend(action);
        }
        (Tool::Shoot, Some(press)) => shot::show(&painter, world, press, point),
        (tool @ (Tool::Grab | Tool::Shoot), None) => {
            let body = free_body_at(world, point);
            if mark(world, body, true).is_none() && tool == Tool::Shoot {
                ghost(world, tool);
            }
        }
        (Tool::Wall, Some(Press { start, .. })) => {
            painter.line_segment([to_screen(&framing, start), pointer], stroke(false));
            if let Some(Wall { from, to }) = room::for_wall(world, Wall { from: start, to: point })
            {
                painter.line_segment(
                    [from, to].map(|end| to_screen(&framing, end)),
                    Stroke { width: 3.0, ..stroke(true) },
                );
            }
        }
        (Tool::Wall, None) => _ = painter.circle_filled(pointer, 3.0, theme::ACCENT),
        (Tool::Erase, _) => {
            let doomed = erasable_at(world, point);
            mark(world, doomed, false);
        }
        (Tool::Inspect, _) => {
            let thing = inspector::pick(world, point, |_| true);
            mark(world, thing, true);
        }
    }
}
