//! The keyboard. Keys come through egui, so that typing in a field never reaches the world.

use bevy::{
    prelude::*,
    window::{PrimaryWindow, WindowMode},
};
use bevy_egui::{
    EguiContexts,
    egui::{Event, Key},
};

use super::{Panels, impact_view, playback, screenshot};
use crate::{
    audio::Loudness,
    scene::{Kernel, Look},
    view::Lens,
};

/// Each key, what the help calls it, and what it does.
pub const KEYS: [(Key, &str, fn(&mut World)); 13] = [
    (Key::D, "soft or sharp field", toggle_kernel),
    (Key::Space, "pause", playback::toggle_pause),
    (Key::Period, "step one tick", playback::step),
    (Key::N, "go to the next impact", impact_view::next_impact),
    (Key::R, "restart the scene", playback::restart),
    (Key::Home, "fit the arena", |world| world.insert_resource(Lens::default())),
    (Key::M, "mute", toggle_mute),
    (Key::I, "inspector", |world| world.resource_mut::<Panels>().inspector ^= true),
    (Key::L, "the pond's numbers, traits and news", |world| {
        world.resource_mut::<Panels>().census ^= true
    }),
    (Key::H, "hide the interface", |world| world.resource_mut::<Panels>().hidden ^= true),
    (Key::F1, "these controls", |world| world.resource_mut::<Panels>().help ^= true),
    (Key::F11, "full screen", toggle_full_screen),
    (Key::F12, "save a picture", screenshot::take),
];

pub fn obey(mut commands: Commands, mut contexts: EguiContexts) -> Result {
    let context = contexts.ctx_mut()?;
    if context.egui_wants_keyboard_input() {
        return Ok(());
    }
    context.input(|input| {
        for event in &input.events {
            if let Event::Key { key, pressed: true, repeat, modifiers, .. } = event
                && !(modifiers.command || modifiers.alt)
                && (!repeat || [Key::Period, Key::N].contains(key))
                && let Some(&(_, _, action)) = KEYS.iter().find(|binding| binding.0 == *key)
            {
                commands.queue(action);
            }
        }
    });
    Ok(())
}

pub fn toggle_kernel(world: &mut World) {
    let kernel = &mut world.resource_mut::<Look>().into_inner().kernel;
    *kernel = if *kernel == Kernel::Sharp { Kernel::Soft } else { Kernel::Sharp };
}

pub fn toggle_mute(world: &mut World) {
    world.resource_mut::<Loudness>().muted ^= true;
}

fn toggle_full_screen(world: &mut World) {
    for mut window in world.query_filtered::<&mut Window, With<PrimaryWindow>>().iter_mut(world) {
        window.mode = match window.mode {
            WindowMode::Windowed => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
            _ => WindowMode::Windowed,
        };
    }
}
