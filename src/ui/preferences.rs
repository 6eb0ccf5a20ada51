//! What the toy remembers from one run to the next.

use std::{fs, io, path::PathBuf};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::caption::Notice;
use crate::{audio::Loudness, files, view::Calm};

/// The preferences as they are on disk.
#[derive(Resource, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Preferences {
    calm: bool,
    sound: Loudness,
}

fn path() -> io::Result<PathBuf> {
    let folders = directories::ProjectDirs::from("", "", "emberpond");
    Ok(folders
        .ok_or_else(|| io::Error::other("there is no home folder"))?
        .config_dir()
        .join("settings.toml"))
}

pub fn plugin(app: &mut App) {
    let preferences = load().unwrap_or_else(|error| {
        app.insert_resource(Notice::new(format!("The settings were not read: {error}")));
        default()
    });
    app.insert_resource(preferences)
        .insert_resource(preferences.sound)
        .insert_resource(Calm(preferences.calm))
        .add_systems(Last, remember);
}

fn load() -> Result<Preferences, Box<dyn std::error::Error>> {
    let path = path()?;
    match fs::read_to_string(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(default()),
        text => toml::from_str(&text?).map_err(|error| {
            // Set aside, so that the next change does not write over it.
            let aside = path.with_extension("broken.toml");
            _ = fs::rename(&path, &aside);
            format!("{}. The file is now {}", error.message(), aside.display()).into()
        }),
    }
}

/// Waits until a slider is let go.
fn remember(
    mut commands: Commands,
    mut saved: ResMut<Preferences>,
    (sound, calm, buttons): (Res<Loudness>, Res<Calm>, Res<ButtonInput<MouseButton>>),
) {
    let current = Preferences { calm: calm.0, sound: *sound };
    if !buttons.pressed(MouseButton::Left)
        && saved.set_if_neq(current)
        && let Err(error) = save(&current)
    {
        commands.insert_resource(Notice::new(format!("The settings were not saved: {error}")));
    }
}

fn save(preferences: &Preferences) -> Result<(), Box<dyn std::error::Error>> {
    let path = path()?;
    path.parent().map(fs::create_dir_all).transpose()?;
    Ok(files::write(&path, toml::to_string(preferences)?.as_bytes())?)
}
