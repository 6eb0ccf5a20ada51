//! The list of controls.

use bevy::prelude::*;
use bevy_egui::egui;

use super::{Panels, keys::KEYS, theme};

const POINTER: [(&str, &str); 7] = [
    ("Left click", "launch a firework"),
    ("Hold", "a bigger shell"),
    ("Drag", "a volley"),
    ("Drop a picture", "burst it in the sky"),
    ("Right click", "inspect what is there"),
    ("Wheel", "zoom"),
    ("Middle drag", "pan"),
];

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    let open = &mut world.resource_mut::<Panels>().into_inner().help;
    let window = egui::Window::new("Controls").collapsible(false).resizable(false);
    window.open(open).anchor(egui::Align2::CENTER_CENTER, [0.0; 2]).show(ui.ctx(), |ui| {
        egui::ScrollArea::vertical().max_height(ui.ctx().content_rect().height() - 80.0).show(
            ui,
            |ui| {
                egui::Grid::new("controls").min_row_height(0.0).spacing([24.0, 6.0]).show(
                    ui,
                    |ui| {
                        for (input, effect) in POINTER
                            .into_iter()
                            .chain(KEYS.map(|(key, effect, _)| (key.name(), effect)))
                        {
                            ui.colored_label(theme::ACCENT, input);
                            ui.label(effect);
                            ui.end_row();
                        }
                    },
                );
            },
        );
    });
}
