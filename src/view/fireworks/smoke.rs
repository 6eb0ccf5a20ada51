//! The smoke that bursts leave behind. It is all but unseen until a later burst lights it.

use std::{collections::VecDeque, f32::consts::TAU};

use bevy::{math::DVec2, prelude::*};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{Afterglow, Flares};
use crate::{
    scene::Look,
    sim::{
        clock::Epoch,
        happenings::{Happening, Kind},
        settings::Arena,
    },
    view::{Framing, Moment, light::wisp},
};

const PUFFS_PER_BURST: usize = 6;
/// Further bursts add no smoke while there are this many puffs.
const MOST: usize = 72;
/// Seconds that a puff takes to gather, and to thin out.
const TIMES: [f32; 2] = [1.6, 11.0];
/// In the default arena: how far from its burst a puff may start, its radius, and the wind.
const SPREAD: f64 = 3.0;
const RADIUS: f32 = 2.3;
const WIND: DVec2 = DVec2::new(0.22, 0.05);
/// What lights smoke when nothing else does.
const MOONLIGHT: Vec3 = Vec3::new(0.022, 0.034, 0.06);
const DENSITY: f32 = 0.085;

pub struct Puff {
    start: DVec2,
    born: f64,
    size: f32,
    twist: f32,
}

pub fn drift_smoke(
    mut puffs: Local<VecDeque<Puff>>,
    mut afterglow: ResMut<Afterglow>,
    mut happenings: MessageReader<Happening>,
    (flares, framing, moment): (Res<Flares>, Res<Framing>, Res<Moment>),
    (arena, look, epoch): (Res<Arena>, Res<Look>, Res<Epoch>),
) {
    let scale = arena.scale();
    puffs.retain(|puff| moment.time - puff.born < TIMES[1].into() && !epoch.is_changed());
    for happening in happenings.read() {
        let Kind::Burst(burst) = &happening.kind else { continue };
        let mut rng = Pcg32::seed_from_u64(burst.firework.0);
        let room = MOST - puffs.len();
        puffs.extend((0..PUFFS_PER_BURST.min(room)).map(|_| {
            let offset = Vec2::from_angle(rng.random_range(0.0..TAU)) * rng.random::<f32>().sqrt();
            Puff {
                start: burst.position + offset.as_dvec2() * SPREAD * scale * burst.power,
                born: happening.time,
                size: (scale * burst.power) as f32 * rng.random_range(0.7..1.2),
                twist: rng.random_range(1.0..50.0),
            }
        }));
    }

    afterglow.0.extend(puffs.iter().map(|puff| {
        let age = (moment.time - puff.born).max(0.0);
        let (place, age) = (puff.start + WIND * scale * age, age as f32);
        let lit = flares.iter().map(|flare| {
            let away = place.distance(flare.position) as f32 / flare.reach;
            flare.light * flares.share / (1.0 + 9.0 * away * away)
        });
        let thickness =
            SmoothStepCurve.sample_clamped(age / TIMES[0]) * (1.0 - age / TIMES[1]).powi(2);
        let colour = (MOONLIGHT + lit.sum::<Vec3>()) * thickness * DENSITY * look.sparks as f32;
        wisp(
            framing.to_view(place),
            RADIUS * puff.size * (1.0 + 0.08 * age),
            puff.twist + 0.1 * age,
            colour,
        )
    }));
}
