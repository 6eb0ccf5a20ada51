//! `sim`: a run with no window, and the records kept of it.

use std::path::PathBuf;

use super::{Failure, Run, census::CensusFile, print, progress, state::State, trace::Trace};
use crate::{
    failure::check_strict,
    files::{self, Draft},
    scene::{Save, is_save},
    sim::{
        clock::ticks_in,
        headless,
        impacts::Reporting,
        settings::{Life, Rules},
    },
};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    run: Run,
    /// Writes one JSON line for each event
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Writes an ecosystem's numbers, traits and energy as CSV, a row for each second
    #[arg(long, value_name = "FILE")]
    census: Option<PathBuf>,
    /// Writes a scene that resumes from the end of the run
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

pub fn simulate(options: &Options) -> Result<(), Failure> {
    let state = run_and_record(options).map_err(|failure| match (failure, &options.save) {
        (Failure::Unread, Some(path)) => Failure::write(path, "a reader left before the run's end"),
        (failure, _) => failure,
    })?;
    print(|out| {
        serde_json::to_writer(&mut *out, &state)?;
        writeln!(out)
    })
}

fn run_and_record(Options { run, trace, census, save }: &Options) -> Result<State, Failure> {
    let mut app = headless::app();
    let world = app.world_mut();
    // A save may replace the save that it went on from.
    let resumed = |save: &&PathBuf| !is_save(save);
    let outputs = trace.iter().chain(census).chain(save.iter().filter(resumed));
    run.load(&Vec::from_iter(outputs))?.spawn(world);
    if census.is_some() && world.resource::<Life>().rules != Rules::Ecosystem {
        return Err(Failure::Usage("--census needs a scene with rules = \"ecosystem\"".into()));
    }
    if let Some(path) = save {
        // Tried now and dropped, so that an interrupted run leaves nothing behind.
        Draft::new(path).map_err(|error| Failure::write(path, error))?;
    }
    let mut trace = trace.as_deref().map(Trace::create).transpose()?;
    let mut census = census.as_deref().map(CensusFile::create).transpose()?;
    world.insert_resource(Reporting(trace.is_some()));

    let (mut left, second) = (run.ticks, ticks_in(1.0));
    let bar = progress(run.ticks);
    let outcome = loop {
        census.iter_mut().try_for_each(|census| census.record(world))?;
        let ticks = left.min(second);
        let outcome = headless::run_watching(world, ticks, |world, happening| {
            trace.iter_mut().try_for_each(|trace| trace.record(world, &happening))?;
            check_strict(world, &happening)
        });
        if outcome.is_err() || left == 0 {
            break outcome;
        }
        left -= ticks;
        bar.inc(ticks);
    };
    trace.map_or(Ok(()), Trace::finish)?;
    census.map_or(Ok(()), CensusFile::finish)?;
    outcome?;
    if let Some(path) = save {
        let written = files::write(path, Save::of(world).to_toml().as_bytes());
        written.map_err(|error| Failure::write(path, error))?;
    }
    Ok(State::of(world))
}
