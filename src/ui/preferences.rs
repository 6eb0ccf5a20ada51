//! What the toy remembers from one run to the next.

use std::{error::Error, fs, io, path::PathBuf};

use bevy::prelude::*;
use directories::ProjectDirs;
use serde::{Deserialize, Serialize};

use super::{caption::Notice, pacing::FrameCap};
use crate::{
    audio::Loudness,
    files,
    view::{Calm, Detail, Quality},
};

/// Whether the player has yet to click on the pond for the first time.
#[derive(Resource)]
pub struct FirstTime(pub bool);

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Preferences {
    welcomed: bool,
    calm: bool,
    quality: Quality,
    /// For the quality `custom`.
    field_resolution: Option<f32>,
    frame_cap: Option<u32>,
    sound: Loudness,
}

/// The preferences on disk, and as they last were in this run. The command line makes them differ.
#[derive(Resource)]
struct Remembered {
    saved: Preferences,
    seen: Preferences,
}

fn path() -> io::Result<PathBuf> {
    files::own(ProjectDirs::config_dir, "settings.toml")
}

pub fn plugin(app: &mut App) {
    let saved = load().unwrap_or_else(|error| {
        app.insert_resource(Notice::new(format!("The settings were not read: {error}")));
        default()
    });
    if let Some(resolution) =
        saved.field_resolution.filter(|resolution| (0.1..=1.0).contains(resolution))
    {
        app.world_mut().resource_mut::<Detail>().field = resolution;
    }
    app.insert_resource(Remembered { saved, seen: saved })
        .insert_resource(FirstTime(!saved.welcomed))
        .insert_resource(Calm(saved.calm))
        .insert_resource(saved.quality)
        .insert_resource(FrameCap(saved.frame_cap.map(|cap| cap.max(10))))
        .insert_resource(saved.sound)
        .add_systems(Last, remember);
}

/// Sets the quality or the frame cap for this run only.
pub fn override_preferences(app: &mut App, quality: Option<Quality>, cap: Option<Option<u32>>) {
    let seen = &mut app.world_mut().resource_mut::<Remembered>().into_inner().seen;
    (seen.quality, seen.frame_cap) =
        (quality.unwrap_or(seen.quality), cap.unwrap_or(seen.frame_cap));
    let seen = *seen;
    app.insert_resource(seen.quality).insert_resource(FrameCap(seen.frame_cap));
}

fn load() -> Result<Preferences, Box<dyn Error>> {
    let path = path()?;
    match fs::read(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(default()),
        bytes => toml::from_slice(&bytes?).map_err(|error| {
            // Set aside, so that the next change does not write over it.
            let aside = path.with_extension("broken.toml");
            _ = fs::rename(&path, &aside);
            format!("{}. The file is now {}", error.message(), aside.display()).into()
        }),
    }
}

fn remember(
    mut commands: Commands,
    mut remembered: ResMut<Remembered>,
    (sound, calm, first_time): (Res<Loudness>, Res<Calm>, Res<FirstTime>),
    (quality, detail, cap): (Res<Quality>, Res<Detail>, Res<FrameCap>),
    buttons: Res<ButtonInput<MouseButton>>,
) {
    let Remembered { saved, seen } = &mut *remembered;
    let field_resolution =
        if *quality == Quality::Custom { Some(detail.field) } else { seen.field_resolution };
    let now = Preferences {
        welcomed: !first_time.0,
        calm: calm.0,
        quality: *quality,
        field_resolution,
        frame_cap: cap.0,
        sound: *sound,
    };
    // A slider is saved once it is let go.
    if now == *seen || buttons.pressed(MouseButton::Left) {
        return;
    }
    let quality = if now.quality == seen.quality { saved.quality } else { now.quality };
    let frame_cap = if now.frame_cap == seen.frame_cap { saved.frame_cap } else { now.frame_cap };
    (*saved, *seen) = (Preferences { quality, frame_cap, ..now }, now);
    let text = toml::to_string(saved).expect("preferences are plain data");
    if let Err(error) = path().and_then(|path| files::write(&path, text.as_bytes())) {
        commands.insert_resource(Notice::new(format!("The settings were not saved: {error}")));
    }
}
