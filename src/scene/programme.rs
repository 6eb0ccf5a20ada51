//! A scene's own shells, and its timed fireworks.

use std::{collections::BTreeMap, path::Path};

use toml::Spanned;

use super::{
    error::Fault,
    figures,
    file::{self, File},
};
use crate::sim::{
    clock::ticks_in,
    fireworks::{Figure, Launch, Shells},
};

pub fn shells(file: &File) -> Result<Shells, Fault> {
    let own = file.shell.iter().map(|(name, shell)| (name.get_ref().clone(), shell.clone()));
    Shells::default().with(own).map_err(|(name, cause)| {
        let written = file.shell.keys().find(|written| written.get_ref().to_lowercase() == name);
        Fault::new(written.map(Spanned::span).unwrap_or_default(), cause)
    })
}

/// Pictures are looked for beside the scene's file, which is at `path`.
pub fn programme(file: &File, shells: &Shells, path: &Path) -> Result<Vec<(u64, Launch)>, Fault> {
    let mut programme = Vec::new();
    let mut pictures = BTreeMap::new();
    for firework in &file.firework {
        let file::Firework { time, position, power, shell, text, picture, figure } =
            firework.get_ref();
        let fault = |cause| Err(Fault::new(firework.span(), cause));
        if file.world.confine(*position, 0.0) != *position {
            return fault("this firework would burst outside the arena");
        }
        shell.as_ref().map(|name| read(name, |name| shells.find(name))).transpose()?;
        let figure: Option<Figure> = match (text, picture) {
            (Some(_), Some(_)) => return fault("a firework takes `text` or `picture`, not both"),
            (Some(text), None) => Some(read(text, figures::from_text)?),
            (None, Some(picture)) => Some(read(picture, |name| {
                let dotted = || figures::from_picture(&path.with_file_name(name));
                pictures.entry(name).or_insert_with(dotted).clone()
            })?),
            (None, None) => figure.clone(),
        };
        let shell = shell.clone().map(Spanned::into_inner);
        programme.push((
            ticks_in(*time),
            Launch { shell, power: *power, figure, ..Launch::at(*position) },
        ));
    }
    programme.sort_by_key(|&(tick, _)| tick);
    Ok(programme)
}

fn read<'a, T>(
    written: &'a Spanned<String>,
    read: impl FnOnce(&'a str) -> Result<T, String>,
) -> Result<T, Fault> {
    read(written.get_ref()).map_err(|cause| Fault::new(written.span(), cause))
}
