//! The light that a burst throws on the water and on the cells near it.

use bevy::{math::DVec2, prelude::*};

use crate::{
    scene::{Look, Scene},
    sim::{
        happenings::{Happening, Kind},
        settings::Arena,
    },
    view::{Moment, ViewSystems},
};

/// How far a burst's light reaches in the default arena.
const REACH: f64 = 13.0;
/// Seconds until it is gone.
const LIFE: f32 = 2.6;
/// The most bursts that light the scene at once.
const MOST: usize = 12;

/// The bursts that still give light, the brightest first.
#[derive(Resource, Default, Deref)]
pub struct Flares(Vec<Flare>);

pub struct Flare {
    pub position: DVec2,
    pub reach: f32,
    /// Its colour and brightness now.
    pub light: Vec3,
    /// The brief white flash at its heart, from 1 down to 0.
    pub flash: f32,
    colour: Vec3,
    born: f64,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Flares>().add_systems(PostUpdate, tend_flares.in_set(ViewSystems::Pose));
}

pub(super) fn tend_flares(
    mut flares: ResMut<Flares>,
    mut happenings: MessageReader<Happening>,
    (moment, arena, look, scene): (Res<Moment>, Res<Arena>, Res<Look>, Res<Scene>),
) {
    if scene.is_changed() {
        flares.0.clear();
    }
    for happening in happenings.read() {
        if let Kind::Burst(burst) = &happening.kind {
            let colour = LinearRgba::from(burst.colour).to_vec3();
            let colour = colour / (0.6 + 0.4 * colour.element_sum());
            let (position, reach) = (burst.position, (REACH * arena.scale()) as f32);
            flares.0.insert(
                0,
                Flare {
                    position,
                    reach,
                    light: Vec3::ZERO,
                    flash: 0.0,
                    colour,
                    born: happening.time,
                },
            );
        }
    }
    flares.0.truncate(MOST);
    flares.0.retain_mut(|flare| {
        let age = (moment.time - flare.born).max(0.0) as f32;
        let left = 1.0 - age / LIFE;
        flare.flash = (-14.0 * age).exp() * look.sparks as f32;
        flare.light = flare.colour * (left * left * left * look.sparks as f32 + 0.8 * flare.flash);
        left > 0.0
    });
}
