//! The automatic show. It runs in rounds, each planned from the seed alone, so it has no state.

use bevy::{math::DVec2, prelude::*};
use rand::{
    RngExt,
    seq::{IndexedRandom, SliceRandom},
};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::{Launch, Shells};
use crate::sim::{
    clock::{Clock, ticks_in},
    settings::{Arena, Pyrotechnics, Seed, Stream},
};

/// Seconds in one round.
const ROUND: f64 = 64.0;
/// The time in a festival's round at which its finale starts, and at which that ends.
const FINALE: [f64; 2] = [48.0, 56.0];
/// Shells that still read well small and many at a time.
const CHORUS: [&str; 5] = ["peony", "chrysanthemum", "ring", "palm", "crackle"];
/// The shell that ends a finale.
const CLOSER: &str = "willow";

/// How lively the automatic show is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Show {
    /// There is none.
    #[default]
    Off,
    /// A single or a pair now and then, and a small fan to end each round.
    Gentle,
    /// Singles, pairs, fans, barrages and rests, and a finale to end each round.
    Festival,
}

/// The launches of one round, each with its tick in the round.
#[derive(Default)]
pub struct Plan {
    of: Option<(Show, u64)>,
    launches: Vec<(u64, Launch)>,
}

pub fn launch_show(
    mut plan: Local<Plan>,
    mut commands: Commands,
    (settings, clock): (Res<Pyrotechnics>, Res<Clock>),
    (seed, arena, shells): (Res<Seed>, Res<Arena>, Res<Shells>),
) {
    let (round, tick) = (clock.ticks / ticks_in(ROUND), clock.ticks % ticks_in(ROUND));
    let of = Some((settings.show, round));
    if plan.of != of || seed.is_changed() || arena.is_changed() || shells.is_changed() {
        let mut planner = Planner::new(&arena, &shells, seed.stream(Stream::Show, round));
        match settings.show {
            Show::Off => {}
            Show::Gentle => planner.gentle(),
            Show::Festival => planner.festival(),
        }
        *plan = Plan { of, launches: planner.launches };
    }
    for (_, launch) in plan.launches.iter().filter(|(due, _)| *due == tick).cloned() {
        commands.queue(|world: &mut World| launch.apply(world));
    }
}

/// Places are given from −1 to 1 across the arena and up it.
struct Planner {
    half_size: DVec2,
    deck: Vec<String>,
    rng: Pcg32,
    time: f64,
    launches: Vec<(u64, Launch)>,
}

impl Planner {
    fn new(arena: &Arena, shells: &Shells, mut rng: Pcg32) -> Self {
        let mut deck = Vec::from_iter(shells.varied().cloned());
        deck.shuffle(&mut rng);
        Self { half_size: arena.size / 2.0, deck, rng, time: 0.0, launches: Vec::new() }
    }

    fn gentle(&mut self) {
        self.rest(2.0, 3.0);
        while self.time < ROUND - 12.0 {
            if self.rng.random_bool(0.75) {
                self.single(0.8)
            } else {
                self.pair(0.65)
            }
            self.rest(6.0, 9.0);
        }
        self.fan(3);
    }

    fn festival(&mut self) {
        let mut turns = [0, 0, 0, 1, 1, 2, 3];
        self.rest(0.3, 0.5);
        for turn in (0..turns.len()).cycle() {
            if self.time > FINALE[0] - 5.0 {
                break;
            } else if turn == 0 {
                turns[1..].shuffle(&mut self.rng);
            }
            match turns[turn] {
                0 => self.single(1.1),
                1 => self.pair(0.85),
                2 => self.fan(5),
                _ => self.barrage(1.8, 0.22),
            }
            self.rest(1.5, 2.3);
            if turn + 1 == turns.len() {
                self.rest(1.5, 2.0);
            }
        }
        self.finale();
    }

    fn rest(&mut self, least: f64, most: f64) {
        self.time += self.rng.random_range(least..=most);
    }

    fn draw(&mut self) -> String {
        self.deck.rotate_left(1);
        self.deck[0].clone()
    }

    fn chorus(&mut self) -> &'static str {
        CHORUS.choose(&mut self.rng).expect("it is not empty")
    }

    fn launch(&mut self, shell: &str, [x, y]: [f64; 2], power: f64, from: Option<f64>) {
        let launch = Launch {
            shell: Some(shell.to_owned()),
            power,
            from: from.map(|from| from * self.half_size.x),
            ..Launch::at(DVec2::new(x, y) * self.half_size)
        };
        self.launches.push((ticks_in(self.time), launch));
    }

    fn single(&mut self, power: f64) {
        let place = [self.rng.random_range(-0.55..0.55), self.rng.random_range(0.1..0.35)];
        let shell = self.draw();
        self.launch(&shell, place, power, None);
    }

    fn pair(&mut self, power: f64) {
        let (x, y) = (self.rng.random_range(0.35..0.6), self.rng.random_range(0.15..0.45));
        let shell = self.draw();
        for x in [-x, x] {
            self.launch(&shell, [x, y], power, None);
        }
    }

    fn fan(&mut self, count: u8) {
        let (shell, way) = (self.chorus(), if self.rng.random() { 1.0 } else { -1.0 });
        for place in 0..count {
            let x = way * (2.0 * f64::from(place) / f64::from(count - 1) - 1.0);
            self.launch(shell, [0.7 * x, 0.5 - 0.4 * x * x], 0.6, Some(0.0));
            self.time += 0.16;
        }
    }

    fn barrage(&mut self, seconds: f64, gap: f64) {
        let (end, shells) = (self.time + seconds, [self.chorus(), self.chorus()]);
        // Steps of the golden ratio spread the bursts evenly, with no two in a row together.
        let mut across: f64 = self.rng.random();
        for shell in shells.into_iter().cycle() {
            if self.time >= end {
                break;
            }
            across = (across + std::f64::consts::GOLDEN_RATIO).fract();
            let place = [1.6 * across - 0.8, self.rng.random_range(-0.15..0.55)];
            let power = self.rng.random_range(0.5..0.8);
            self.launch(shell, place, power, None);
            self.rest(0.6 * gap, 1.4 * gap);
        }
    }

    fn finale(&mut self) {
        self.time = FINALE[0];
        self.fan(7);
        self.barrage(2.5, 0.18);
        self.fan(7);
        self.barrage(FINALE[1] - 1.0 - self.time, 0.1);
        self.time = FINALE[1];
        for x in [-0.7, -0.35, 0.0, 0.35, 0.7] {
            self.launch(CLOSER, [x, 0.4 - 0.2 * x * x], 1.0, None);
        }
    }
}
