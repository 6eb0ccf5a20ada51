//! Pictures as dots in their own colours.

use std::path::Path;

use bevy::math::{DVec2, IVec3, U8Vec3};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Rgba, RgbaImage};

use crate::sim::fireworks::{Dot, Figure, Tint};

/// The longest side of a picture, in pixels.
const LONGEST_SIDE: u32 = 16_384;
/// The most memory that decoding may take, in bytes.
const MEMORY: u64 = 768 << 20;
/// About how many dots a picture has before its background is taken away.
const DOTS: f64 = 5000.0;
/// The area that it fills in the default arena, if there is room.
const AREA: f64 = 170.0;
/// Colours that differ by no more than this in any channel count as the same.
const SAME: i32 = 28;
/// Anything darker would not show against the sky.
const DARK: u8 = 36;

/// Whether a file's name says that it is a PNG or a JPEG.
pub fn is_picture(path: &Path) -> bool {
    matches!(ImageFormat::from_path(path), Ok(ImageFormat::Png | ImageFormat::Jpeg))
}

/// The dots of a picture file, or a message that says why it cannot be shown.
pub fn from_picture(path: &Path) -> Result<Figure, String> {
    let picture = read(path).map_err(|error| match error {
        image::ImageError::Limits(_) => format!(
            "{} is too large: a picture may be {LONGEST_SIDE} pixels a side and {} MiB unpacked",
            path.display(),
            MEMORY >> 20
        ),
        error => format!("cannot read the picture {}: {error}", path.display()),
    })?;
    let figure = dotted(&picture);
    if figure.dots.is_empty() {
        return Err(format!("{} is too dark or too clear to see in the sky", path.display()));
    }
    Ok(figure)
}

fn read(path: &Path) -> image::ImageResult<DynamicImage> {
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(LONGEST_SIDE), Some(LONGEST_SIDE));
    limits.max_alloc = Some(MEMORY);
    let mut reader = ImageReader::open(path)?.with_guessed_format()?;
    reader.limits(limits.clone());
    let mut decoder = reader.into_decoder()?;
    limits.reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let whole = DynamicImage::from_decoder(decoder)?;

    let pixels = f64::from(whole.width()) * f64::from(whole.height());
    let side = |side: u32| (f64::from(side) * (DOTS / pixels).sqrt()).ceil() as u32;
    let mut small = whole.thumbnail_exact(side(whole.width()), side(whole.height()));
    small.apply_orientation(orientation);
    Ok(small)
}

fn dotted(picture: &DynamicImage) -> Figure {
    let pixels = picture.to_rgba8();
    let backdrop = backdrop(&pixels);
    let ink = || {
        let opaque = pixels.enumerate_pixels().filter(|(.., pixel)| pixel[3] >= 128);
        opaque.map(|(x, y, pixel)| (x, y, rgb(pixel)))
    };
    let subject = |colour: U8Vec3| !backdrop.is_some_and(|backdrop| is_same(colour, backdrop));
    let has_subject = ink().any(|(.., colour)| subject(colour));
    // A drawing in black on white or on nothing is as clear in white on the night.
    let cut_out = backdrop.is_some_and(|colour| colour.min_element() > 128)
        || ink().count() < pixels.len() / 4;

    let (spacing, middle) =
        ((AREA / DOTS).sqrt(), DVec2::new(pixels.width().into(), pixels.height().into()) / 2.0);
    let dots = ink().filter(|&(.., colour)| subject(colour) || !has_subject).filter_map(
        |(x, y, colour)| {
            let colour = match colour.max_element() {
                DARK.. => colour,
                _ if cut_out => U8Vec3::splat(170),
                _ => return None,
            };
            // Rows are staggered, which hides the grid.
            let place =
                DVec2::new(f64::from(x) + 0.25 + 0.5 * f64::from(y % 2), f64::from(y) + 0.5);
            Some(Dot {
                offset: (place - middle) * DVec2::new(spacing, -spacing),
                tint: Some(Tint(colour.into())),
            })
        },
    );
    Figure { spacing, dots: dots.collect() }
}

fn rgb(&Rgba([red, green, blue, _]): &Rgba<u8>) -> U8Vec3 {
    U8Vec3::new(red, green, blue)
}

fn is_same(a: U8Vec3, b: U8Vec3) -> bool {
    (IVec3::from(a) - IVec3::from(b)).abs().max_element() <= SAME
}

/// The colour that nearly all of the picture's edge has, if there is one.
fn backdrop(pixels: &RgbaImage) -> Option<U8Vec3> {
    let (width, height) = pixels.dimensions();
    let edge = pixels
        .enumerate_pixels()
        .filter(|&(x, y, _)| x == 0 || y == 0 || x + 1 == width || y + 1 == height);
    let edge = Vec::from_iter(edge.map(|(.., pixel)| pixel));
    let alike = edge.iter().filter(|pixel| pixel[3] >= 128 && is_same(rgb(pixel), rgb(edge[0])));
    (10 * alike.count() >= 9 * edge.len()).then(|| rgb(edge[0]))
}
