//! The command line.

mod benchmark;
mod census;
mod play;
mod render;
mod simulate;
mod state;
mod trace;

use std::{
    io::{BufWriter, Write},
    path::PathBuf,
    process::ExitCode,
};

use bevy::math::UVec2;
use clap::{Args, Parser, Subcommand, error::ContextKind};
use indicatif::{ProgressBar, ProgressStyle};

use crate::{
    failure::Failure,
    scene::{self, Scene},
    sim::{clock::ticks_in, limits},
    view::Quality,
};

/// The longest side of a window or picture, in pixels.
const LONGEST_SIDE: u32 = 8192;

/// A pond of glowing cells, fireworks and exact impacts.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: Play,
}

#[derive(Args)]
struct Play {
    /// A built-in scene's name, or a scene file
    #[arg(default_value = "pond")]
    scene: PathBuf,
    /// Replaces the scene's seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How finely to draw [default: auto, or what was last chosen in the settings]
    #[arg(long, value_enum)]
    quality: Option<Quality>,
    /// Full screen, with no interface or pointer, and an automatic show
    #[arg(long)]
    ambient: bool,
    /// The window's size
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    size: UVec2,
    /// The most frames to draw in a second
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(10..=1000))]
    fps: Option<u32>,
    /// Draws N frames with vsync off, prints their median time and exits
    #[arg(long, value_name = "N", conflicts_with = "fps", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    benchmark: Option<u32>,
    /// Benchmarks the plain sum over all bodies in every pixel
    #[arg(long, requires = "benchmark")]
    plain_sum: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Runs a scene with no window and prints its final state as JSON
    #[command(alias = "simulate")]
    Sim(simulate::Options),
    /// Runs a scene with no window and saves a picture of its last moment, or a clip of it all
    Render {
        #[command(flatten)]
        run: Run,
        /// The picture's or clip's size
        #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
        size: UVec2,
        /// A .png, .gif or .mp4 file
        #[arg(long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Lists the built-in scenes
    #[command(alias = "scene")]
    Scenes {
        /// Accepted like everywhere else; the list does not depend on it
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
    },
}

#[derive(Args)]
struct Run {
    /// A built-in scene's name, or a scene file
    scene: PathBuf,
    /// How long to run, rounded to whole ticks
    #[arg(long = "seconds", value_name = "S", value_parser = ticks, allow_negative_numbers = true)]
    ticks: u64,
    /// Replaces the scene's seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Run {
    /// Loads the scene, having made sure that no output would overwrite it or another.
    fn load(&self, outputs: &[&PathBuf]) -> Result<Scene, Failure> {
        let real = |path: &PathBuf| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
        let scene = self.scene.canonicalize().ok();
        for (place, output) in outputs.iter().enumerate() {
            let taken = match () {
                () if scene.is_some() && real(output) == scene => "the scene itself",
                () if outputs[..place].iter().any(|other| real(other) == real(output)) => {
                    "named twice"
                }
                () => continue,
            };
            return Err(Failure::Usage(format!(
                "{} is {taken}; write somewhere else",
                output.display()
            )));
        }
        Ok(Scene::load(&self.scene, self.seed)?)
    }
}

fn size(text: &str) -> Result<UVec2, String> {
    let side =
        |text: &str| text.trim().parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    sides
        .map(UVec2::from)
        .ok_or(format!("expected a size such as 1280x720, each side from 1 to {LONGEST_SIDE}"))
}

fn ticks(text: &str) -> Result<u64, String> {
    let seconds =
        text.parse().ok().filter(|seconds| (0.0..=limits::SECONDS.most).contains(seconds));
    seconds.map(ticks_in).ok_or(format!(
        "expected a number of seconds from 0 to {}, such as 2.5",
        limits::SECONDS.most
    ))
}

/// Runs the program on its arguments.
pub fn run() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        // clap takes a word after the scene for a command, and would call it one.
        Err(error) if error.get(ContextKind::InvalidSubcommand).is_some() => {
            let usage = "expected one scene, or a command as the first word: sim, render or scenes";
            return Failure::Usage(usage.into()).report();
        }
        Err(error) => error.exit(),
    };
    let result = match cli.command {
        None => play::play(&cli.play),
        Some(Command::Sim(options)) => simulate::simulate(&options),
        Some(Command::Render { run, size, output }) => render::render(&run, size, &output),
        Some(Command::Scenes { .. }) => print(|out| {
            scene::built_in()
                .iter()
                .try_for_each(|(name, caption)| writeln!(out, "{name:<12} {caption}"))
        }),
    };
    result.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}

/// A bar on standard error, if that is a terminal. It goes when it is dropped.
fn progress(ticks: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left");
    ProgressBar::new(ticks).with_style(style.expect("the template is valid"))
}

fn print(write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> Result<(), Failure> {
    let mut out = BufWriter::new(std::io::stdout().lock());
    let written = write(&mut out).and_then(|()| out.flush());
    written.map_err(|error| Failure::stream("the output".as_ref(), error))
}
