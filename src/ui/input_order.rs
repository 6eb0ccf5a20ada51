//! `bevy_egui` gives every click and key of a frame the pointer and modifiers that the frame ended
//! with. In a slow frame a quick Ctrl+Z would lose its Ctrl, and a click would land where the
//! pointer went next. This gives each the state that it was made in.

use bevy::{input::keyboard::Key, prelude::*, window::WindowEvent};
use bevy_egui::{
    EguiInput, EguiPreUpdateSet,
    egui::{Event, Pos2},
    helpers::{bevy_to_egui_physical_key, vec2_into_egui_pos2},
    input::ModifierKeysState,
};

pub fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        (place_clicks, modify_keys, tell_time)
            .after(EguiPreUpdateSet::ProcessInput)
            .before(EguiPreUpdateSet::BeginPass),
    );
}

/// Bevy's clock lags a frame behind. After an idle wait it would jump between a press and its
/// release, which would then be too far apart for a click.
fn tell_time(mut input: Single<&mut EguiInput>, time: Res<Time<Real>>) {
    input.time = Some(time.startup().elapsed().as_secs_f64());
}

fn place_clicks(
    mut events: MessageReader<WindowEvent>,
    mut input: Single<&mut EguiInput>,
    mut pointer: Local<Option<Pos2>>,
) {
    let mut places = input.events.iter_mut().filter_map(|event| match event {
        Event::PointerButton { pos, .. } => Some(pos),
        _ => None,
    });
    let mut last_click = None;
    for event in events.read() {
        match event {
            WindowEvent::CursorMoved(moved) => *pointer = Some(vec2_into_egui_pos2(moved.position)),
            WindowEvent::MouseButtonInput(_) => {
                last_click = places.next().zip(*pointer).map(|(place, pointer)| {
                    *place = pointer;
                    pointer
                });
            }
            _ => {}
        }
    }
    if let Some(pointer) = pointer.filter(|&now| last_click.is_some_and(|click| click != now)) {
        input.events.push(Event::PointerMoved(pointer));
    }
}

fn modify_keys(
    mut events: MessageReader<WindowEvent>,
    mut input: Single<&mut EguiInput>,
    at_end: Res<ModifierKeysState>,
    mut held: Local<ModifierKeysState>,
) {
    let mut later = input.events.iter_mut();
    for event in events.read() {
        let WindowEvent::KeyboardInput(stroke) = event else { continue };
        let down = stroke.state.is_pressed();
        match stroke.logical_key {
            Key::Shift => held.shift = down,
            Key::Control => held.ctrl = down,
            Key::Alt => held.alt = down,
            Key::Super | Key::Meta => held.win = down,
            _ => {}
        }
        let Some(key) = bevy_to_egui_physical_key(&stroke.key_code) else { continue };
        let modifiers = later.find_map(|event| match event {
            Event::Key { physical_key, modifiers, .. } if *physical_key == Some(key) => {
                Some(modifiers)
            }
            _ => None,
        });
        modifiers.into_iter().for_each(|modifiers| *modifiers = held.to_egui_modifiers());
    }
    *held = *at_end;
}
