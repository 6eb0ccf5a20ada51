//! The list of controls.

use bevy::prelude::*;
use bevy_egui::egui;

use super::{
    Panels,
    keys::{KEYS, MENU},
    theme,
};

const POINTER: [(&str, &str); 8] = [
    ("Click", "Use the tool, which at first launches a firework"),
    ("Hold, drag", "A bigger shell, a volley"),
    ("Right click", "Inspect what is there"),
    ("Wheel, pinch", "Zoom"),
    ("Middle drag", "Pan"),
    ("Drop a picture", "Burst it in the sky"),
    ("Drop a scene", "Open it"),
    ("1 to 9", "Pick a tool"),
];

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    theme::sheet(ui, "Controls", &mut world.resource_mut::<Panels>().into_inner().help, |ui| {
        let keys = KEYS
            .into_iter()
            .chain(MENU)
            .map(|(key, effect, _)| (ui.ctx().format_shortcut(&key), effect));
        let rows = Vec::from_iter(
            POINTER.map(|(input, effect)| (input.to_owned(), effect)).into_iter().chain(keys),
        );
        egui::Grid::new("controls").min_row_height(0.0).spacing([24.0, 3.0]).show(ui, |ui| {
            for (input, effect) in rows {
                ui.colored_label(theme::ACCENT, input);
                ui.label(effect);
                ui.end_row();
            }
        });
    });
}
