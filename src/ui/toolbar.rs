//! The bar along the bottom of the window.

use std::sync::LazyLock;

use bevy::prelude::*;
use bevy_egui::egui::{self, Button, ComboBox};

use super::{
    Panels, census, figures, impact_view, keys,
    launcher::Launcher,
    playback::{self, SPEEDS},
    theme,
};
use crate::{
    audio::Loudness,
    scene::{self, Kernel, Look, Scene},
    sim::fireworks::Shells,
};

static SCENES: LazyLock<Vec<(&str, String)>> = LazyLock::new(scene::built_in);

/// In a narrower window, in points, the buttons lose their words.
const WORDY: f32 = 1120.0;

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    let wordy = ui.available_width() >= WORDY;
    let label =
        |icon: &str, word: &str| if wordy { format!("{icon} {word}") } else { icon.to_owned() };
    egui::Panel::bottom("toolbar").frame(theme::panel()).resizable(false).show_inside(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            choose_scene(ui, world);
            button(ui, world, "⟲", "Restart the scene (R)", playback::restart);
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

            choose_shell(ui, world);
            let open = &mut world.resource_mut::<Panels>().into_inner().workshop;
            *open ^=
                ui.add(Button::new("✏").selected(*open)).on_hover_text("Edit this shell").clicked();
            figures::show_field(ui, world, if wordy { 130.0 } else { 80.0 });
            ui.separator();

            let kernel = match world.resource::<Look>().kernel {
                Kernel::Soft => "soft",
                Kernel::Sharp => "sharp",
                Kernel::Star => "star",
            };
            button(ui, world, kernel, "Soft or sharp field (D)", keys::toggle_kernel);
            let speaker = if world.resource::<Loudness>().muted { "🔇" } else { "🔊" };
            button(ui, world, speaker, "Mute (M)", keys::toggle_mute);

            let alive = census::has_ecosystem(world);
            let panels = world.resource_mut::<Panels>().into_inner();
            let life = (&mut panels.census, label("📈", "Life"), "Numbers, traits and news (L)");
            for (open, text, hint) in alive.then_some(life).into_iter().chain([
                (&mut panels.settings, label("⚙", "Settings"), "Settings"),
                (
                    &mut panels.inspector,
                    label("🔍", "Inspect"),
                    "Inspector (I), or right-click anything",
                ),
                (&mut panels.help, "?".into(), "Controls (F1)"),
            ]) {
                *open ^= ui.add(Button::new(text).selected(*open)).on_hover_text(hint).clicked();
            }
        });
    });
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

fn choose_scene(ui: &mut egui::Ui, world: &mut World) {
    let current = world.resource::<Scene>().name.clone();
    let short = std::path::Path::new(&current).file_name().unwrap_or_default().to_string_lossy();
    menu(ui, "Scene", &short, 112.0, |ui| {
        for (name, caption) in SCENES.iter() {
            if ui.selectable_label(*name == current, *name).on_hover_text(caption).clicked() {
                playback::open(world, name);
            }
        }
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
