//! The bar along the bottom of the window.

use bevy::prelude::*;
use bevy_egui::egui::{self, Button, ComboBox};

use super::{
    Panels, census, documents, figures, gallery, impact_view, keys,
    playback::{self, SPEEDS},
    theme, timeline,
    tools::{AddedDiet, Launcher, Tool},
};
use crate::{
    audio::Loudness,
    sim::{ecosystem::Diet, fireworks::Shells},
};

/// In characters.
const LONGEST_NAME: usize = 18;
/// In a narrower window, in points, the buttons lose their words.
const WORDY: f32 = 1200.0;

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    let wordy = ui.available_width() >= WORDY;
    let label =
        |icon: &str, word: &str| if wordy { format!("{icon} {word}") } else { icon.to_owned() };
    let frame =
        theme::panel().inner_margin(egui::Margin { left: 10, right: 10, top: 1, bottom: 7 });
    egui::Panel::bottom("toolbar").frame(frame).resizable(false).show_inside(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        timeline::show(ui, world);
        ui.spacing_mut().interact_size.y = 25.0;
        ui.horizontal_wrapped(|ui| {
            main_menu(ui, world);
            let scene = gallery::short_name(world.resource());
            super::fonts::cover(ui.ctx(), &scene);
            let scene = Button::new(String::from_iter(scene.chars().take(LONGEST_NAME)))
                .min_size(egui::vec2(76.0, 0.0))
                .selected(world.resource::<Panels>().gallery);
            world.resource_mut::<Panels>().gallery ^=
                ui.add(scene).on_hover_text("Scenes").clicked();
            button(ui, world, "⟲", "Restart the scene (R)", documents::restart);
            ui.separator();

            let paused = world.resource::<Time<Virtual>>().is_paused();
            let (icon, hint) =
                if paused { ("▶", "Play (Space)") } else { ("⏸", "Pause (Space)") };
            button(ui, world, icon, hint, playback::toggle_pause);
            button(ui, world, "⏭", "Step one tick (.)", playback::step);
            button(
                ui,
                world,
                &label("⏩", "Impact"),
                "Go to the next impact, and look into it (N)",
                impact_view::next_impact,
            );
            choose_speed(ui, world);
            ui.separator();

            choose_tool(ui, world);
            tool_options(ui, world, wordy);
            if wordy {
                // At the far end, where they stay put as the tool's options change.
                let layout = egui::Layout::right_to_left(egui::Align::Center);
                ui.with_layout(layout, |ui| switches(ui, world, label));
            } else {
                ui.separator();
                switches(ui, world, label);
            }
        });
    });
}

/// Mute, and the side panels.
fn switches(ui: &mut egui::Ui, world: &mut World, label: impl Fn(&str, &str) -> String) {
    let speaker = if world.resource::<Loudness>().muted { "🔇" } else { "🔊" };
    button(ui, world, speaker, "Mute (M)", keys::toggle_mute);
    let alive = census::has_ecosystem(world);
    let panels = world.resource_mut::<Panels>().into_inner();
    toggle(ui, &mut panels.settings, &label("⚙", "Settings"), "Settings");
    let hint = "Inspector (I), or right-click anything";
    toggle(ui, &mut panels.inspector, &label("🔍", "Inspect"), hint);
    if alive {
        toggle(ui, &mut panels.census, &label("📈", "Life"), "Numbers, traits and news (L)");
    }
}

fn toggle(ui: &mut egui::Ui, open: &mut bool, text: &str, hint: &str) {
    *open ^= ui.add(Button::new(text).selected(*open)).on_hover_text(hint).clicked();
}

fn main_menu(ui: &mut egui::Ui, world: &mut World) {
    let menu = ui.menu_button("☰", |ui| {
        for (key, name, action) in keys::MENU {
            if ui.add(Button::new(name).shortcut_text(ui.ctx().format_shortcut(&key))).clicked() {
                action(world);
            }
        }
    });
    menu.response.on_hover_text("Open, save, undo and more");
}

fn choose_tool(ui: &mut egui::Ui, world: &mut World) {
    let tool = world.resource_mut::<Tool>().into_inner();
    menu(ui, "What a click does", tool.words().0, 104.0, |ui| {
        for (number, option) in (1..).zip(Tool::ALL) {
            let (name, hint) = option.words();
            ui.selectable_value(tool, option, format!("{number}  {name}")).on_hover_text(hint);
        }
    });
}

fn tool_options(ui: &mut egui::Ui, world: &mut World, wordy: bool) {
    match *world.resource::<Tool>() {
        Tool::Firework => {
            choose_shell(ui, world);
            toggle(ui, &mut world.resource_mut::<Panels>().workshop, "✏", "Edit this shell");
            figures::show_field(ui, world, if wordy { 130.0 } else { 80.0 });
        }
        Tool::Cell if census::has_ecosystem(world) => {
            for diet in [Diet::Grazer, Diet::Hunter] {
                ui.selectable_value(&mut world.resource_mut::<AddedDiet>().0, diet, diet.name());
            }
        }
        tool if wordy => _ = ui.weak(tool.words().1),
        _ => {}
    }
}

fn button(ui: &mut egui::Ui, world: &mut World, text: &str, hint: &str, action: fn(&mut World)) {
    if ui.add(Button::new(text).min_size(egui::vec2(30.0, 0.0))).on_hover_text(hint).clicked() {
        action(world);
    }
}

/// A menu that starts a new row if it does not fit in this one.
fn menu(
    ui: &mut egui::Ui,
    hint: &str,
    current: &str,
    width: f32,
    items: impl FnOnce(&mut egui::Ui),
) {
    ui.allocate_ui(egui::vec2(width, ui.spacing().interact_size.y), |ui| {
        let menu = ComboBox::from_id_salt(hint)
            .selected_text(current)
            .width(width)
            .height(480.0)
            .truncate();
        menu.show_ui(ui, items).response.on_hover_text(hint);
    });
}

fn choose_speed(ui: &mut egui::Ui, world: &mut World) {
    let mut time = world.resource_mut::<Time<Virtual>>();
    let current = SPEEDS
        .iter()
        .find(|(speed, _)| *speed == time.relative_speed())
        .map_or("", |(_, name)| name);
    menu(ui, "Speed", current, 72.0, |ui| {
        for (speed, name) in SPEEDS {
            if ui.selectable_label(name == current, name).clicked() {
                time.set_relative_speed(speed);
            }
        }
    });
}

fn choose_shell(ui: &mut egui::Ui, world: &mut World) {
    world.resource_scope(|world, mut loaded: Mut<Launcher>| {
        let name = |shell: &Option<String>| shell.clone().unwrap_or("any shell".into());
        menu(ui, "The shell that a click launches", &name(&loaded.shell), 112.0, |ui| {
            for shell in
                [None].into_iter().chain(world.resource::<Shells>().keys().cloned().map(Some))
            {
                let text = name(&shell);
                ui.selectable_value(&mut loaded.shell, shell, text);
            }
        });
    });
}
