//! The metaball field, exact at about the same cost for any number of bodies.
//!
//! Each kernel is split smoothly in two. The near part is zero beyond a few radii, and is splatted
//! by the GPU. The far part is smooth, and is summed on coarse grids in [`far`]. The `raw` style
//! shows their sum. The `glow` style draws outlines from the near part alone, which is why a crowd
//! never floods it.

mod far;
mod material;

use bevy::{prelude::*, render::render_resource::BlendState};
use far::FarField;

use super::{
    Framing, ViewSystems,
    blobs::{Blob, Blobs},
    cameras::Pass,
    quads::{self, ADD, Layer, Painter, Quad},
};
use crate::scene::{Kernel, Look, Style};

/// How far a body reaches in the `glow` style, in radii: with the soft kernel, and the sharp.
const GLOW_REACH: [f32; 2] = [3.2, 2.3];

/// Present to draw the field by the plain sum over all bodies, as a baseline for benchmarks.
#[derive(Resource)]
pub struct PlainSum;

#[derive(TypePath, Clone)]
struct Splats;

impl Layer for Splats {
    const SHADER: &str = "embedded://shaders/splat.wgsl";
    const PASS: Pass = Pass::Field;
    const DEPTH: f32 = 0.0;
    const BLEND: BlendState = ADD;
}

#[derive(TypePath, Clone)]
struct Sum;

impl Layer for Sum {
    const SHADER: &str = "embedded://shaders/plain.wgsl";
    const PASS: Pass = Pass::Field;
    const DEPTH: f32 = 1.0;
    const BLEND: BlendState = ADD;
}

pub fn plugin(app: &mut App) {
    app.add_plugins((quads::plugin::<Splats>, quads::plugin::<Sum>, material::plugin))
        .init_resource::<FarField>()
        .add_systems(
            PostUpdate,
            (sum_far_field, splat_bodies, sum_bodies, material::update_pond)
                .chain()
                .in_set(ViewSystems::Draw),
        );
}

fn is_split(look: &Look, plain: Option<Res<PlainSum>>) -> bool {
    look.kernel != Kernel::Star && plain.is_none()
}

fn sum_far_field(
    mut far: ResMut<FarField>,
    (blobs, framing, look): (Res<Blobs>, Res<Framing>, Res<Look>),
    plain: Option<Res<PlainSum>>,
) {
    if look.style == Style::Raw {
        let scale = framing.magnification as f32;
        let bodies = if is_split(&look, plain) { &blobs[..] } else { &[] };
        let in_pixels = |blob: &Blob| {
            (blob.centre * Vec2::new(scale, -scale) + framing.pixels / 2.0, blob.radius * scale)
        };
        far.sum(bodies.iter().map(in_pixels), framing.pixels, look.kernel == Kernel::Sharp);
    }
}

fn splat_bodies(
    mut painter: Painter<Splats>,
    (blobs, framing, look, far): (Res<Blobs>, Res<Framing>, Res<Look>, Res<FarField>),
    plain: Option<Res<PlainSum>>,
) -> Result {
    let sharp = look.kernel == Kernel::Sharp;
    let glow_reach = GLOW_REACH[usize::from(sharp)];
    // Makes up for the missing far part, so that a lone body's outline is still at its radius.
    let share = glow_reach.powi(-2);
    let glow_gain = 1.0 / ((1.0 - share).powi(2) * if sharp { 1.0 + 2.0 * share } else { 1.0 });

    let bodies = if is_split(&look, plain) { &blobs[..] } else { &[] };
    painter.paint(bodies.iter().filter_map(|blob| {
        let pixels = blob.radius * framing.magnification as f32;
        let (reach, gain) = match look.style {
            Style::Raw => (far.near_reach(pixels) / pixels, 1.0),
            Style::Glow => (glow_reach, glow_gain),
        };
        let flesh = blob.flesh.unwrap_or_default();
        framing.shows(blob.centre, 1.3 * reach * blob.radius).then_some([
            (blob.centre, blob.radius, reach).into(),
            Vec4::new(blob.hue, f32::from(sharp), gain, 0.0),
            (flesh.stretch, flesh.ripple).into(),
        ])
    }))
}

fn sum_bodies(
    mut painter: Painter<Sum>,
    blobs: Res<Blobs>,
    look: Res<Look>,
    plain: Option<Res<PlainSum>>,
) -> Result {
    if is_split(&look, plain) {
        return painter.paint([]);
    }
    let quad = |first: Vec4| -> Quad { [first, Vec4::ZERO, Vec4::ZERO] };
    let header = quad(Vec4::new(blobs.len() as f32, f32::from(look.kernel as u8), 0.0, 0.0));
    let bodies = blobs.iter().map(|blob| quad((blob.centre, blob.radius, blob.hue).into()));
    painter.paint([header].into_iter().chain(bodies))
}
