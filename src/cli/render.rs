//! `render`: a picture of a run's last moment, made with no window.

use std::path::PathBuf;

use bevy::prelude::*;

use super::{Failure, Run, Studio};
use crate::{
    files::Draft,
    scene::{Look, Style},
    sim::{
        actions::Programme,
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

pub fn render(run: &Run, size: UVec2, output: &PathBuf) -> Result<(), Failure> {
    if !output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        return Err(Failure::Usage(format!(
            "{} does not end in .png, the one format there is",
            output.display()
        )));
    }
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
