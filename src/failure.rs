//! The ways a command can fail, each with its exit status.

use std::{fmt::Display, io, path::Path, process::ExitCode};

use bevy::prelude::*;

use crate::{
    scene::SceneError,
    sim::{
        happenings::{Happening, Kind},
        ids::names_in,
    },
};

/// Why a command stopped.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The scene is bad.
    #[error(transparent)]
    Scene(#[from] SceneError),
    /// The arguments are bad.
    #[error("{0}")]
    Usage(String),
    /// `strict` met a group whose orders disagree.
    #[error(
        "strict stopped at {time} s: {bodies} meet at one instant, and the result depends on which \
         hit is taken first. Set impacts = \"compose\" to solve them together"
    )]
    Strict {
        /// When.
        time: f64,
        /// The names of its bodies.
        bodies: String,
    },
    /// A reader of the output, such as `head`, has seen enough.
    #[error("nobody is reading")]
    Unread,
    /// Anything else.
    #[error("{0}")]
    Other(String),
}

impl Failure {
    pub(crate) fn write(path: &Path, error: impl Display) -> Self {
        Self::Other(format!("cannot write {}: {error}", path.display()))
    }

    /// The same for what may be a pipe.
    pub(crate) fn stream(path: &Path, error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::Unread,
            _ => Self::write(path, error),
        }
    }

    pub(crate) fn report(&self) -> ExitCode {
        let status = match self {
            Self::Unread => return ExitCode::SUCCESS,
            Self::Other(_) => 1,
            Self::Scene(_) | Self::Usage(_) => 2,
            Self::Strict { .. } => 3,
        };
        eprintln!("emberpond: {self}");
        ExitCode::from(status)
    }
}

/// Fails if this is a group that `strict` disputes.
pub(crate) fn check_strict(world: &World, happening: &Happening) -> Result<(), Failure> {
    match &happening.kind {
        Kind::Impact(impact) if impact.outcome.disputed => Err(Failure::Strict {
            time: happening.time,
            bodies: names_in(world, impact).join(", "),
        }),
        _ => Ok(()),
    }
}
