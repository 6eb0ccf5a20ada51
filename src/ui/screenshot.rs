//! Saves the window's picture in the current folder.

use std::{
    fs::File,
    io::{BufWriter, ErrorKind, Write},
    path::PathBuf,
};

use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
};

use super::caption::Notice;

pub fn take(world: &mut World) {
    world.spawn(Screenshot::primary_window()).observe(
        |shot: On<ScreenshotCaptured>, mut commands: Commands| {
            commands.insert_resource(Notice::new(match save(shot.image.clone()) {
                Ok(path) => format!("Saved {}", path.display()),
                Err(error) => format!("The picture was not saved: {error}"),
            }));
        },
    );
}

/// Takes the first free name, so that no file is overwritten.
fn save(picture: Image) -> Result<PathBuf, Box<dyn std::error::Error>> {
    let pixels = picture.try_into_dynamic()?.into_rgb8();
    let mut number = 1;
    loop {
        let path = std::path::absolute(format!("emberpond-{number}.png"))?;
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            file => {
                let mut file = BufWriter::new(file?);
                pixels.write_to(&mut file, image::ImageFormat::Png)?;
                file.flush()?;
                return Ok(path);
            }
        }
    }
}
