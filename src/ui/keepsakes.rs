//! Saves a picture of the window, or a clip of the last few seconds, in the current folder.

use std::{error::Error, path::Path};

use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
};

use super::{caption::Notice, documents, jobs};
use crate::{
    capture::{Format, Studio},
    files,
    sim::{
        clock::{Clock, ticks_in},
        history::{self, History},
        settings::Arena,
    },
    view::{Calm, Lens},
};

const CLIP_SECONDS: f64 = 10.0;
/// A clip's longer side, in pixels.
const CLIP_SIDE: f64 = 640.0;

/// Writes a file under a new name, and returns what to say about it.
fn keep(
    what: &str,
    extension: &str,
    write: impl FnOnce(&Path) -> Result<(), Box<dyn Error>>,
) -> Option<String> {
    let written = files::claim(extension).map_err(Box::from).and_then(|path| {
        write(&path).inspect_err(|_| _ = std::fs::remove_file(&path)).map(|()| path)
    });
    Some(match written {
        Ok(path) => format!("Saved {}", path.display()),
        Err(error) => format!("The {what} was not saved: {error}"),
    })
}

pub fn save_picture(world: &mut World) {
    world.spawn(Screenshot::primary_window()).observe(
        |shot: On<ScreenshotCaptured>, mut commands: Commands| {
            let picture = shot.image.clone();
            let write =
                move |path: &Path| Ok(picture.try_into_dynamic()?.into_rgb8().save(path)?);
            commands
                .queue(|world: &mut World| jobs::write(world, || keep("picture", "png", write)));
        },
    );
}

/// Nothing is recorded ahead of time: a studio on another thread plays those seconds again.
pub fn save_clip(world: &mut World) {
    let scene = documents::snap(world).scene().clone();
    let (past, now) = (world.resource::<History>().clone(), world.resource::<Clock>().ticks);
    let start = now.saturating_sub(ticks_in(CLIP_SECONDS)).max(*past.span().start());
    let (lens, calm) = (Lens { room: None, ..*world.resource() }, *world.resource::<Calm>());
    let shape = world.resource::<Arena>().size;
    let size = (shape * CLIP_SIDE / shape.max_element()).as_uvec2().max(UVec2::splat(64));

    world.insert_resource(Notice::new("Making a GIF of the last ten seconds…".into()));
    jobs::write(world, move || {
        keep("clip", "gif", |path| {
            let mut studio = Studio::new(&scene, size)?;
            studio.app.insert_resource(past).insert_resource(lens).insert_resource(calm);
            history::seek(studio.app.world_mut(), start);
            Ok(studio.film(now - start, Format::Gif, path, |_| {})?)
        })
    });
}
