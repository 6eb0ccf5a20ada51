//! What a firework bursts into, as data. Lengths are those of the default arena.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Pattern;
use crate::sim::limits::{self, Spread};

/// A rocket's way up, and its layers of stars.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Shell {
    /// How much it weaves and whistles as it rises, from 0 to 1.
    #[serde(deserialize_with = "limits::share")]
    pub wobble: f64,
    /// Seconds for which its exhaust glows.
    #[serde(deserialize_with = "limits::moment")]
    pub tail: f64,
    /// Seconds of darkness between its rise and its burst.
    #[serde(deserialize_with = "limits::moment")]
    pub pause: f64,
    /// How bright and loud its burst is, from 0 to 1.
    #[serde(deserialize_with = "limits::share")]
    pub flash: f64,
    /// Another shell, which bursts inside this one at half its size.
    pub inner: Option<String>,
    /// Its layers, the outermost first.
    pub stars: Vec<Stars>,
}

impl Default for Shell {
    fn default() -> Self {
        Self { wobble: 0.0, tail: 0.6, pause: 0.0, flash: 0.6, inner: None, stars: Vec::new() }
    }
}

/// One layer of a shell's sparks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stars {
    /// How many there are.
    pub count: usize,
    /// How their velocities are spread.
    pub pattern: Pattern,
    /// Their speed at the burst.
    #[serde(deserialize_with = "limits::strength")]
    pub speed: f64,
    /// The rate at which air slows them, per second.
    #[serde(deserialize_with = "limits::strength")]
    pub drag: f64,
    /// The factor on gravity for them.
    #[serde(deserialize_with = "limits::strength")]
    pub weight: f64,
    /// The sideways acceleration with which they flutter.
    #[serde(deserialize_with = "limits::strength")]
    pub sway: f64,
    /// Seconds for which they burn.
    #[serde(deserialize_with = "limits::burn")]
    pub life: Spread,
    /// Their radius.
    #[serde(deserialize_with = "limits::share")]
    pub size: f64,
    /// Seconds of their path that glow behind them.
    #[serde(deserialize_with = "limits::moment")]
    pub trail: f64,
    /// How much glitter their trails shed, from 0 to 1.
    #[serde(deserialize_with = "limits::share")]
    pub glitter: f64,
    /// Blinks a second, or zero for a steady flame.
    #[serde(deserialize_with = "limits::strength")]
    pub strobe: f64,
    /// How much sooner one side changes colour than the other, as a share of their life.
    #[serde(deserialize_with = "limits::share")]
    pub sweep: f64,
    /// Schemes of one to three colours, which a star goes through in turn. A burst picks one, at
    /// the same place in every layer. With none, stars keep the colour of the star they split from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub colours: Vec<Vec<Tint>>,
    /// Whether each star picks a scheme of its own.
    pub mixed: bool,
    /// What each star bursts into when it burns out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub split: Vec<Stars>,
}

impl Default for Stars {
    fn default() -> Self {
        Self {
            count: 150,
            pattern: Pattern::Sphere,
            speed: 11.0,
            drag: 2.2,
            weight: 1.0,
            sway: 0.0,
            life: Spread { least: 1.6, most: 2.1 },
            size: 0.04,
            trail: 0.2,
            glitter: 0.0,
            strobe: 0.0,
            sweep: 0.0,
            colours: Vec::new(),
            mixed: false,
            split: Vec::new(),
        }
    }
}

impl Stars {
    /// How many sparks these make in all, with everything that they split into.
    pub fn total(layers: &[Self]) -> usize {
        let each =
            |stars: &Self| stars.count.saturating_mul(Self::total(&stars.split).saturating_add(1));
        layers.iter().map(each).fold(0, usize::saturating_add)
    }

    /// The early, middle and late colour of the scheme that `lot` picks.
    pub fn scheme(&self, lot: usize) -> Option<[Color; 3]> {
        let scheme = self.colours.get(lot.checked_rem(self.colours.len())?)?;
        let last = scheme.len().checked_sub(1)?;
        Some([0, last / 2, last].map(|place| scheme[place].into()))
    }

    pub(super) fn check(&self) -> Result<(), String> {
        if self.count == 0 {
            return Err("has a layer with no stars".into());
        }
        if self.colours.iter().any(|scheme| !(1..=3).contains(&scheme.len())) {
            return Err("has a scheme that is not one, two or three colours".into());
        }
        self.split.iter().try_for_each(Self::check)
    }
}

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
