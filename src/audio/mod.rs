//! Sound, all of it synthesised.
//!
//! One endless source plays a [`Mixer`], and systems start voices in that. So there is no entity
//! for each sound, and nothing piles up when there is no device to play them.

mod cues;
mod mixer;
mod voices;

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use bevy::{
    audio::{AddAudioSource, ChannelCount, SampleRate, Source},
    prelude::*,
};
pub use cues::cue_for;
pub use mixer::{Cue, Mixer, SAMPLE_RATE};
use serde::{Deserialize, Serialize};
pub use voices::Sound;

use crate::sim::limits;

/// Frames mixed at a time: about five milliseconds.
const BLOCK: usize = 256;

/// How loud the toy is.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Loudness {
    /// From 0 to 1.
    #[serde(deserialize_with = "limits::share")]
    pub volume: f32,
    /// Silences it, and keeps the volume for later.
    pub muted: bool,
}

impl Default for Loudness {
    fn default() -> Self {
        Self { volume: 0.7, muted: false }
    }
}

/// ALSA prints a page of complaints when it finds no device, which is no fault here. Call this
/// before Bevy looks for one.
pub fn hush_probing() {
    #[cfg(target_os = "linux")]
    drop(alsa::Output::local_error_handler());
}

/// The mixer, shared with the thread that feeds the device.
#[derive(Asset, Resource, TypePath, Clone, Default)]
struct Desk(Arc<Mutex<Mixer>>);

impl Desk {
    fn mixer(&self) -> MutexGuard<'_, Mixer> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Adds sound. It needs Bevy's `AudioPlugin` and the simulation.
pub fn plugin(app: &mut App) {
    app.add_audio_source::<Desk>()
        .init_resource::<Desk>()
        .init_resource::<Loudness>()
        .add_systems(Startup, start_playing)
        .add_systems(Last, (follow_playback, cues::sound_happenings, cues::sound_impacts).chain());
}

fn start_playing(mut commands: Commands, desk: Res<Desk>, mut desks: ResMut<Assets<Desk>>) {
    commands.spawn((Name::new("mixer"), AudioPlayer(desks.add(desk.clone()))));
}

fn follow_playback(desk: Res<Desk>, loudness: Res<Loudness>, time: Res<Time<Virtual>>) {
    let mut mixer = desk.mixer();
    mixer.speed = if time.is_paused() { 0.0 } else { time.relative_speed() };
    // Squaring makes equal steps of the slider sound about equal.
    mixer.volume = if loudness.muted { 0.0 } else { loudness.volume * loudness.volume };
}

struct Stream {
    desk: Desk,
    block: [[f32; 2]; BLOCK],
    played: usize,
}

impl Decodable for Desk {
    type Decoder = Stream;

    fn decoder(&self) -> Stream {
        Stream { desk: self.clone(), block: [[0.0; 2]; BLOCK], played: 0 }
    }
}

impl Iterator for Stream {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.played == 0 {
            self.desk.mixer().mix(&mut self.block);
        }
        let sample = self.block.as_flattened()[self.played];
        self.played = (self.played + 1) % (2 * BLOCK);
        Some(sample)
    }
}

impl Source for Stream {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        const { ChannelCount::new(2).unwrap() }
    }

    fn sample_rate(&self) -> SampleRate {
        const { SampleRate::new(SAMPLE_RATE).unwrap() }
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}
