//! The strip above the toolbar along which time is scrubbed.

use bevy::prelude::*;
use bevy_egui::egui::{self, Rect, pos2};

use super::{playback, theme};
use crate::{
    physics::TICK_RATE,
    sim::{clock::Clock, history::History},
};

const HEIGHT: f32 = 12.0;

/// Minutes and seconds.
pub fn clock_face(seconds: f64) -> String {
    format!("{}:{:02}", seconds as u64 / 60, seconds as u64 % 60)
}

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    let (span, now) = (world.resource::<History>().span(), world.resource::<Clock>().ticks);
    let (strip, response) = ui.allocate_exact_size(
        egui::vec2(ui.available_width(), HEIGHT),
        egui::Sense::CLICK | egui::Sense::DRAG,
    );
    let (track, length) =
        (strip.shrink2(egui::vec2(6.0, 4.5)), (span.end() - span.start()).max(1) as f32);
    let tick_at = |x: f32| {
        span.start() + (egui::remap_clamp(x, track.x_range(), 0.0..=length)).round() as u64
    };
    let knob = pos2(
        track.left() + track.width() * now.saturating_sub(*span.start()) as f32 / length,
        track.center().y,
    );

    let lively = response.hovered() || now < *span.end();
    let colour = theme::ACCENT.gamma_multiply(if lively { 0.9 } else { 0.3 });
    ui.painter().rect_filled(track, 2.0, ui.visuals().widgets.inactive.bg_fill);
    ui.painter().rect_filled(
        Rect::from_min_max(track.min, pos2(knob.x, track.bottom())),
        2.0,
        colour.gamma_multiply(0.6),
    );
    ui.painter().circle_filled(knob, 5.0, colour.to_opaque());

    if let Some(tick) = response
        .interact_pointer_pos()
        .map(|pointer| tick_at(pointer.x))
        .filter(|&tick| tick != now)
    {
        playback::seek(world, tick);
    }
    if let Some(pointer) = response.hover_pos() {
        response.on_hover_text_at_pointer(format!(
            "Go to {}",
            clock_face(tick_at(pointer.x) as f64 / TICK_RATE)
        ));
    }
}
