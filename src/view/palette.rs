//! The colours behind each palette's name.

use bevy::prelude::*;

use crate::{
    scene::Palette,
    sim::{bodies::Hue, fireworks::Tint},
};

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
            Palette::Lagoon => (Hue::STOPS, 0x0c1422, 0x0c1f2a),
            Palette::Ember => {
                ([0x9a5cff, 0xff3d9a, 0xff4a3a, 0xff9426, 0xffdf6b], 0x150e18, 0x271218)
            }
            Palette::Aurora => {
                ([0xc4ff4d, 0x38f58c, 0x1fe0d8, 0x4a9bff, 0xb56bff], 0x0b161a, 0x18132c)
            }
            Palette::Beacon => {
                ([0x3d7bff, 0x6bc8ff, 0xeef2ff, 0xffd24d, 0xff8a1f], 0x0e121c, 0x131a28)
            }
        };
        let linear = Tint::linear_from_hex;
        Self { stops: stops.map(linear), water: linear(water), veil: linear(veil) }
    }

    pub fn tint(&self, hue: f32) -> Vec3 {
        Hue(hue.into()).along(&self.stops)
    }
}
