//! How each ball and cell looks in this frame: its skin, its stretch and its wobble.

use std::f64::consts::{GOLDEN_RATIO, TAU};

use bevy::{ecs::query::QueryData, prelude::*};

use super::{Framing, Moment, Shown, ViewSystems};
use crate::{
    scene::{Look, Style},
    sim::{
        bodies::{Hue, Metaball, Velocity},
        cells::{Cell, Inside, Prey, SKIN},
        ecosystem::{Diet, Dividing, Fading, Genes, Intent, Mood, Vitality},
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
/// How far a hunter's body is drawn out into an arrowhead.
const ARROWHEAD: f32 = 0.19;
/// A tail's beats at rest and on top of that at speed, in radians a second.
const BEAT: (f32, f32) = (5.0, 26.0);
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
    /// How brightly its insides shine. A starving cell's go dim.
    pub vigour: f32,
    /// The direction that it faces.
    pub facing: Vec2,
    pub build: Build,
}

/// What tells the diets apart.
#[derive(Clone, Copy, Default)]
pub enum Build {
    /// A cell under the classic rules.
    #[default]
    Plain,
    /// Has a tail, at this phase of its beat.
    Grazer { beat: f32 },
    /// Has spines, which light up from 0 at rest to 1 in a chase.
    Hunter { ardour: f32 },
}

/// What a cell's look carries from frame to frame.
#[derive(Component, Default)]
struct Skin {
    /// Zero until it is first drawn.
    radius: f32,
    velocity: Vec2,
    heading: Vec2,
    swallowed: f32,
    facing: Vec2,
    beat: f32,
    ardour: f32,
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

#[derive(QueryData)]
#[query_data(mutable)]
struct Body {
    shown: Shown,
    ball: &'static Metaball,
    hue: &'static Hue,
    velocity: &'static Velocity,
    cell: Option<(&'static Cell, &'static mut Skin)>,
    prey: Option<&'static Prey>,
    swallowed: Has<Inside>,
    living: Option<(&'static Genes, &'static Vitality, &'static Intent)>,
    dividing: Option<&'static Dividing>,
    fading: Option<&'static Fading>,
}

fn pose_bodies(
    mut blobs: ResMut<Blobs>,
    mut bodies: Query<Body>,
    (framing, moment, life, look): (Res<Framing>, Res<Moment>, Res<Life>, Res<Look>),
    time: Res<Time<Virtual>>,
) {
    let elapsed = time.delta_secs();
    // While paused nothing eases, and an edit must show at once.
    let ease = if time.is_paused() { 1.0 } else { 1.0 - (-SWELL_RATE * elapsed).exp() };
    let swing = Vec2::from_angle(WOBBLE.0 * elapsed) * (-WOBBLE.1 * elapsed).exp();

    blobs.0.clear();
    bodies.iter_mut().for_each(|mut body| {
        let radius =
            drawn_radius(body.ball, body.cell.as_ref().map(|cell| cell.0), body.prey, &life) as f32;
        let centre = framing.to_view(body.shown.at(&moment));
        let blob = Blob { centre, radius, hue: body.hue.0 as f32, flesh: None };
        let (Some((cell, mut skin)), Style::Glow) = (body.cell.take(), look.style) else {
            return blobs.0.push(blob);
        };

        // A division is drawn ahead of time, so that it ends just where the two cells then are.
        let pinch = body.dividing.zip(body.living).map(|(dividing, (genes, vitality, _))| {
            let share = SmoothStepCurve.sample_clamped(dividing.progress as f32);
            let halved =
                Vitality { energy: vitality.energy / 2, ..*vitality }.size(genes) / cell.size;
            (share, halved as f32, (dividing.axis * body.ball.radius / 2.0).as_vec2() * share)
        });
        let shrunk = pinch.map_or(1.0, |(share, halved, _)| 1f32.lerp(halved, share));
        skin.follow(radius * shrunk, body.velocity.0.as_vec2(), body.swallowed, ease, swing);
        let flesh = Some(skin.flesh(&body, &moment, elapsed, ease));
        let blob = Blob { radius: skin.radius * 1f32.lerp(SQUEEZE, skin.swallowed), flesh, ..blob };
        match pinch {
            None => blobs.0.push(blob),
            Some((share, _, step)) => blobs.0.extend([
                Blob { centre: centre - step, ..blob },
                Blob { centre: centre + step, radius: blob.radius * share.sqrt(), ..blob },
            ]),
        }
    });
}

impl Skin {
    fn flesh(&mut self, body: &BodyItem, moment: &Moment, elapsed: f32, ease: f32) -> Flesh {
        let id = body.shown.id.0;
        let quirk = (id as f64 * GOLDEN_RATIO).fract();
        let phase = |rate: f64| ((quirk * 97.0 + moment.time * rate * (0.6 + quirk)) % TAU) as f32;
        let mut flesh = Flesh {
            stretch: (STRETCH * doubled(self.heading) + self.wobble[0]).clamp_length_max(0.25),
            ripple: Vec2::from_angle(phase(1.6)) * RIPPLE,
            turn: phase(if id.is_multiple_of(2) { 0.45 } else { -0.45 }),
            heading: self.heading,
            swallowed: self.swallowed,
            vigour: 1.0,
            ..default()
        };
        let Some((genes, vitality, intent)) = body.living else { return flesh };

        self.facing = (self.facing + ease * self.heading).normalize_or(Vec2::X);
        flesh.facing = self.facing;
        flesh.vigour = match body.fading {
            Some(fading) => 0.3 * fading.time_left.min(1.0) as f32,
            None => (0.3 + 2.0 * vitality.fullness(genes) as f32).min(1.0),
        };
        flesh.build = match genes.diet {
            Diet::Grazer => {
                self.beat =
                    (self.beat + (BEAT.0 + BEAT.1 * self.heading.length()) * elapsed) % TAU as f32;
                Build::Grazer { beat: self.beat }
            }
            Diet::Hunter => {
                let ardour = match intent.mood {
                    Mood::Chasing => 1.0,
                    Mood::Resting => 0.0,
                    _ => 0.4,
                };
                self.ardour = self.ardour.lerp(ardour, 0.4 * ease);
                let point = self.facing.rotate(doubled(self.facing));
                flesh.ripple = 0.5 * flesh.ripple - point * ARROWHEAD * (0.7 + 0.3 * self.ardour);
                Build::Hunter { ardour: self.ardour }
            }
        };
        flesh
    }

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
