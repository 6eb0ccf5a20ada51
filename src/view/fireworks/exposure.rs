//! Long exposure: every spark leaves its whole path in the sky, to fade slowly.

use std::collections::VecDeque;

use bevy::{platform::collections::HashMap, prelude::*};

use super::sparks::Ribbon;
use crate::sim::{
    fireworks::{Flame, Particle},
    ids::Id,
};

/// Seconds over which a finished path fades.
const FADE: f64 = 7.0;
/// The most paths that are kept, growing and finished.
const MOST: usize = 12_000;
/// A path's brightness and width beside its spark's.
const FAINTNESS: (f32, f32) = (0.42, 0.6);
/// Sparks with a shorter trail than this are meant as dots, and stay so.
const SHORTEST_TRAIL: f32 = 0.07;
/// A path is worked out backwards, which magnifies round-off by e to the power of drag × time.
const LONGEST_DRAG: f64 = 9.0;

#[derive(Default)]
pub struct Exposure {
    growing: HashMap<Id, (f64, Ribbon)>,
    finished: VecDeque<(f64, Ribbon)>,
}

impl Exposure {
    /// Notes a spark's path up to `now`. A bounce ends one path and starts another.
    pub fn expose(&mut self, id: Id, now: f64, head: Ribbon, spark: &Particle, flame: &Flame) {
        let traceable = spark.sway == 0.0 && spark.drag * spark.since_bounce < LONGEST_DRAG;
        let room = self.growing.len() < MOST || self.growing.contains_key(&id);
        if !(traceable && room && flame.trail >= SHORTEST_TRAIL) {
            return;
        }
        let path = Ribbon {
            colour: flame.colours[1].to_linear().to_vec3() * FAINTNESS.0,
            size: head.size * FAINTNESS.1,
            trail: head.flown,
            core: 0.0,
            even: true,
            ..head
        };
        let before = self.growing.insert(id, (now, path));
        self.finished.extend(before.filter(|(_, before)| before.flown > path.flown));
    }

    /// Every path, once all of this frame's sparks are noted.
    pub fn paths(&mut self, now: f64) -> impl Iterator<Item = Ribbon> {
        self.finished
            .extend(self.growing.extract_if(|_, (seen, _)| *seen != now).map(|(_, path)| path));
        self.finished.retain(|(ended, _)| (0.0..FADE).contains(&(now - ended)));
        self.finished.drain(..self.finished.len().saturating_sub(MOST));
        self.finished.iter().chain(self.growing.values()).map(move |&(ended, path)| {
            let left = (1.0 - (now - ended) / FADE) as f32;
            Ribbon { colour: path.colour * left * left, ..path }
        })
    }
}
