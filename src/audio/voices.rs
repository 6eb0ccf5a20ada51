//! The sounds themselves, from a tone, noise and two filters.

use std::f32::consts::{PI, TAU};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// What can be heard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sound {
    /// The thump of the mortar and a rush of air.
    Launch,
    /// A weaving rocket.
    Whistle,
    /// A burst.
    Boom,
    /// Stars that split.
    Crackle,
    /// A cell swallows, or at a higher pitch lets go.
    Gulp,
    /// Two solid things meet.
    Click,
}

impl Sound {
    /// Every sound.
    pub const ALL: [Self; 6] =
        [Self::Launch, Self::Whistle, Self::Boom, Self::Crackle, Self::Gulp, Self::Click];

    /// How long it lasts.
    pub fn seconds(self) -> f32 {
        match self {
            Self::Launch => 0.8,
            Self::Whistle => 0.9,
            Self::Boom => 2.2,
            Self::Crackle => 0.16,
            Self::Gulp => 0.2,
            Self::Click => 0.05,
        }
    }
}

pub struct Voice {
    sound: Sound,
    pitch: f32,
    age: f32,
    /// Of the tone, in turns.
    phase: f32,
    /// Two one-pole filters in series.
    filtered: [f32; 2],
    /// The level of the latest of a crackle's pops.
    pop: f32,
    rng: Pcg32,
}

impl Voice {
    pub fn new(sound: Sound, pitch: f32, seed: u64) -> Self {
        let mut rng = Pcg32::seed_from_u64(seed);
        let pitch = pitch * rng.random_range(0.92..1.08);
        Self { sound, pitch, age: 0.0, phase: 0.0, filtered: [0.0; 2], pop: 1.0, rng }
    }

    /// The share of it that is still to come.
    pub fn left(&self) -> f32 {
        (1.0 - self.age / self.sound.seconds()).max(0.0)
    }

    /// The next sample. Its envelope moves on by `step` seconds, and its vibrations by `turn`.
    pub fn sample(&mut self, step: f32, turn: f32) -> f32 {
        self.age += step;
        let (age, left, turn) = (self.age, self.left(), turn * self.pitch);
        let dying = |rate: f32| (-rate * age).exp();
        let sample = match self.sound {
            Sound::Launch => {
                let thump = self.tone(65.0 + 110.0 * dying(35.0), turn) * dying(22.0);
                let [bright, dull] = self.noise(900.0 + 2600.0 * age, turn);
                0.3 * thump + 0.3 * (bright - dull) * left * left
            }
            Sound::Whistle => {
                let glide = 1500.0 + 1100.0 * left * left + 35.0 * (TAU * 11.0 * age).sin();
                let breath = self.noise(3000.0, turn)[0];
                0.05 * self.tone(glide, turn) * (1.0 + breath) * (PI * left).sin()
            }
            Sound::Boom => {
                let [crack, rumble] = self.noise(95.0 + 3200.0 * dying(16.0), turn);
                let body = self.tone(42.0 + 55.0 * dying(14.0), turn) * dying(6.5);
                0.5 * body
                    + 0.7 * crack * dying(30.0)
                    + 3.4 * rumble * dying(1.7) * (1.0 - dying(40.0))
            }
            Sound::Crackle => {
                self.pop = (self.pop * (1.0 - 700.0 * turn)).max(1e-6);
                if self.rng.random::<f32>() < 45.0 * step {
                    self.pop = self.rng.random_range(0.3..1.0);
                }
                let [bright, dull] = self.noise(3400.0, turn);
                1.1 * (bright - dull) * self.pop
            }
            Sound::Gulp => {
                let swell = (PI * left * left).sin();
                0.11 * self.tone(150.0 + 290.0 * (1.0 - left) * (1.0 - left), turn) * swell * swell
            }
            Sound::Click => {
                let knock = self.noise(4000.0, turn)[0] * dying(500.0);
                0.16 * self.tone(1900.0, turn) * dying(130.0) + 0.2 * knock
            }
        };
        // Starting or stopping dead would click.
        sample * (2000.0 * age).min(1.0) * (10.0 * left).min(1.0)
    }

    fn tone(&mut self, hertz: f32, turn: f32) -> f32 {
        self.phase = (self.phase + hertz * turn).fract();
        (TAU * self.phase).sin()
    }

    /// White noise with what is above `hertz` taken down once, and twice.
    fn noise(&mut self, hertz: f32, turn: f32) -> [f32; 2] {
        let share = (TAU * hertz * turn).min(1.0);
        let [once, twice] = &mut self.filtered;
        *once += (self.rng.random_range(-1.0..1.0) - *once) * share;
        *twice += (*once - *twice) * share;
        self.filtered
    }
}
