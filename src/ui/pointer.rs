//! The pond as a widget: clicks use a tool and inspect, the wheel zooms, and a middle drag pans.

use bevy::{math::DVec2, prelude::*};
use bevy_egui::egui::{self, Event, PointerButton};

use super::{inspector, to_world, tools};
use crate::{
    sim::settings::Arena,
    view::{Framing, Lens},
};

const ZOOM: std::ops::RangeInclusive<f64> = 0.25..=10_000.0;
/// The zoom's growth for each point that the wheel scrolls.
const WHEEL: f64 = 0.004;

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    let room = ui.available_rect_before_wrap();
    let response = ui.interact(room, "pond".into(), egui::Sense::CLICK | egui::Sense::DRAG);
    let (framing, arena) = (*world.resource::<Framing>(), *world.resource::<Arena>());
    let to_pixel = |point: egui::Pos2| Vec2::new(point.x, point.y) * framing.scale_factor;

    // Every press counts, even when a slow frame holds several.
    let (events, now) = ui.input(|input| (input.events.clone(), input.time));
    let is_on_pond = |point| {
        let covered = ui.ctx().layer_id_at(point).is_some_and(|layer| layer != ui.layer_id());
        room.contains(point) && !covered && !egui::Popup::is_any_open(ui.ctx())
    };
    for event in events {
        match event {
            Event::PointerMoved(to) => tools::drag(world, room.clamp(to)),
            Event::PointerButton { pos, button, pressed, .. } => match (button, pressed) {
                (PointerButton::Primary, false) => tools::release(world, pos, now),
                (PointerButton::Primary, true) if is_on_pond(pos) => tools::press(world, pos, now),
                (PointerButton::Secondary, true) if is_on_pond(pos) => {
                    inspector::select_at(world, to_world(&framing, pos));
                }
                _ => {}
            },
            _ => {}
        }
    }
    let pointer = response.hover_pos().or(response.interact_pointer_pos());
    if !world.contains_resource::<super::ambient::Ambient>() {
        tools::show(ui, world, pointer);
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
        let anchor = to_world(&framing, pointer);
        lens.pan = anchor.lerp(lens.pan, lens.zoom / zoom);
        lens.zoom = zoom;
    }
    lens.pan = arena.confine(lens.pan, 0.0);
}
