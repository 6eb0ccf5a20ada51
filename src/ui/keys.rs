//! The keyboard. Keys come through egui, so that typing in a field never reaches the world.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{Event, Key, KeyboardShortcut, Modifiers},
};

use super::{Panels, ambient, documents, impact_view, keepsakes, playback, tools::Tool};
use crate::{
    audio::Loudness,
    scene::{Kernel, Look},
    view::Lens,
};

/// A key, what the help calls it, and what it does.
pub type Binding = (KeyboardShortcut, &'static str, fn(&mut World));

const fn plain(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn command(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

/// What the toolbar's menu lists too.
pub const MENU: [Binding; 10] = [
    (command(Key::O), "Open…", documents::ask_to_open),
    (command(Key::S), "Save…", documents::ask_to_save),
    (command(Key::Z), "Undo", playback::undo),
    (
        KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z),
        "Redo",
        playback::redo,
    ),
    (plain(Key::F12), "Save a picture", keepsakes::save_picture),
    (plain(Key::G), "Save the last ten seconds as a GIF", keepsakes::save_clip),
    (plain(Key::F11), "Full screen", ambient::toggle_full_screen),
    (plain(Key::A), "Ambient mode", ambient::toggle_ambient),
    (plain(Key::F3), "Statistics", |world| world.resource_mut::<Panels>().statistics ^= true),
    (plain(Key::F1), "Controls", |world| world.resource_mut::<Panels>().help ^= true),
];

pub const KEYS: [Binding; 13] = [
    (plain(Key::Space), "Pause", playback::toggle_pause),
    (plain(Key::Period), "Step one tick", playback::step),
    (plain(Key::ArrowLeft), "Go back five seconds", playback::back),
    (plain(Key::ArrowRight), "Go ahead again", playback::ahead),
    (plain(Key::N), "Go to the next impact", impact_view::next_impact),
    (plain(Key::R), "Restart the scene", documents::restart),
    (plain(Key::D), "Soft or sharp field", toggle_kernel),
    (plain(Key::M), "Mute", toggle_mute),
    (plain(Key::Home), "Fit the arena", |world| world.insert_resource(Lens::default())),
    (plain(Key::I), "Inspector", |world| world.resource_mut::<Panels>().inspector ^= true),
    (plain(Key::L), "The pond's numbers, traits and news", |world| {
        world.resource_mut::<Panels>().census ^= true
    }),
    (plain(Key::H), "Hide the interface", |world| world.resource_mut::<Panels>().hidden ^= true),
    (plain(Key::Escape), "Bring it back", ambient::escape),
];

const REPEATING: [Key; 5] = [Key::Period, Key::N, Key::ArrowLeft, Key::ArrowRight, Key::Z];

pub fn obey(mut commands: Commands, mut contexts: EguiContexts) -> Result {
    let context = contexts.ctx_mut()?;
    if context.egui_wants_keyboard_input() {
        return Ok(());
    }
    for event in context.input(|input| input.events.clone()) {
        let Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { continue };
        // A shortcut with Shift is listed after the same one without, and wins.
        let fits = |(shortcut, ..): &Binding| {
            shortcut.logical_key == key
                && modifiers.matches_logically(shortcut.modifiers)
                && !modifiers.alt
        };
        if let Some((_, _, action)) =
            MENU.into_iter().chain(KEYS).rfind(fits).filter(|_| !repeat || REPEATING.contains(&key))
        {
            commands.queue(action);
        } else if let Some(&tool) =
            key.name().parse().ok().and_then(|number: usize| Tool::ALL.get(number.checked_sub(1)?))
        {
            commands.insert_resource(tool);
        }
    }
    Ok(())
}

pub fn toggle_kernel(world: &mut World) {
    let kernel = &mut world.resource_mut::<Look>().into_inner().kernel;
    *kernel = if *kernel == Kernel::Sharp { Kernel::Soft } else { Kernel::Sharp };
}

pub fn toggle_mute(world: &mut World) {
    world.resource_mut::<Loudness>().muted ^= true;
}
