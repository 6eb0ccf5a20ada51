//! Words as dots. This is the only file that knows `cosmic-text`.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use bevy::math::{DVec2, IVec2};
use cosmic_text::{
    Align, Attrs, Buffer, Color, Family, FontSystem, Metrics, Shaping, SwashCache, Weight, Wrap,
    fontdb::Source,
};
use itertools::Itertools;
use rand::{SeedableRng, seq::SliceRandom};
use rand_pcg::Pcg32;

use crate::{
    physics::search::{Circle, Grid},
    sim::fireworks::{Dot, Figure},
};

/// The most characters in a firework's words.
pub const TEXT_LENGTH: usize = 200;

/// Letters are drawn this many pixels high...
const EM: f32 = 96.0;
/// ...and dotted this many pixels apart.
const PITCH: f64 = 2.2;
/// The letters' height in the default arena, if there is room.
const HEIGHT: f64 = 5.0;
/// The shortest line that is worth breaking, in letter heights.
const LINE: f32 = 7.5;

/// Latin, Greek and Cyrillic come from a thin font that the binary carries, so they burst even on a
/// machine with no fonts. The system's fonts supply the rest.
static FONTS: LazyLock<Mutex<FontSystem>> = LazyLock::new(|| {
    let carried = Source::Binary(Arc::new(epaint_default_fonts::UBUNTU_LIGHT));
    Mutex::new(FontSystem::new_with_fonts([carried]))
});

fn fonts() -> MutexGuard<'static, FontSystem> {
    FONTS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn lay_out(text: &str, fonts: &mut FontSystem) -> Buffer {
    let mut buffer = Buffer::new(fonts, Metrics::new(EM, 1.15 * EM));
    // Long words make a block of about the arena's shape.
    let line = LINE.max(1.05 * (text.chars().count() as f32).sqrt());
    buffer.set_size(Some(line * EM), None);
    buffer.set_wrap(Wrap::Word);
    let style = Attrs::new().family(Family::Name("Ubuntu")).weight(Weight::LIGHT);
    buffer.set_text(text, &style, Shaping::Advanced, Some(Align::Center));
    buffer.shape_until_scroll(fonts, false);
    buffer
}

/// The file of a font that can draw `character`, and the font's index in it.
pub fn font_with(character: char) -> Option<(Vec<u8>, u32)> {
    let fonts = &mut *fonts();
    let buffer = lay_out(&character.to_string(), fonts);
    let glyph =
        buffer.layout_runs().flat_map(|run| run.glyphs).find(|glyph| glyph.glyph_id != 0)?;
    fonts.db().with_face_data(glyph.font_id, |bytes, index| (bytes.to_vec(), index))
}

/// The dots of `text`, or a message that says why it cannot be shown.
pub fn from_text(text: &str) -> Result<Figure, String> {
    if text.chars().nth(TEXT_LENGTH).is_some() {
        return Err(format!("a firework holds at most {TEXT_LENGTH} characters"));
    }
    let fonts = &mut *fonts();
    let mut buffer = lay_out(text.trim(), fonts);
    let missing = buffer.layout_runs().flat_map(|run| {
        let unknown = run.glyphs.iter().filter(|glyph| glyph.glyph_id == 0);
        unknown.flat_map(move |glyph| run.text[glyph.start..glyph.end].chars())
    });
    if let Some(character) = missing.into_iter().find(|character| !character.is_whitespace()) {
        let code = u32::from(character);
        return Err(format!(
            "no font on this computer has the character {character:?} (U+{code:04X})"
        ));
    }

    let mut ink = Vec::new();
    buffer.draw(fonts, &mut SwashCache::new(), Color::rgb(255, 255, 255), |x, y, _, _, colour| {
        if colour.a() >= 128 {
            ink.push(IVec2::new(x, -y).as_dvec2());
        }
    });
    let corners = ink.iter().map(|&pixel| [pixel; 2]);
    let [low, high] = corners
        .reduce(|[low, high], [pixel, _]| [low.min(pixel), high.max(pixel)])
        .ok_or("these words have nothing to see")?;
    let unit = HEIGHT / f64::from(EM);
    // Taken in order, the dots would line up like a sign of light bulbs.
    let mut rng = Pcg32::seed_from_u64(0);
    ink.shuffle(&mut rng);
    let place = |pixel: DVec2| Dot { offset: (pixel - low.midpoint(high)) * unit, tint: None };
    Ok(Figure { spacing: 1.15 * PITCH * unit, dots: thin_out(ink).map(place).collect_vec() })
}

/// Keeps each pixel that is at least [`PITCH`] from those kept before it.
fn thin_out(ink: Vec<DVec2>) -> impl Iterator<Item = DVec2> {
    let (mut grid, mut near, mut kept) = (Grid::default(), Vec::new(), 0);
    ink.into_iter().filter(move |&centre| {
        let dot = Circle { centre, radius: PITCH / 2.0 };
        near.clear();
        grid.overlapping(dot, &mut near);
        let free = near.iter().all(|&other| grid.circle(other).gap(dot) >= 0.0);
        if free {
            grid.insert(kept, dot);
            kept += 1;
        }
        free
    })
}
