//! Adds voices up, with an echo, a cap on their number and a limiter.

use std::f32::consts::FRAC_PI_4;

use bevy::math::Vec2;

use super::voices::{Sound, Voice};

/// Frames a second.
pub const SAMPLE_RATE: u32 = 48_000;
const FRAME: f32 = 1.0 / SAMPLE_RATE as f32;

/// The most voices at once. Past it the faintest gives way.
const VOICES: usize = 32;
/// No sample is louder than this.
const CEILING: f32 = 0.9;
/// How quickly the limiter lets go, per second.
const RELEASE: f32 = 3.0;
/// How quickly a pause or a new volume takes hold, per second. At once would click.
const GLIDE: f32 = 120.0;
/// The echo off the far shore: its delay in frames, its loudness and its dullness.
const ECHO: (usize, f32, f32) = (15_000, 0.33, 0.04);

/// An order to play a sound.
#[derive(Clone, Copy, Debug)]
pub struct Cue {
    /// Which.
    pub sound: Sound,
    /// 1 is its usual loudness.
    pub gain: f32,
    /// 1 is its usual pitch.
    pub pitch: f32,
    /// From −1 at the left to 1 at the right.
    pub pan: f32,
}

/// Turns cues into stereo samples.
pub struct Mixer {
    /// The rate at which the world runs. Slow motion stretches and deepens sounds, and 0 holds them.
    pub speed: f32,
    /// From 0 to 1.
    pub volume: f32,
    voices: Vec<(Voice, Vec2)>,
    started: u64,
    level: f32,
    peak: f32,
    echoes: Vec<Vec2>,
    echo_place: usize,
    echo: Vec2,
}

impl Default for Mixer {
    fn default() -> Self {
        Self {
            speed: 1.0,
            volume: 1.0,
            voices: Vec::with_capacity(VOICES + 1),
            started: 0,
            level: 0.0,
            peak: 0.0,
            echoes: vec![Vec2::ZERO; ECHO.0],
            echo_place: 0,
            echo: Vec2::ZERO,
        }
    }
}

impl Mixer {
    /// Starts a voice.
    pub fn play(&mut self, cue: Cue) {
        self.started += 1;
        let sides = Vec2::from_angle(FRAC_PI_4 * (1.0 + 0.85 * cue.pan.clamp(-1.0, 1.0)));
        self.voices.push((Voice::new(cue.sound, cue.pitch, self.started), sides * cue.gain));
        if self.voices.len() > VOICES {
            let worth = |(voice, gains): &(Voice, Vec2)| voice.left() * gains.length();
            self.voices.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
            self.voices.truncate(VOICES);
        }
    }

    /// How many voices are sounding.
    pub fn voices(&self) -> usize {
        self.voices.len()
    }

    /// Fills `frames` with what comes next, each as left and right.
    pub fn mix(&mut self, frames: &mut [[f32; 2]]) {
        let (step, bend) = (FRAME * self.speed, self.speed.sqrt().min(1.5));
        let wanted = if self.speed > 0.0 { self.volume } else { 0.0 };
        for frame in frames {
            let mut sum = self.echo;
            if self.speed > 0.0 {
                for (voice, gains) in &mut self.voices {
                    sum += *gains * voice.sample(step, FRAME * bend);
                }
                let heard = std::mem::replace(&mut self.echoes[self.echo_place], sum);
                self.echo_place = (self.echo_place + 1) % ECHO.0;
                // Each echo changes sides. The offset keeps a dying one out of the slow subnormals.
                self.echo = self.echo.lerp(Vec2::new(heard.y, heard.x) * ECHO.1 + 1e-12, ECHO.2);
            }
            self.peak =
                (self.peak * (1.0 - RELEASE * FRAME)).max(sum.abs().max_element()).max(CEILING);
            self.level += (wanted + 1e-12 - self.level) * GLIDE * FRAME;
            *frame = (sum * (self.level * CEILING / self.peak)).to_array();
        }
        self.voices.retain(|(voice, _)| voice.left() > 0.0);
    }
}
