//! What the benchmark and the Rapier peer say to each other, as JSON.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Disc {
    pub position: [f64; 2],
    pub velocity: [f64; 2],
    pub radius: f64,
    pub mass: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub size: [f64; 2],
    pub gravity: [f64; 2],
    pub restitution: f64,
    pub discs: Vec<Disc>,
    pub warm_up_ticks: u64,
    pub timed_ticks: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Outcome {
    pub ms_per_tick: f64,
    pub discs: Vec<Disc>,
}
