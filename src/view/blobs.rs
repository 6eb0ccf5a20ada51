//! How each ball and cell looks in this frame: its skin, its stretch and its wobble.

use std::f64::consts::{GOLDEN_RATIO, TAU};

use bevy::prelude::*;

use super::{Framing, Moment, Shown, ViewSystems};
use crate::{
    scene::{Look, Style},
    sim::{
        bodies::{Hue, Metaball, Velocity},
        cells::{Cell, Inside, Prey, SKIN},
        settings::Life,
    },
};

/// How quickly a skin swells or shrinks to its cell's size, per second.
const SWELL_RATE: f32 = 14.0;
/// The stretch of a cell at speed, as a share of its radius.
const STRETCH: f32 = 0.1;
/// The speed, in radii a second, at which half of that is reached.
const STRETCH_SPEED: f32 = 2.5;
/// A wobble's angular frequency and its rate of decay, per second.
const WOBBLE: (f32, f32) = (15.0, 3.2);
/// How deep the ripple on a membrane is.
const RIPPLE: f32 = 0.04;
/// Swallowed prey is squeezed to this share of its skin.
const SQUEEZE: f32 = 0.8;

/// Every body, as it is to be drawn.
#[derive(Resource, Default, Deref)]
pub struct Blobs(Vec<Blob>);

/// A body in the view's coordinates.
#[derive(Clone, Copy, Default)]
pub struct Blob {
    pub centre: Vec2,
    /// The radius of its outline when alone.
    pub radius: f32,
    pub hue: f32,
    /// `None` for a ball.
    pub flesh: Option<Flesh>,
}

#[derive(Clone, Copy, Default)]
pub struct Flesh {
    /// The amount of stretch, at twice the angle of its axis.
    pub stretch: Vec2,
    pub ripple: Vec2,
    /// How far its insides have turned, in radians.
    pub turn: f32,
    /// Its direction of travel, shorter when it is slow.
    pub heading: Vec2,
    /// Goes from 0 to 1 as it is swallowed.
    pub swallowed: f32,
}

/// What a cell's look carries from frame to frame.
#[derive(Component, Default)]
struct Skin {
    /// Zero until it is first drawn.
    radius: f32,
    velocity: Vec2,
    heading: Vec2,
    swallowed: f32,
    /// A damped spring on the stretch: its state, and its rate over its frequency.
    wobble: [Vec2; 2],
}

/// The radius that the field gives a lone body.
pub fn drawn_radius(ball: &Metaball, cell: Option<&Cell>, prey: Option<&Prey>, life: &Life) -> f64 {
    cell.map_or(ball.radius, |cell| SKIN * cell.girth(prey, life))
}

pub fn plugin(app: &mut App) {
    app.register_required_components::<Cell, Skin>()
        .init_resource::<Blobs>()
        .add_systems(PostUpdate, pose_bodies.in_set(ViewSystems::Pose));
}

fn pose_bodies(
    mut blobs: ResMut<Blobs>,
    mut bodies: Query<(
        Shown,
        &Metaball,
        &Hue,
        &Velocity,
        Option<(&Cell, &mut Skin)>,
        Option<&Prey>,
        Has<Inside>,
    )>,
    (framing, moment, life, look): (Res<Framing>, Res<Moment>, Res<Life>, Res<Look>),
    time: Res<Time<Virtual>>,
) {
    let elapsed = time.delta_secs();
    // While paused nothing eases, and an edit must show at once.
    let ease = if time.is_paused() { 1.0 } else { 1.0 - (-SWELL_RATE * elapsed).exp() };
    let swing = Vec2::from_angle(WOBBLE.0 * elapsed) * (-WOBBLE.1 * elapsed).exp();

    blobs.0.clear();
    for (shown, ball, hue, velocity, cell, prey, inside) in &mut bodies {
        let radius = drawn_radius(ball, cell.as_ref().map(|cell| cell.0), prey, &life) as f32;
        let centre = framing.to_view(shown.at(&moment));
        let mut blob = Blob { centre, radius, hue: hue.0 as f32, flesh: None };
        if let (Some((_, mut skin)), Style::Glow) = (cell, look.style) {
            skin.follow(radius, velocity.0.as_vec2(), inside, ease, swing);
            let quirk = (shown.id.0 as f64 * GOLDEN_RATIO).fract();
            let phase =
                |rate: f64| ((quirk * 97.0 + moment.time * rate * (0.6 + quirk)) % TAU) as f32;
            let turning = if shown.id.0 % 2 == 0 { 0.45 } else { -0.45 };
            blob.radius = skin.radius * 1f32.lerp(SQUEEZE, skin.swallowed);
            blob.flesh = Some(Flesh {
                stretch: (STRETCH * doubled(skin.heading) + skin.wobble[0]).clamp_length_max(0.25),
                ripple: Vec2::from_angle(phase(1.6)) * RIPPLE,
                turn: phase(turning),
                heading: skin.heading,
                swallowed: skin.swallowed,
            });
        }
        blobs.0.push(blob);
    }
}

impl Skin {
    fn follow(&mut self, radius: f32, velocity: Vec2, swallowed: bool, ease: f32, swing: Vec2) {
        let ease = if self.radius == 0.0 { 1.0 } else { ease };
        let effort = |velocity: Vec2| velocity / (velocity.length() + STRETCH_SPEED * radius);
        let jolt =
            if ease < 1.0 && !swallowed { effort(velocity - self.velocity) } else { Vec2::ZERO };
        let [state, rate] = [self.wobble[0], self.wobble[1] - 0.45 * doubled(jolt)];
        self.wobble = [state * swing.x + rate * swing.y, rate * swing.x - state * swing.y];
        self.velocity = velocity;
        self.radius = self.radius.lerp(radius, ease);
        self.heading = self.heading.lerp(effort(velocity), ease);
        self.swallowed = self.swallowed.lerp(f32::from(swallowed), ease);
    }
}

/// The same length at twice the angle. A stretch is the same in both directions along its axis.
fn doubled(vector: Vec2) -> Vec2 {
    vector.rotate(vector.normalize_or_zero())
}
