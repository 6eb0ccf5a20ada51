//! How often frames are drawn: at the display's rate, at a cap, or hardly at all when nothing moves.

use std::time::Duration;

use bevy::{
    ecs::message::signal_message_update_system,
    prelude::*,
    window::WindowOccluded,
    winit::{UpdateMode, WinitSettings},
};

use super::{Panels, documents::WATCH, jobs::Jobs, playback::Stepping};
use crate::sim::{
    actions::Actions,
    clock::{Clock, Phase},
};

/// The wait between frames while nothing moves and nobody touches anything.
const IDLE: Duration = WATCH.saturating_mul(4);

/// Frames drawn after the last input, so that its effects reach the screen.
const TRAILING_FRAMES: u32 = 3;

/// The most frames to draw in a second.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub struct FrameCap(pub Option<u32>);

pub fn plugin(app: &mut App) {
    // Bevy clears messages only after a tick. In a pause they would pile up, and an old request to
    // redraw would be obeyed for ever.
    let clear_messages =
        signal_message_update_system.run_if(|time: Res<Time<Virtual>>| time.is_paused());
    app.add_systems(Last, (pace_frames, clear_messages));
}

fn pace_frames(
    mut settings: ResMut<WinitSettings>,
    mut occlusions: MessageReader<WindowOccluded>,
    mut input: MessageReader<bevy::window::WindowEvent>,
    (cap, time, clock, stepping, actions): (
        Res<FrameCap>,
        Res<Time<Virtual>>,
        Res<Clock>,
        Res<Stepping>,
        Res<Actions>,
    ),
    (panels, jobs): (Res<Panels>, Res<Jobs>),
    (mut hidden, mut quiet_frames): (Local<bool>, Local<u32>),
) {
    *hidden = occlusions.read().last().map_or(*hidden, |event| event.occluded);
    let busy = !time.is_paused()
        || stepping.0
        || clock.phase != Phase::Between
        || !actions.is_empty()
        || panels.workshop
        || jobs.is_busy();
    *quiet_frames =
        if busy || input.read().count() > 0 { 0 } else { quiet_frames.saturating_add(1) };

    let mode = match cap.0 {
        _ if *hidden || *quiet_frames >= TRAILING_FRAMES => UpdateMode::reactive_low_power(IDLE),
        None => UpdateMode::Continuous,
        Some(rate) => UpdateMode::Reactive {
            wait: Duration::from_secs(1) / rate,
            react_to_device_events: false,
            react_to_user_events: false,
            react_to_window_events: false,
        },
    };
    *settings = WinitSettings { focused_mode: mode, unfocused_mode: mode };
}
