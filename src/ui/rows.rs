//! The labelled rows that panels are made of.

use std::ops::RangeInclusive;

use bevy_egui::egui::{self, emath::Numeric};

pub struct Rows<'a>(pub &'a mut egui::Ui);

/// Lays rows out in two columns.
pub fn grid(ui: &mut egui::Ui, name: &str, rows: impl FnOnce(&mut Rows)) {
    ui.spacing_mut().slider_width = 96.0;
    let grid = egui::Grid::new(name).num_columns(2).min_col_width(96.0).spacing([6.0, 3.0]);
    grid.show(ui, |ui| rows(&mut Rows(ui)));
}

/// Rows under a heading that folds them away.
pub fn section(ui: &mut egui::Ui, title: &str, open: bool, rows: impl FnOnce(&mut Rows)) {
    egui::CollapsingHeader::new(title)
        .default_open(open)
        .show_unindented(ui, |ui| grid(ui, title, rows));
}

impl Rows<'_> {
    /// `label` is a name, and after a colon its tooltip.
    pub fn row<T>(&mut self, label: &str, widget: impl FnOnce(&mut egui::Ui) -> T) -> T {
        match label.split_once(": ") {
            Some((name, hint)) => self.0.label(name).on_hover_text(hint),
            None => self.0.label(label),
        };
        let result = widget(self.0);
        self.0.end_row();
        result
    }

    /// Returns whether it was moved.
    pub fn slider<T: Numeric>(
        &mut self,
        label: &str,
        value: &mut T,
        range: RangeInclusive<T>,
    ) -> bool {
        // A scene may hold a value beyond the slider's ends, which showing it must not change.
        let slider = egui::Slider::new(value, range).clamping(egui::SliderClamping::Edits);
        self.row(label, |ui| ui.add(slider).changed())
    }

    pub fn switch(&mut self, label: &str, value: &mut bool) {
        self.row(label, |ui| ui.checkbox(value, ""));
    }

    pub fn choice<T: PartialEq + Clone>(
        &mut self,
        label: &str,
        value: &mut T,
        options: &[(T, &str)],
    ) {
        let current =
            options.iter().find(|(option, _)| option == value).map_or("other", |(_, name)| name);
        self.row(label, |ui| {
            egui::ComboBox::from_id_salt(label)
                .selected_text(current)
                .width(150.0)
                .height(480.0)
                .show_ui(ui, |ui| {
                    for (option, name) in options {
                        ui.selectable_value(value, option.clone(), *name);
                    }
                });
        });
    }
}
