//! The light: water, drifting motes, and the soft glow round bodies.

use std::f32::consts::{PI, TAU};

use bevy::{prelude::*, render::render_resource::BlendState};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{
    Framing, Moment, ViewSystems,
    blobs::Blobs,
    cameras::Pass,
    fireworks::Afterglow,
    palette::Colours,
    quads::{self, ADD, Layer, Painter, Quad},
};
use crate::{scene::Look, sim::settings::Arena};

/// A halo's reach in radii, and its brightness.
const HALO: (f32, f32) = (4.5, 0.11);
/// Halos are dimmed once bodies cover more than this share of the screen.
const HALO_COVER: f32 = 0.12;
/// In a larger crowd, a sample of this many bodies glows for all of them.
const HALOS: usize = 1200;
const MOTES: usize = 70;
/// The water's pattern is allowed to jump after this many seconds, before `f32` gets coarse.
const WATER_PERIOD: f64 = 200.0 * std::f64::consts::PI * 10.0;

#[derive(TypePath, Clone)]
struct Water;

impl Layer for Water {
    const SHADER: &str = "embedded://shaders/water.wgsl";
    const PASS: Pass = Pass::Light;
    const DEPTH: f32 = 0.0;
    const BLEND: BlendState = BlendState::REPLACE;
}

#[derive(TypePath, Clone)]
struct Glows;

impl Layer for Glows {
    const SHADER: &str = "embedded://shaders/glow.wgsl";
    const PASS: Pass = Pass::Light;
    const DEPTH: f32 = 1.0;
    const BLEND: BlendState = ADD;
}

/// A soft round light. `focus` gathers it toward its centre; 0 is a plain bell.
pub fn glow(centre: Vec2, reach: f32, focus: f32, colour: Vec3) -> Quad {
    [(centre, reach, focus).into(), colour.extend(0.0), Vec4::ZERO]
}

/// Faint white light would turn the night grey, and faint orange brown. This leans a colour toward
/// its strongest primary, and toward the blue of the water.
pub fn faint(colour: Vec3) -> Vec3 {
    let colour = colour - colour.min_element() * Vec3::new(0.75, 0.55, 0.1);
    let strongest = colour.max_element().max(1e-6);
    colour * (0.45 + 0.55 * colour / strongest) + Vec3::Z * 0.1 * strongest
}

/// A ragged cloud. Each `twist` above zero is another shape, and near ones are alike.
pub fn wisp(centre: Vec2, reach: f32, twist: f32, colour: Vec3) -> Quad {
    [(centre, reach, 0.0).into(), colour.extend(twist), Vec4::ZERO]
}

pub fn plugin(app: &mut App) {
    app.add_plugins((quads::plugin::<Water>, quads::plugin::<Glows>))
        .add_systems(PostUpdate, (paint_water, paint_glows).in_set(ViewSystems::Draw));
}

fn paint_water(
    mut painter: Painter<Water>,
    framing: Res<Framing>,
    arena: Res<Arena>,
    look: Res<Look>,
    moment: Res<Moment>,
) -> Result {
    let colours = Colours::of(look.palette);
    painter.paint([[
        ((framing.centre / arena.size.y).as_vec2(), framing.half_size()).into(),
        colours.water.extend((moment.time % WATER_PERIOD) as f32),
        colours.veil.extend(0.0),
    ]])
}

fn paint_glows(
    mut painter: Painter<Glows>,
    (blobs, afterglow, framing, look, moment): (
        Res<Blobs>,
        Res<Afterglow>,
        Res<Framing>,
        Res<Look>,
        Res<Moment>,
    ),
) -> Result {
    let colours = Colours::of(look.palette);
    let stride = blobs.len().div_ceil(HALOS).max(1);
    let sample = || {
        blobs.iter().step_by(stride).filter(|blob| framing.shows(blob.centre, HALO.0 * blob.radius))
    };
    let screen = 4.0 * framing.half_size().element_product();
    let cover =
        stride as f32 * sample().map(|blob| PI * blob.radius * blob.radius).sum::<f32>() / screen;
    let brightness = HALO.1 * (HALO_COVER / cover).min(1.0);
    let reach = HALO.0 * (stride as f32).sqrt();
    let halos = sample().map(|blob| {
        glow(blob.centre, reach * blob.radius, 14.0, faint(colours.tint(blob.hue)) * brightness)
    });
    painter
        .paint(motes(&framing, &colours, moment.time).chain(halos).chain(afterglow.iter().copied()))
}

/// Specks out of focus, far below. The nearer ones are larger, dimmer and faster.
fn motes(framing: &Framing, colours: &Colours, time: f64) -> impl Iterator<Item = Quad> {
    let mut rng = Pcg32::seed_from_u64(3);
    let half = Vec2::splat(framing.half_size().max_element());
    (0..MOTES).map(move |_| {
        let nearness = rng.random::<f32>().powi(3);
        let drift = Vec2::from_angle(rng.random_range(0.2..1.2)) * (0.002 + 0.008 * nearness);
        let start = Vec2::new(rng.random(), rng.random());
        let place = (start.as_dvec2() + drift.as_dvec2() * time).fract().as_vec2();
        let pulse = 0.7 + 0.3 * ((time * 0.08 + rng.random::<f64>()).fract() as f32 * TAU).sin();
        let colour =
            colours.tint(rng.random_range(0.1..0.5)) * pulse * 0.022 / (1.0 + 5.0 * nearness);
        glow((place * 2.2 - 1.1) * half, half.x * (0.016 + 0.05 * nearness), 0.0, colour)
    })
}
