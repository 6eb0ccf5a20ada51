//! How a spark's colour and brightness change over its life.

use bevy::prelude::*;

use crate::sim::fireworks::{Flame, Particle};

/// The shares of its life over which a spark takes its second colour, and its third.
const CHANGES: [[f32; 2]; 2] = [[0.26, 0.38], [0.56, 0.7]];
/// The share of its life from which it gutters out.
const GUTTER: f32 = 0.7;
/// The share of each blink for which a strobe is lit, and the seconds before it starts blinking.
const STROBE: (f32, f32) = (0.3, 0.35);

/// A spark's colour, and the brightness of its white core.
#[inline]
pub fn shine(spark: &Particle, flame: &Flame, calm: bool) -> (Vec3, f32) {
    let (age, spent) = (spark.age as f32, (spark.age / spark.life) as f32);
    let ramp = |at: f32, [from, to]: [f32; 2]| ((at - from) * (to - from).recip()).clamp(0.0, 1.0);
    let colour = |place: usize| match flame.colours[place] {
        Color::LinearRgba(colour) => colour.to_vec3(),
        other => other.to_linear().to_vec3(),
    };
    let turned = CHANGES.map(|change| ramp(spent + flame.lead, change));
    let colour = colour(0).lerp(colour(1), turned[0]).lerp(colour(2), turned[1]);

    // The cast is the whole part, since these are never negative.
    let cycle = |rate: f32| (age * rate + flame.phase) - (age * rate + flame.phase) as u32 as f32;
    let dying = ramp(spent, [GUTTER, 1.0]);
    let brightness = match () {
        () if calm => 1.0 - dying,
        () if flame.strobe > 0.0 && age > STROBE.1 => {
            if cycle(flame.strobe) < STROBE.0 {
                1.5 - dying
            } else {
                0.015
            }
        }
        () => (1.0 - dying) * (1.0 - dying * (2.0 * cycle(3.0) - 1.0).abs()),
    };
    let heat = flame.white * (1.0 - 0.75 * ramp(spent, [0.0, GUTTER])) * colour.max_element();
    (colour * brightness, brightness * heat)
}

/// An ember's brightness: it comes up quickly, breathes, and dies away.
pub fn smoulder(ember: &Particle) -> f32 {
    let (age, left) = (ember.age as f32, (ember.life - ember.age) as f32);
    let breath = 0.8 + 0.2 * (2.0 * age + ember.life as f32 * 9.0).sin();
    (3.0 * age).min(1.0) * (left / 4.0).clamp(0.0, 1.0) * breath * (0.75 + (-age).exp())
}
