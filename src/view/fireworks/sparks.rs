//! Rockets and sparks, as glowing ribbons.

use bevy::{prelude::*, render::render_resource::BlendState};

use super::{Afterglow, Flares, flares::tend_flares};
use crate::{
    scene::{Look, Style},
    sim::{
        bodies::Velocity,
        fireworks::{Fuse, Particle},
        settings::{Arena, Pyrotechnics},
    },
    view::{
        Framing, Moment, Shown, ViewSystems,
        cameras::Pass,
        light::glow,
        quads::{self, Layer, Painter, SCREEN},
    },
};

/// One spark in this many lights the water, for all of them.
const GLOWING: u64 = 4;
/// The reach of that light, in radii of the spark.
const GLOW_REACH: f32 = 24.0;
/// A rocket's colour, its radius in the default arena, and the seconds of its trail.
const ROCKET: (Vec3, f32, f32) = (Vec3::new(1.0, 0.5, 0.16), 0.055, 0.09);

#[derive(TypePath, Clone)]
struct Ribbons;

impl Layer for Ribbons {
    const SHADER: &str = "embedded://shaders/sparks.wgsl";
    const PASS: Pass = Pass::Main;
    const DEPTH: f32 = 3.0;
    const BLEND: BlendState = SCREEN;
    const SEGMENTS: u32 = 6;
}

pub fn plugin(app: &mut App) {
    app.add_plugins(quads::plugin::<Ribbons>)
        .add_systems(PostUpdate, paint_sparks.after(tend_flares).in_set(ViewSystems::Pose));
}

fn paint_sparks(
    mut painter: Painter<Ribbons>,
    mut afterglow: ResMut<Afterglow>,
    sparks: Query<(Shown, &Velocity, &Particle)>,
    rockets: Query<(Shown, &Velocity), With<Fuse>>,
    (framing, moment, look, flares): (Res<Framing>, Res<Moment>, Res<Look>, Res<Flares>),
    (arena, settings): (Res<Arena>, Res<Pyrotechnics>),
) -> Result {
    let glows = &mut afterglow.0;
    glows.clear();
    if look.style == Style::Raw {
        return painter.paint([]);
    }
    let (strength, scale) = (look.sparks as f32, arena.scale() as f32);
    // Many bursts at once share their light, so that the sky never whites out.
    let share =
        1.0 / (1.0 + 0.25 * flares.iter().map(|flare| flare.light.max_element()).sum::<f32>());
    for flare in flares.iter() {
        let centre = framing.to_view(flare.position);
        glows.push(glow(centre, flare.reach, 14.0, flare.light * 0.12 * share));
        glows.push(glow(centre, flare.reach * 0.2, 22.0, Vec3::new(2.4, 2.1, 1.8) * flare.flash));
    }

    let rockets: Vec<_> = rockets
        .iter()
        .map(|(shown, velocity)| {
            let (centre, colour) = (framing.to_view(shown.at(&moment)), ROCKET.0 * strength);
            glows.push(glow(centre, 1.6 * scale, 16.0, colour * 0.3));
            [
                (centre, velocity.0.as_vec2()).into(),
                colour.extend(ROCKET.1 * scale),
                Vec4::new(ROCKET.2, 0.0, 0.0, strength),
            ]
        })
        .collect();
    let gravity = settings.gravity as f32 * scale;
    let sparks = sparks.iter().map(|(shown, velocity, spark)| {
        let centre = framing.to_view(shown.at(&moment));
        let (colour, core) = shine(spark, shown.id.0);
        let size = spark.size as f32;
        if shown.id.0 % GLOWING == 0 {
            glows.push(glow(centre, GLOW_REACH * size, 5.0, colour * strength * 0.05 * share));
        }
        let trail = spark.trail.min(spark.since_bounce - moment.lag).max(0.0) as f32;
        [
            (centre, velocity.0.as_vec2()).into(),
            (colour * strength).extend(size),
            Vec4::new(trail, spark.drag as f32, gravity, core * strength),
        ]
    });
    painter.paint(sparks.chain(rockets))
}

/// A spark's colour and the brightness of its white core. It changes colour late, then gutters out.
fn shine(spark: &Particle, id: u64) -> (Vec3, f32) {
    let spent = (spark.age / spark.life).min(1.0) as f32;
    let ramp = |from: f32, to: f32| SmoothStepCurve.sample_clamped((spent - from) / (to - from));
    let [early, late] = spark.colours.map(|colour| colour.to_linear().to_vec3());
    let wave = ((spark.age * 2.6 + id as f64 * 0.377).fract() as f32 * 2.0 - 1.0).abs();
    let brightness = (1.0 - ramp(0.65, 1.0)) * (1.0 - 0.55 * wave * ramp(0.5, 0.8));
    (early.lerp(late, ramp(0.45, 0.7)) * brightness, brightness * (1.0 - 0.7 * ramp(0.0, 0.7)))
}
