//! Rockets, sparks and embers, as glowing ribbons.

use bevy::{math::DVec2, prelude::*, render::render_resource::BlendState};

use super::{Afterglow, Calm, Flares, exposure::Exposure, flames::smoulder, shine};
use crate::{
    scene::{Look, Style},
    sim::{
        bodies::{Position, Velocity},
        clock::Epoch,
        ecosystem::Ember,
        fireworks::{Flame, Fuse, Particle},
        ids::Id,
        settings::{Arena, Pyrotechnics},
    },
    view::{
        Framing, Moment, Shown,
        cameras::Pass,
        light::{faint, glow},
        quads::{self, Layer, Painter, Quad, SCREEN},
    },
};

/// One spark in this many lights the water, for all of them...
const GLOWING: u64 = 4;
/// ...or fewer, to keep to about this many lights.
const MOST_GLOWING: u64 = 1024;
/// The reach of that light, in radii of the spark, and its brightness.
const GLOW: (f32, f32) = (24.0, 0.045);
/// Seconds over which it comes up. At the burst it would all be in one place, and flash.
const GLOW_RISE: f32 = 0.4;
/// A rocket's colour, its radius in the default arena, and the seconds of its trail.
const ROCKET: (Vec3, f32, f32) = (Vec3::new(1.0, 0.5, 0.16), 0.05, 0.07);
const EMBER: Vec3 = Vec3::new(0.8, 0.27, 0.04);
/// A trail of up to this many seconds is drawn straight.
const STRAIGHT: f32 = 0.25;

/// Ribbons that are cut into `N` pieces, of which the first is the cap in front of the head.
#[derive(TypePath, Clone)]
pub struct Ribbons<const N: u32>;

impl<const N: u32> Layer for Ribbons<N> {
    const SHADER: &str = "embedded://shaders/sparks.wgsl";
    const PASS: Pass = Pass::Main;
    // Layers at one depth would swap places whenever one of them grew.
    const DEPTH: f32 = 3.0 + 1.0 / N as f32;
    const BLEND: BlendState = SCREEN;
    const SEGMENTS: u32 = N;
}

type Straight = Ribbons<2>;
type Curved = Ribbons<10>;

/// A head, and the path that it has just flown.
#[derive(Clone, Copy, Default)]
pub struct Ribbon {
    pub position: DVec2,
    pub velocity: Vec2,
    pub colour: Vec3,
    pub size: f32,
    /// Seconds of the path that are drawn, and that there are.
    pub trail: f32,
    pub flown: f32,
    pub drag: f32,
    pub gravity: f32,
    pub core: f32,
    pub glitter: f32,
    /// As bright at the tail as at the head.
    pub even: bool,
    /// Its glitter does not twinkle.
    pub steady: bool,
}

impl Ribbon {
    #[inline]
    fn quad(&self, framing: &Framing) -> Quad {
        let level = |share: f32| (share * 63.0 + 0.5) as u32;
        let flags = u32::from(self.even) | u32::from(self.steady) << 1;
        let extras = level(self.core.min(2.0)) | level(self.glitter) << 8 | flags << 16;
        [
            (framing.to_view(self.position), self.velocity).into(),
            self.colour.extend(self.size),
            Vec4::new(self.trail, self.drag, self.gravity, extras as f32),
        ]
    }
}

pub fn plugin(app: &mut App) {
    app.add_plugins((quads::plugin::<Straight>, quads::plugin::<Curved>));
}

pub fn paint_sparks(
    mut painters: ParamSet<(Painter<Straight>, Painter<Curved>)>,
    (mut afterglow, mut exposure): (ResMut<Afterglow>, Local<Exposure>),
    sparks: Query<(&Id, &Position, &Velocity, &Particle, &Flame)>,
    (rockets, embers): (
        Query<(Shown, &Velocity, &Fuse)>,
        Query<(Shown, &Particle), (With<Ember>, Without<Flame>)>,
    ),
    (framing, moment, look, calm, flares): (
        Res<Framing>,
        Res<Moment>,
        Res<Look>,
        Res<Calm>,
        Res<Flares>,
    ),
    (arena, settings, epoch): (Res<Arena>, Res<Pyrotechnics>, Res<Epoch>),
) -> Result {
    if !look.long_exposure || epoch.is_changed() {
        *exposure = default();
    }
    if look.style == Style::Raw {
        return painters.p0().paint([]).and(painters.p1().paint([]));
    }
    let (mut straight, mut curved) = (painters.p0(), Vec::new());
    let (strength, scale) = (look.sparks as f32, arena.scale() as f32);
    let glowing = (sparks.iter().len() as u64 / MOST_GLOWING).next_power_of_two().max(GLOWING);

    sparks.iter().for_each(|(&id, position, velocity, spark, flame)| {
        let (colour, core) = shine(spark, flame, calm.0);
        let lag = moment.lag.min(spark.since_bounce);
        let (flown, gravity) = ((spark.since_bounce - lag) as f32, settings.gravity * spark.weight);
        let slowing = velocity.0 * spark.drag + DVec2::Y * gravity * f64::from(scale);
        let ribbon = Ribbon {
            position: position.0 - (velocity.0 + slowing * (0.5 * lag)) * lag,
            velocity: (velocity.0 + slowing * lag).as_vec2(),
            colour: colour * strength,
            size: spark.size as f32,
            trail: flame.trail.min(flown),
            flown,
            drag: spark.drag as f32,
            gravity: gravity as f32 * scale,
            core: core * strength,
            glitter: flame.glitter * look.glitter as f32,
            even: false,
            steady: calm.0,
        };
        let quad = ribbon.quad(&framing);
        if flame.trail <= STRAIGHT {
            straight.add(quad)
        } else {
            curved.push(quad)
        }
        if id.0 & (glowing - 1) == 0 {
            let risen = (spark.age as f32 / GLOW_RISE).min(1.0);
            let light = faint(ribbon.colour) * GLOW.1 * flares.share * risen * risen;
            afterglow.0.push(glow(
                quad[0].xy(),
                GLOW.0 * ribbon.size.min(0.05 * scale),
                5.0,
                light,
            ));
        }
        if look.long_exposure {
            exposure.expose(id, moment.time, ribbon, spark, flame);
        }
    });

    for (shown, velocity, _) in rockets.iter().filter(|(.., fuse)| fuse.remaining > 0.0) {
        let (position, colour) = (shown.at(&moment), ROCKET.0 * strength);
        let (velocity, size) = (velocity.0.as_vec2(), ROCKET.1 * scale);
        // Its trail does not reach below the floor that it left.
        let trail = ROCKET.2.min((position.y + arena.size.y / 2.0) as f32 / velocity.y.abs());
        let ribbon =
            Ribbon { position, velocity, colour, size, trail, core: strength, ..default() };
        straight.add(ribbon.quad(&framing));
        afterglow.0.push(glow(framing.to_view(position), 1.6 * scale, 22.0, faint(colour) * 0.25));
    }
    for (shown, ember) in &embers {
        let (position, warmth) = (shown.at(&moment), smoulder(ember));
        let (colour, size) = (EMBER * warmth, ember.size as f32);
        if framing.shows(framing.to_view(position), 4.0 * size) {
            straight.add(
                Ribbon { position, colour, size, core: 0.16 * warmth, ..default() }.quad(&framing),
            );
        }
    }
    straight.paint([])?;
    curved.extend(exposure.paths(moment.time).map(|path| path.quad(&framing)));
    painters.p1().paint(curved)
}
