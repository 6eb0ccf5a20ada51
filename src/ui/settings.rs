//! The settings panel.

use std::ops::RangeInclusive;

use bevy::prelude::*;
use bevy_egui::egui::{self, emath::Numeric};

use super::{FrameCap, Panels, theme};
use crate::{
    physics::law::Method,
    scene::{Kernel, Look, Palette, STAR_BODIES, Style},
    sim::{
        actions::{Action, Actions},
        bodies::Metaball,
        settings::{Arena, Life, Pyrotechnics},
    },
    view::{Detail, Quality},
};

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    if !world.resource::<Panels>().settings {
        return;
    }
    egui::Panel::left("settings").frame(theme::panel()).resizable(false).show_inside(ui, |ui| {
        ui.set_width(262.0);
        ui.spacing_mut().slider_width = 96.0;
        world.resource_mut::<Panels>().settings = !theme::title(ui, "Settings");
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            section(ui, "World", |ui| request(world, Action::SetArena, |arena| physics(ui, arena)));
            section(ui, "Cells", |ui| request(world, Action::SetLife, |life| cells(ui, life)));
            section(ui, "Fireworks", |ui| {
                request(world, Action::SetPyrotechnics, |settings| fireworks(ui, settings))
            });
            section(ui, "Look", |ui| look(ui, world));
            section(ui, "Performance", |ui| performance(ui, world));
        });
    });
}

fn section(ui: &mut egui::Ui, title: &str, rows: impl FnOnce(&mut egui::Ui)) {
    egui::CollapsingHeader::new(title).default_open(true).show_unindented(ui, |ui| {
        egui::Grid::new(title)
            .num_columns(2)
            .min_col_width(96.0)
            .spacing([6.0, 3.0])
            .show(ui, rows);
    });
}

/// Edits a copy of a resource, and hands back the copy if it differs.
fn changed<T: Resource + Copy + PartialEq>(world: &World, edit: impl FnOnce(&mut T)) -> Option<T> {
    let mut copy = *world.resource::<T>();
    edit(&mut copy);
    (copy != *world.resource::<T>()).then_some(copy)
}

/// The simulation's settings change by action.
fn request<T: Resource + Copy + PartialEq>(
    world: &mut World,
    action: fn(T) -> Action,
    edit: impl FnOnce(&mut T),
) {
    let action = changed(world, edit).map(action);
    world.resource_mut::<Actions>().extend(action);
}

/// The view's settings change directly.
fn set<T: Resource + Copy + PartialEq>(world: &mut World, edit: impl FnOnce(&mut T)) {
    if let Some(value) = changed(world, edit) {
        world.insert_resource(value);
    }
}

/// Returns whether it was moved.
fn slider<T: Numeric>(
    ui: &mut egui::Ui,
    label: &str,
    hint: &str,
    value: &mut T,
    range: RangeInclusive<T>,
) -> bool {
    ui.label(label).on_hover_text(hint);
    // A scene may hold a value beyond the slider's ends, which showing it must not change.
    let changed =
        ui.add(egui::Slider::new(value, range).clamping(egui::SliderClamping::Edits)).changed();
    ui.end_row();
    changed
}

fn choice<T: PartialEq + Copy>(
    ui: &mut egui::Ui,
    label: &str,
    value: &mut T,
    options: &[(T, &str)],
) {
    ui.label(label);
    let current =
        options.iter().find(|(option, _)| option == value).map_or("other", |(_, name)| name);
    egui::ComboBox::from_id_salt(label).selected_text(current).width(150.0).show_ui(ui, |ui| {
        for &(option, name) in options {
            ui.selectable_value(value, option, name);
        }
    });
    ui.end_row();
}

fn physics(ui: &mut egui::Ui, arena: &mut Arena) {
    slider(ui, "gravity x", "Sideways pull on balls and cells", &mut arena.gravity.x, -20.0..=20.0);
    slider(ui, "gravity y", "Upward pull on balls and cells", &mut arena.gravity.y, -20.0..=20.0);
    slider(
        ui,
        "restitution",
        "1 is perfectly elastic and 0 is dead",
        &mut arena.restitution,
        0.0..=1.0,
    );
    choice(ui, "impacts", &mut arena.impacts, &Method::ALL.map(|method| (method, method.name())));
}

fn cells(ui: &mut egui::Ui, life: &mut Life) {
    slider(
        ui,
        "growth",
        "The factor on a predator's radius for each prey",
        &mut life.growth,
        1.0..=1.5,
    );
    slider(ui, "slowdown", "The factor on its speed for each prey", &mut life.slowdown, 0.25..=1.0);
    slider(
        ui,
        "escape distance",
        "How far out prey must get, beside the two radii",
        &mut life.escape_distance,
        1.0..=2.0,
    );
    slider(
        ui,
        "struggle time",
        "Seconds that prey needs to get out",
        &mut life.struggle_time,
        0.5..=15.0,
    );
    slider(
        ui,
        "safe time",
        "Seconds for which escaped prey cannot be eaten",
        &mut life.safe_time,
        0.1..=10.0,
    );
    slider(
        ui,
        "recovery",
        "How quickly a pushed cell finds its own pace again",
        &mut life.recovery,
        0.0..=5.0,
    );
}

fn fireworks(ui: &mut egui::Ui, settings: &mut Pyrotechnics) {
    slider(ui, "spark gravity", "The downward pull on sparks", &mut settings.gravity, 0.0..=10.0);
    slider(ui, "blast", "How hard a burst pushes cells", &mut settings.blast, 0.0..=30.0);
}

fn look(ui: &mut egui::Ui, world: &mut World) {
    let small = world.query::<&Metaball>().iter(world).len() <= STAR_BODIES;
    set(world, |look: &mut Look| {
        let kernels = [(Kernel::Soft, "soft"), (Kernel::Sharp, "sharp"), (Kernel::Star, "star")];
        choice(ui, "kernel", &mut look.kernel, if small { &kernels } else { &kernels[..2] });
        choice(ui, "style", &mut look.style, &[(Style::Glow, "glow"), (Style::Raw, "raw")]);
        let palettes = [
            (Palette::Lagoon, "lagoon"),
            (Palette::Ember, "ember"),
            (Palette::Aurora, "aurora"),
            (Palette::Beacon, "beacon (colour-safe)"),
        ];
        choice(ui, "palette", &mut look.palette, &palettes);
        slider(ui, "sparks", "The brightness of rockets and sparks", &mut look.sparks, 0.0..=1.0);
        slider(ui, "glitter", "The amount of exhaust and glitter", &mut look.glitter, 0.0..=1.0);
    });
}

fn performance(ui: &mut egui::Ui, world: &mut World) {
    let levels = [
        (Quality::Auto, "auto"),
        (Quality::Low, "low"),
        (Quality::Medium, "medium"),
        (Quality::High, "high"),
    ];
    set(world, |quality| choice(ui, "quality", quality, &levels));
    let mut detail = *world.resource::<Detail>();
    if slider(ui, "field resolution", "Beside the window's", &mut detail.field, 0.2..=1.0) {
        world.insert_resource(detail);
        world.insert_resource(Quality::Custom);
    }
    let caps =
        [(None, "none"), (Some(15), "15"), (Some(30), "30"), (Some(60), "60"), (Some(120), "120")];
    set(world, |cap: &mut FrameCap| choice(ui, "frame cap", &mut cap.0, &caps));
}
