//! Full screen, and the ambient mode for a spare one.

use bevy::{
    prelude::*,
    window::{CursorOptions, PrimaryWindow, WindowMode},
};

use super::Panels;
use crate::sim::{
    actions::{Action, Actions},
    fireworks::Show,
    settings::Pyrotechnics,
};

/// Present in the ambient mode, with what it has to put back.
#[derive(Resource)]
pub struct Ambient {
    mode: WindowMode,
    show: Show,
}

const FULL_SCREEN: WindowMode = WindowMode::BorderlessFullscreen(MonitorSelection::Current);

/// Returns the mode that the window had.
fn set_window(
    world: &mut World,
    mode: impl Fn(WindowMode) -> WindowMode,
    pointer: bool,
) -> WindowMode {
    let mut windows =
        world.query_filtered::<(&mut Window, &mut CursorOptions), With<PrimaryWindow>>();
    windows.single_mut(world).map_or(WindowMode::Windowed, |(mut window, mut cursor)| {
        let before = window.mode;
        (window.mode, cursor.visible) = (mode(before), pointer);
        before
    })
}

pub fn toggle_full_screen(world: &mut World) {
    let pointer = !world.contains_resource::<Ambient>();
    set_window(
        world,
        |mode| if mode == WindowMode::Windowed { FULL_SCREEN } else { WindowMode::Windowed },
        pointer,
    );
}

/// Enters or leaves the ambient mode: full screen, no interface or pointer, and an automatic show.
pub fn toggle_ambient(world: &mut World) {
    let settings = *world.resource::<Pyrotechnics>();
    let show = if let Some(Ambient { mode, show }) = world.remove_resource() {
        set_window(world, |_| mode, true);
        show
    } else {
        let mode = set_window(world, |_| FULL_SCREEN, false);
        world.insert_resource(Ambient { mode, show: settings.show });
        world.resource_mut::<Time<Virtual>>().unpause();
        if settings.show == Show::Off { Show::Gentle } else { settings.show }
    };
    world.resource_mut::<Panels>().hidden = world.contains_resource::<Ambient>();
    if show != settings.show {
        world
            .resource_mut::<Actions>()
            .push(Action::SetPyrotechnics(Pyrotechnics { show, ..settings }));
    }
}

/// Brings the interface back, and closes what lies over the pond.
pub fn escape(world: &mut World) {
    if world.contains_resource::<Ambient>() {
        toggle_ambient(world);
    }
    let panels = world.resource_mut::<Panels>().into_inner();
    (panels.hidden, panels.help, panels.gallery) = (false, false, false);
}
