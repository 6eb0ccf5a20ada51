//! What is drawn crisply over the field: balls, the insides and tails of cells, and wall segments.

use bevy::{prelude::*, render::render_resource::BlendState};

use super::{
    Framing, ViewSystems,
    blobs::{Blob, Blobs, Build},
    cameras::Pass,
    palette::Colours,
    quads::{self, Layer, Painter, Quad},
};
use crate::{
    scene::{Look, Style},
    sim::walls::Wall,
};

/// Cells smaller than this many pixels show no insides.
const SMALLEST_NUCLEUS: f32 = 4.0;
/// A nucleus trails this far behind the centre of a fast cell, in radii.
const NUCLEUS_LAG: f32 = 0.2;
/// In radii: how far from the centre a tail starts, half its length, and half the width of its beat.
const TAIL: (f32, f32, f32) = (0.95, 0.75, 0.36);
/// The reach of a wall's glow, in points of the interface.
const WALL_WIDTH: f32 = 5.0;
const WALL_COLOUR: Vec4 = Vec4::new(0.2, 0.42, 0.6, 0.0);

/// As the shader numbers them.
enum Kind {
    Ball,
    Cell,
    Wall,
    Tail,
}

#[derive(TypePath, Clone)]
struct Solids;

impl Layer for Solids {
    const SHADER: &str = "embedded://shaders/solids.wgsl";
    const PASS: Pass = Pass::Main;
    const DEPTH: f32 = 1.0;
    const BLEND: BlendState = BlendState::PREMULTIPLIED_ALPHA_BLENDING;
}

pub fn plugin(app: &mut App) {
    app.add_plugins(quads::plugin::<Solids>)
        .add_systems(PostUpdate, paint_solids.in_set(ViewSystems::Draw));
}

fn paint_solids(
    mut painter: Painter<Solids>,
    blobs: Res<Blobs>,
    walls: Query<&Wall>,
    framing: Res<Framing>,
    look: Res<Look>,
) -> Result {
    if look.style == Style::Raw {
        return painter.paint([]);
    }
    let colours = Colours::of(look.palette);
    let pixel = framing.magnification.recip() as f32;
    let shape =
        |centre: Vec2, radius: f32, kind: Kind| Vec4::from((centre, radius, f32::from(kind as u8)));

    let walls = walls.iter().map(|wall| {
        let centre = framing.to_view(wall.from.midpoint(wall.to));
        let half = (wall.to - wall.from).as_vec2() / 2.0;
        [
            shape(centre, WALL_WIDTH * framing.scale_factor * pixel, Kind::Wall),
            WALL_COLOUR,
            (half, Vec2::ZERO).into(),
        ]
    });
    let body = |blob: &Blob| -> [Option<Quad>; 2] {
        let colour = colours.tint(blob.hue);
        let Some(flesh) = blob.flesh else {
            return [
                Some([shape(blob.centre, blob.radius, Kind::Ball), colour.extend(0.0), Vec4::ZERO]),
                None,
            ];
        };
        if blob.radius <= SMALLEST_NUCLEUS * pixel {
            return [None; 2];
        }
        let (spines, tail) = match flesh.build {
            Build::Plain => (0.0, None),
            Build::Hunter { ardour } => (0.2 + 0.8 * ardour, None),
            Build::Grazer { beat } => {
                let half = -flesh.facing * blob.radius * TAIL.1;
                let middle = blob.centre - flesh.facing * blob.radius * TAIL.0 + half;
                let colour = colour * flesh.vigour * (1.0 - flesh.swallowed);
                (
                    0.0,
                    Some([
                        shape(middle, TAIL.2 * blob.radius, Kind::Tail),
                        colour.extend(beat),
                        (half, Vec2::ZERO).into(),
                    ]),
                )
            }
        };
        let insides = (-NUCLEUS_LAG * flesh.heading, flesh.swallowed, spines).into();
        [
            Some([
                shape(blob.centre, blob.radius, Kind::Cell),
                (colour * flesh.vigour).extend(flesh.turn),
                insides,
            ]),
            tail,
        ]
    };
    let is_prey = |blob: &&Blob| blob.flesh.is_some_and(|flesh| flesh.swallowed > 0.01);
    let visible = || blobs.iter().filter(|blob| framing.shows(blob.centre, blob.radius));
    let prey_last = visible().filter(|blob| !is_prey(blob)).chain(visible().filter(is_prey));
    painter.paint(walls.chain(prey_last.flat_map(body).flatten()))
}
