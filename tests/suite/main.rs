//! The integration tests, as one binary: each further one would link Bevy again.

mod architecture;
mod cases;
mod command_line;
mod determinism;
mod eating;
mod ecosystem;
mod edits;
mod figures;
mod fireworks;
mod frames;
mod known_results;
mod law;
mod pictures;
mod resting;
mod robustness;
mod scene_files;
mod sound;
mod support;
#[cfg(target_os = "linux")]
mod window;
