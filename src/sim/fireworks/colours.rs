//! Colours as files write them.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// Reads and writes colours as linear red, green and blue, so that saves do not depend on how Bevy does.
pub(super) mod linear {
    use bevy::prelude::*;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    pub fn serialize<S: Serializer>(colours: &[Color], serializer: S) -> Result<S::Ok, S::Error> {
        Vec::from_iter(colours.iter().map(|colour| colour.to_linear().to_f32_array_no_alpha()))
            .serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: TryFrom<Vec<Color>>>(
        deserializer: D,
    ) -> Result<T, D::Error> {
        let colours = Vec::<[f32; 3]>::deserialize(deserializer)?;
        let sound = colours.as_flattened().iter().all(|level| (0.0..=16.0).contains(level));
        let colours = Vec::from_iter(
            colours.into_iter().map(|[red, green, blue]| Color::linear_rgb(red, green, blue)),
        );
        colours
            .try_into()
            .ok()
            .filter(|_| sound)
            .ok_or_else(|| D::Error::custom("expected colours as levels from 0 to 16"))
    }
}

/// A colour, written as `"#ff2a6d"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Tint(pub [u8; 3]);

impl Tint {
    /// A colour such as `0xff2a6d`, in linear light.
    pub fn linear_from_hex(hex: u32) -> Vec3 {
        let [_, colour @ ..] = hex.to_be_bytes();
        Color::from(Self(colour)).to_linear().to_vec3()
    }
}

impl TryFrom<String> for Tint {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let colour = Srgba::hex(&text).map(|colour| Self(colour.to_u8_array_no_alpha()));
        colour.map_err(|_| format!("expected a colour such as \"#ff2a6d\", not {text:?}"))
    }
}

impl From<Tint> for String {
    fn from(tint: Tint) -> Self {
        Srgba::from_u8_array_no_alpha(tint.0).to_hex().to_lowercase()
    }
}

impl From<Tint> for Color {
    /// In linear light, which the view can use as it is. `libm` gives every platform the same bits.
    fn from(tint: Tint) -> Self {
        let [red, green, blue] = tint.0.map(|level| libm::powf(f32::from(level) / 255.0, 2.2));
        Self::linear_rgb(red, green, blue)
    }
}
