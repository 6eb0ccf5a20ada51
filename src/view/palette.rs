//! The colours behind each palette's name.

use bevy::prelude::*;

use crate::scene::Palette;

/// A palette in linear light.
pub struct Colours {
    /// The colours of hues 0, ¼, ½, ¾ and 1.
    pub stops: [Vec3; 5],
    /// Deep water.
    pub water: Vec3,
    /// The veils of light that drift through it.
    pub veil: Vec3,
}

impl Colours {
    pub fn of(palette: Palette) -> Self {
        let (stops, water, veil) = match palette {
            Palette::Lagoon => {
                ([0x3dffa8, 0x1fc8ff, 0x7a6bff, 0xff47b8, 0xffa63d], 0x040d1c, 0x041a26)
            }
            Palette::Ember => {
                ([0x9a5cff, 0xff3d9a, 0xff4a3a, 0xff9426, 0xffdf6b], 0x0e0612, 0x220a12)
            }
            Palette::Aurora => {
                ([0xc4ff4d, 0x38f58c, 0x1fe0d8, 0x4a9bff, 0xb56bff], 0x030f14, 0x120c28)
            }
            Palette::Beacon => {
                ([0x3d7bff, 0x6bc8ff, 0xeef2ff, 0xffd24d, 0xff8a1f], 0x060a16, 0x0c1424)
            }
        };
        Self { stops: stops.map(linear), water: linear(water), veil: linear(veil) }
    }

    /// The same ramp as `tint` in `pond.wgsl`.
    pub fn tint(&self, hue: f32) -> Vec3 {
        let step = ((4.0 * hue) as usize).min(3);
        self.stops[step].lerp(self.stops[step + 1], 4.0 * hue - step as f32)
    }
}

fn linear(hex: u32) -> Vec3 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color::srgb_u8(red, green, blue).to_linear().to_vec3()
}
