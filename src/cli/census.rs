//! `--census`: one row of CSV for each simulated second.

use std::{
    fs::File,
    path::{Path, PathBuf},
};

use bevy::prelude::*;

use super::Failure;
use crate::sim::ecosystem::{Census, Diet, Ledger};

pub struct CensusFile {
    path: PathBuf,
    file: csv::Writer<File>,
}

impl CensusFile {
    pub fn create(path: &Path) -> Result<Self, Failure> {
        let file = csv::Writer::from_path(path).map_err(|error| Failure::write(path, error))?;
        let means = itertools::iproduct!([Diet::Grazer, Diet::Hunter], Census::TRAITS);
        let header =
            (["time", "grazers", "hunters", "embers", "generation"].map(String::from).into_iter())
                .chain(means.map(|(diet, name)| format!("{}_{name}", diet.name())))
                .chain(["entered", "held", "spent", "faded"].map(|name| format!("energy_{name}")));
        let mut census = Self { path: path.to_owned(), file };
        census.write(Vec::from_iter(header))?;
        Ok(census)
    }

    pub fn record(&mut self, world: &mut World) -> Result<(), Failure> {
        let Census { time, flocks, embers, generation } = Census::of(world);
        let Ledger { entered, spent, faded } = *world.resource();
        let means = flocks.map(|flock| flock.means.map_or([None; 4], |means| means.map(Some)));
        let counts = flocks.map(|flock| flock.count);
        self.write((
            time,
            counts,
            embers,
            generation,
            means,
            [entered, Ledger::held(world), spent, faded],
        ))
    }

    fn write(&mut self, row: impl serde::Serialize) -> Result<(), Failure> {
        self.file.serialize(row).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => Failure::stream(&self.path, error),
            other => unreachable!("a row is plain numbers, but gave {other:?}"),
        })
    }

    pub fn finish(mut self) -> Result<(), Failure> {
        self.file.flush().map_err(|error| Failure::stream(&self.path, error))
    }
}
