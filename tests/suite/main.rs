//! The integration tests, as one binary: each further one would link Bevy again.

mod architecture;
mod cases;
mod command_line;
#[cfg(target_os = "linux")]
mod desktop;
mod determinism;
mod eating;
mod ecosystem;
mod edits;
mod figures;
mod fireworks;
mod folder;
mod frames;
mod fuzz;
mod hands;
mod history;
mod known_results;
mod law;
mod pictures;
mod resting;
mod robustness;
mod saves;
mod scene_files;
mod shortcuts;
mod sound;
mod strain;
mod support;
#[cfg(target_os = "linux")]
mod window;
