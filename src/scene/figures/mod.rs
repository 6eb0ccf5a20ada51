//! Turns words and pictures into the dots that a firework can burst in.

mod lettering;
mod pictures;

pub use lettering::{TEXT_LENGTH, font_with, from_text};
pub use pictures::{from_picture, is_picture};
