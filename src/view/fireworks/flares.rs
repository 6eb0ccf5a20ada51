//! The light that a burst throws on the water and on the cells near it.
//!
//! Only one burst in a while may flash. The light of the others swells slowly, so the sky never
//! flashes more than three times a second, which is the limit that WCAG 2 sets against seizures.

use bevy::{math::DVec2, prelude::*};

use super::{Afterglow, Calm};
use crate::{
    scene::Look,
    sim::{
        clock::Epoch,
        fireworks::Shells,
        happenings::{Happening, Kind},
        settings::Arena,
    },
    view::{
        Framing,
        light::{faint, glow},
    },
};

/// How far a burst's light reaches in the default arena.
const REACH: f64 = 13.0;
/// Seconds until it is gone.
const LIFE: f32 = 2.6;
/// The fewest seconds between two flashes.
const FLASH_GAP: f32 = 0.45;
/// Seconds over which the light of a burst that does not flash comes up.
const SWELL: f32 = 0.7;
/// The most bursts that light the scene at once. Further ones add none.
const MOST: usize = 16;
const FLASH: Vec3 = Vec3::new(2.6, 2.0, 1.4);

/// The bursts that still give light, the brightest first.
#[derive(Resource, Default, Deref)]
pub struct Flares {
    #[deref]
    flares: Vec<Flare>,
    until_next_flash: f32,
    /// The factor on all light from fireworks. Many at once share it, so the sky never whites out.
    pub share: f32,
}

pub struct Flare {
    pub position: DVec2,
    pub reach: f32,
    /// Its colour and brightness now.
    pub light: Vec3,
    colour: Vec3,
    flash: f32,
    age: f32,
}

pub fn tend_flares(
    (mut flares, mut afterglow): (ResMut<Flares>, ResMut<Afterglow>),
    mut happenings: MessageReader<Happening>,
    (arena, shells, epoch): (Res<Arena>, Res<Shells>, Res<Epoch>),
    (look, calm, framing): (Res<Look>, Res<Calm>, Res<Framing>),
    (playback, real): (Res<Time<Virtual>>, Res<Time<Real>>),
) {
    let Flares { flares, until_next_flash, share } = &mut *flares;
    // The eye's time is what counts, so a world that runs fast does not hurry the light.
    let elapsed = playback.delta_secs().min(real.delta_secs());
    *until_next_flash -= elapsed;
    flares.retain_mut(|flare| {
        flare.age += elapsed;
        flare.age < LIFE && !epoch.is_changed()
    });

    for happening in happenings.read() {
        let Kind::Burst(burst) = &happening.kind else { continue };
        let strength = shells.find(&burst.shell).map_or(0.0, |shell| shell.flash as f32);
        let flashes = *until_next_flash <= 0.0 && !calm.0 && flares.len() < 2 * MOST;
        if flashes {
            *until_next_flash = FLASH_GAP;
        } else if flares.len() >= MOST {
            continue;
        }
        let colour = faint(burst.colour.to_vec3());
        flares.push(Flare {
            position: burst.position,
            reach: (REACH * arena.scale() * burst.power.sqrt()) as f32,
            light: Vec3::ZERO,
            colour: colour / (0.6 + 0.4 * colour.element_sum())
                * (0.45 + 0.7 * strength)
                * burst.power.min(1.0) as f32,
            flash: if flashes { (strength * burst.power.min(1.0) as f32).max(1e-3) } else { 0.0 },
            age: 0.0,
        });
    }

    let flash = |flare: &Flare| flare.flash * (-14.0 * flare.age).exp() * look.sparks as f32;
    for flare in flares.iter_mut() {
        let risen =
            if flare.flash > 0.0 { 1.0 } else { SmoothStepCurve.sample_clamped(flare.age / SWELL) };
        let steady = risen * (1.0 - flare.age / LIFE).powi(2) * look.sparks as f32;
        flare.light = flare.colour * (steady + flash(flare));
    }
    flares.sort_by(|a, b| b.light.max_element().total_cmp(&a.light.max_element()));
    *share = 1.0 / (1.0 + 0.3 * flares.iter().map(|flare| flare.light.max_element()).sum::<f32>());

    afterglow.0.clear();
    for flare in flares.iter() {
        let centre = framing.to_view(flare.position);
        afterglow.0.push(glow(centre, flare.reach, 14.0, flare.light * 0.11 * *share));
        afterglow.0.push(glow(centre, flare.reach * 0.2, 26.0, FLASH * flash(flare)));
    }
}
