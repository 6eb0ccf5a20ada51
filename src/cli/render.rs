//! `render`: a picture of a run's last moment or a clip of it all, made with no window.

use std::path::PathBuf;

use bevy::prelude::*;

use super::{Failure, Run, progress};
use crate::{
    capture::{Format, Studio},
    files::Draft,
    scene::{Look, Style},
    sim::{
        actions::Programme,
        clock::ticks_in,
        fireworks::Show,
        settings::{Life, Pyrotechnics, Rules},
    },
};

/// Glitter and smoke live only in the view, so this many of a run's last ticks are drawn if it has
/// fireworks...
const LEAD_IN: u64 = 360;
/// ...this many to a frame...
const TICKS_PER_FRAME: u64 = 4;
/// ...on a canvas no larger than this.
const LEAD_IN_SIZE: UVec2 = UVec2::splat(32);

/// The longest clip, in seconds.
const LONGEST_CLIP: f64 = 3600.0;

pub fn render(run: &Run, size: UVec2, output: &PathBuf) -> Result<(), Failure> {
    let extension = output.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        Some("png") => picture(run, size, output),
        Some("gif") => clip(run, size, Format::Gif, output),
        Some("mp4") => clip(run, size, Format::Mp4, output),
        _ => {
            Err(Failure::Usage(format!("{} does not end in .png, .gif or .mp4", output.display())))
        }
    }
}

fn clip(run: &Run, size: UVec2, format: Format, output: &PathBuf) -> Result<(), Failure> {
    if run.ticks > ticks_in(LONGEST_CLIP) {
        return Err(Failure::Usage(format!("a clip may be at most {LONGEST_CLIP} seconds long")));
    }
    let mut studio = Studio::new(&run.load(&[output])?, size)?;
    let bar = progress(run.ticks);
    studio.film(run.ticks, format, output, |ticks| bar.inc(ticks))
}

fn picture(run: &Run, size: UVec2, output: &PathBuf) -> Result<(), Failure> {
    let mut studio = Studio::new(&run.load(&[output])?, LEAD_IN_SIZE)?;
    let mut draft = Draft::new(output).map_err(|error| Failure::write(output, error))?;

    let lead_in = if has_fireworks(studio.app.world()) { LEAD_IN.min(run.ticks) } else { 0 };
    studio.skip(run.ticks - lead_in)?;
    studio.advance(lead_in % TICKS_PER_FRAME)?;
    (0..lead_in / TICKS_PER_FRAME).try_for_each(|_| studio.advance(TICKS_PER_FRAME))?;
    studio.resize(size);

    let written = studio.shoot(0)?.write_to(draft.writer(), image::ImageFormat::Png);
    written.map_err(|error| Failure::write(output, error))?;
    draft.finish().map_err(|error| Failure::write(output, error))
}

fn has_fireworks(world: &World) -> bool {
    let timed = !world.resource::<Programme>().0.is_empty();
    let living = world.resource::<Life>().rules == Rules::Ecosystem;
    world.resource::<Look>().style == Style::Glow
        && (timed || living || world.resource::<Pyrotechnics>().show != Show::Off)
}
