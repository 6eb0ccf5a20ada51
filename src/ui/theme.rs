//! The interface's colours and spacing.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Color32, Stroke},
};

pub const ACCENT: Color32 = Color32::from_rgb(104, 222, 255);
pub const WARNING: Color32 = Color32::from_rgb(255, 190, 96);
pub const TEXT: Color32 = Color32::from_rgb(198, 214, 230);
pub const PANEL: Color32 = Color32::from_rgb(8, 14, 26);

/// In points.
pub const PANEL_WIDTH: f32 = 290.0;

pub fn apply(mut contexts: EguiContexts) -> Result {
    let context = contexts.ctx_mut()?;
    context.set_theme(egui::Theme::Dark);
    // Zooming the interface would put it out of step with the pond's own pixels.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.global_style_mut(|style| {
        style.spacing.item_spacing = egui::vec2(6.0, 6.0);
        style.spacing.button_padding = egui::vec2(8.0, 4.0);
        style.spacing.interact_size.y = 23.0;
        style.interaction.selectable_labels = false;

        let visuals = &mut style.visuals;
        let line = Stroke::new(1.0_f32, Color32::from_rgb(26, 42, 62));
        (visuals.panel_fill, visuals.window_fill, visuals.window_stroke) = (PANEL, PANEL, line);
        visuals.extreme_bg_color = Color32::from_rgb(3, 7, 15);
        visuals.selection.bg_fill = Color32::from_rgb(18, 72, 100);
        visuals.selection.stroke.color = Color32::from_rgb(200, 244, 255);
        visuals.hyperlink_color = ACCENT;
        visuals.slider_trailing_fill = true;

        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke = line;
        widgets.noninteractive.fg_stroke.color = TEXT;
        widgets.inactive.fg_stroke.color = TEXT;
        for (state, fill) in [
            (&mut widgets.inactive, Color32::from_rgb(20, 33, 52)),
            (&mut widgets.hovered, Color32::from_rgb(30, 52, 78)),
            (&mut widgets.active, Color32::from_rgb(36, 70, 102)),
            (&mut widgets.open, Color32::from_rgb(30, 52, 78)),
        ] {
            (state.bg_fill, state.weak_bg_fill, state.corner_radius) = (fill, fill, 6.into());
        }
    });
    Ok(())
}

/// The frame of a panel.
pub fn panel() -> egui::Frame {
    egui::Frame::new().fill(PANEL).inner_margin(egui::Margin::symmetric(10, 7))
}

/// A panel at the side, with a title and a button that closes it. Returns whether that was pressed.
pub fn side_panel(
    ui: &mut egui::Ui,
    side: egui::Panel,
    title: &str,
    contents: impl FnOnce(&mut egui::Ui),
) -> bool {
    let panel =
        side.frame(panel()).resizable(false).exact_size(PANEL_WIDTH).show_inside(ui, |ui| {
            let (_, closed) = egui::Sides::new().show(
                ui,
                |ui| ui.label(egui::RichText::new(title).size(16.0).color(ACCENT)),
                |ui| ui.add(egui::Button::new("🗙").frame(false)).on_hover_text("Close").clicked(),
            );
            egui::ScrollArea::both().auto_shrink(false).show(ui, contents);
            closed
        });
    panel.inner
}

/// A question over the pond, centred on `place`.
pub fn prompt(
    ui: &egui::Ui,
    name: &'static str,
    place: egui::Pos2,
    row: impl FnOnce(&mut egui::Ui),
) {
    let area = egui::Area::new(name.into()).pivot(egui::Align2::CENTER_CENTER).fixed_pos(place);
    area.show(ui.ctx(), |ui| {
        panel().corner_radius(10).inner_margin(10).show(ui, |ui| ui.horizontal(row))
    });
}

/// A window in the middle of the screen, which scrolls if it must.
pub fn sheet(ui: &egui::Ui, title: &str, open: &mut bool, contents: impl FnOnce(&mut egui::Ui)) {
    let window = egui::Window::new(title).collapsible(false).resizable(false).open(open);
    window.anchor(egui::Align2::CENTER_CENTER, [0.0, -20.0]).show(ui.ctx(), |ui| {
        let height = ui.ctx().content_rect().height() - 130.0;
        egui::ScrollArea::vertical()
            .min_scrolled_height(height)
            .max_height(height)
            .show(ui, contents);
    });
}
