//! The pond as a widget: clicks launch and inspect, the wheel zooms, and a middle drag pans.

use bevy::{math::DVec2, prelude::*};
use bevy_egui::egui::{self, PointerButton};

use super::inspector;
use crate::{
    sim::{
        actions::{Action, Actions},
        settings::Arena,
    },
    view::{Framing, Lens},
};

const ZOOM: std::ops::RangeInclusive<f64> = 0.25..=10_000.0;
/// The zoom's growth for each point that the wheel scrolls.
const WHEEL: f64 = 0.004;

/// The shell that a click launches, or `None` for a different one each time.
#[derive(Resource, Default)]
pub struct Loaded(pub Option<String>);

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    let room = ui.available_rect_before_wrap();
    let response = ui.interact(room, "pond".into(), egui::Sense::CLICK | egui::Sense::DRAG);
    let (framing, arena) = (*world.resource::<Framing>(), *world.resource::<Arena>());
    let to_pixel = |point: egui::Pos2| Vec2::new(point.x, point.y) * framing.scale_factor;

    // Every press counts, even when a slow frame holds several.
    let events = ui.input(|input| input.events.clone());
    for event in events {
        let egui::Event::PointerButton { pos, button, pressed: true, .. } = event else { continue };
        let covered = ui.ctx().layer_id_at(pos).is_some_and(|layer| layer != ui.layer_id());
        if !room.contains(pos) || covered || egui::Popup::is_any_open(ui.ctx()) {
            continue;
        }
        let position = framing.to_world(to_pixel(pos));
        match button {
            PointerButton::Primary => {
                let shell = world.resource::<Loaded>().0.clone();
                world.resource_mut::<Actions>().push(Action::Launch { position, shell });
            }
            PointerButton::Secondary => inspector::select_at(world, position),
            _ => {}
        }
    }

    let mut lens = world.resource_mut::<Lens>();
    lens.room = Some(Rect::from_corners(to_pixel(room.min), to_pixel(room.max)));
    if response.dragged_by(PointerButton::Middle) {
        let moved = to_pixel(response.drag_delta().to_pos2()).as_dvec2();
        lens.pan -= moved * DVec2::new(1.0, -1.0) / framing.magnification;
    }
    if let Some(pointer) = response.hover_pos() {
        let factor = ui.input(|input| {
            f64::from(input.zoom_delta()) * (WHEEL * f64::from(input.smooth_scroll_delta.y)).exp()
        });
        let zoom = (lens.zoom * factor).clamp(*ZOOM.start(), *ZOOM.end());
        let anchor = framing.to_world(to_pixel(pointer));
        lens.pan = anchor.lerp(lens.pan, lens.zoom / zoom);
        lens.zoom = zoom;
    }
    lens.pan = arena.confine(lens.pan, 0.0);
}
