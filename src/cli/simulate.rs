//! `sim`: a run with no window, and the records kept of it.

use std::path::PathBuf;

use super::{
    Failure, Run, census::CensusFile, failure::check_strict, print, state::State, trace::Trace,
};
use crate::sim::{clock::ticks_in, headless, impacts::Reporting};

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
}

pub fn simulate(Options { run, trace, census }: &Options) -> Result<(), Failure> {
    let mut app = headless::app();
    let world = app.world_mut();
    run.load(&Vec::from_iter([trace, census].into_iter().flatten()))?.spawn(world);
    let mut trace = trace.as_deref().map(Trace::create).transpose()?;
    let mut census = census.as_deref().map(CensusFile::create).transpose()?;
    world.insert_resource(Reporting(trace.is_some()));

    let (mut left, second) = (run.ticks, ticks_in(1.0));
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
    };
    trace.map_or(Ok(()), Trace::finish)?;
    census.map_or(Ok(()), CensusFile::finish)?;
    outcome?;
    let state = State::of(world);
    print(|out| {
        serde_json::to_writer(&mut *out, &state)?;
        writeln!(out)
    })
}
