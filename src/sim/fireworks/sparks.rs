//! Sparks fly, bounce off walls and burn out.

use bevy::{math::DVec2, prelude::*};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Firework, Fuse, Stars};
use crate::{
    physics::TICK,
    sim::{
        bodies::{Position, Velocity},
        ids::Id,
        impacts::Physics,
        limits,
        settings::{Arena, Pyrotechnics},
    },
};

/// The share of its speed toward a wall that a spark keeps.
const RESTITUTION: f64 = 0.55;
/// A spark still bouncing after this many walls in one tick waits in its corner for the next.
const BOUNCES: usize = 4;
/// The angular frequency at which a swaying spark flutters.
const FLUTTER: f64 = 4.0;
/// With more sparks than this in the sky, a player's launch puts out this many fireworks.
const CROWDED: usize = 10_000;
const PUT_OUT: usize = 2;

/// A speck that flies under gravity and drag until its time is up.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Serialize, Deserialize)]
#[require(Position, Velocity, Name::new("spark"))]
pub struct Particle {
    /// Seconds since it was made.
    #[serde(deserialize_with = "limits::seconds")]
    #[reflect(@limits::SECONDS)]
    pub age: f64,
    /// The age at which it burns out.
    #[serde(deserialize_with = "limits::duration")]
    #[reflect(@limits::DURATION)]
    pub life: f64,
    /// The rate at which air slows it, per second.
    #[serde(deserialize_with = "limits::strength")]
    #[reflect(@limits::STRENGTH.of(" /s"))]
    pub drag: f64,
    /// The factor on gravity for it.
    #[serde(deserialize_with = "limits::strength")]
    #[reflect(@limits::STRENGTH.of("×"))]
    pub weight: f64,
    /// The sideways acceleration with which it flutters.
    #[serde(deserialize_with = "limits::reached_amount")]
    #[reflect(@limits::REACHED_AMOUNT.of(" /s²"))]
    pub sway: f64,
    /// Its radius.
    #[serde(deserialize_with = "limits::reached_amount")]
    #[reflect(@limits::REACHED_AMOUNT)]
    pub size: f64,
    /// Seconds since it was made or last bounced.
    #[serde(deserialize_with = "limits::seconds")]
    #[reflect(@limits::SECONDS)]
    pub since_bounce: f64,
}

impl Particle {
    /// Whether it has time left.
    pub fn burns(&self) -> bool {
        self.age < self.life
    }
}

/// How a spark shines. None of it changes what happens.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Serialize, Deserialize)]
pub struct Flame {
    /// Its colour early in life, in the middle, and late.
    #[serde(with = "super::colours::linear")]
    pub colours: [Color; 3],
    /// How far its colours run ahead of its age, as a share of its life.
    #[serde(deserialize_with = "limits::coordinate")]
    #[reflect(@limits::COORDINATE)]
    pub lead: f32,
    /// Seconds of its path that glow behind it.
    #[serde(deserialize_with = "limits::moment")]
    #[reflect(@limits::MOMENT)]
    pub trail: f32,
    /// How much glitter its trail sheds, from 0 to 1.
    #[serde(deserialize_with = "limits::share")]
    #[reflect(@limits::SHARE)]
    pub glitter: f32,
    /// Blinks a second, or zero for a steady flame.
    #[serde(deserialize_with = "limits::strength")]
    #[reflect(@limits::STRENGTH.of(" /s"))]
    pub strobe: f32,
    /// Where in a blink or flicker it starts, from 0 to 1.
    #[serde(deserialize_with = "limits::share")]
    #[reflect(@limits::SHARE)]
    pub phase: f32,
    /// How white-hot its core is, from 0 to 1.
    #[serde(deserialize_with = "limits::share")]
    #[reflect(@limits::SHARE)]
    pub white: f32,
}

/// What a spark bursts into when it burns out.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Split {
    /// The layers.
    pub stars: Vec<Stars>,
    /// The factor on their speeds.
    #[serde(deserialize_with = "limits::power")]
    pub power: f64,
    /// Picks their colour scheme.
    pub lot: u16,
}

/// The firework that this spark came from.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component)]
#[relationship(relationship_target = Sparks)]
pub struct SparkOf(pub Entity);

/// The sparks of this firework that still burn.
#[derive(Component, Debug, Reflect)]
#[reflect(Component)]
#[relationship_target(relationship = SparkOf, linked_spawn)]
pub struct Sparks(Vec<Entity>);

/// The exact motion over `time` under linear `drag`, as two numbers `[a, b]`: a spark moves by
/// `a·velocity + b·gravity`, and its velocity changes by `a·(gravity − drag·velocity)`.
pub fn drift(drag: f64, time: f64) -> [f64; 2] {
    if drag < 1e-6 {
        return [time, 0.5 * time * time];
    }
    let coasting = -libm::expm1(-drag * time) / drag;
    [coasting, (time - coasting) / drag]
}

pub fn fly_sparks(
    physics: Res<Physics>,
    settings: Res<Pyrotechnics>,
    arena: Res<Arena>,
    mut sparks: Query<(&mut Particle, &mut Position, &mut Velocity)>,
) {
    let gravity = settings.gravity * arena.scale();
    // Neighbouring sparks nearly always share their drag.
    let mut known = (0.0, drift(0.0, TICK));
    sparks.iter_mut().for_each(|(spark, position, velocity)| {
        let (spark, position, velocity) =
            (spark.into_inner(), &mut position.into_inner().0, &mut velocity.into_inner().0);
        if known.0 != spark.drag {
            known = (spark.drag, drift(spark.drag, TICK));
        }
        let mut pull = DVec2::new(0.0, -gravity * spark.weight);
        if spark.sway > 0.0 {
            // No two lives are alike, which puts each spark in a phase of its own.
            pull.x = spark.sway * libm::sin(FLUTTER * spark.age + 1e3 * spark.life);
        }
        let [coasting, falling] = known.1;
        let mut step = *velocity * coasting + pull * falling;
        *velocity += (pull - *velocity * spark.drag) * coasting;
        spark.age += TICK;
        spark.since_bounce += TICK;

        for _ in 0..BOUNCES {
            let Some((share, normal)) = physics.walls().cast(*position, step, spark.size.max(1e-9))
            else {
                *position += step;
                break;
            };
            let rebound =
                |vector: DVec2| vector - normal * (1.0 + RESTITUTION) * vector.dot(normal).min(0.0);
            *position += step * share;
            (step, *velocity, spark.since_bounce) =
                (rebound(step * (1.0 - share)), rebound(*velocity), 0.0);
        }
    });
}

/// Puts out the oldest fireworks if the sky is crowded, to make room for one that a player launches.
///
/// A slow world gets more clicks for each of its seconds, which would slow it further without end.
pub fn thin_sky(world: &mut World) {
    let mut burning = world.query::<(&Id, Entity, &Sparks)>();
    if burning.iter(world).map(|(.., sparks)| sparks.len()).sum::<usize>() > CROWDED {
        let oldest = burning.iter(world).map(|(&id, entity, _)| (id, entity)).k_smallest(PUT_OUT);
        oldest.for_each(|(_, firework)| _ = world.despawn(firework));
    }
}

/// Frees burnt-out sparks, the oldest of any past the limit, and each firework with its last one.
pub fn expire(
    mut commands: Commands,
    sparks: Query<(Entity, &Particle, &Id), With<SparkOf>>,
    burst: Query<(Entity, Option<&Sparks>), (With<Firework>, Without<Fuse>)>,
) {
    let mut oldest_kept = Id(0);
    if sparks.iter().len() > limits::SPARKS {
        let mut ids =
            Vec::from_iter(sparks.iter().filter(|spark| spark.1.burns()).map(|spark| *spark.2));
        if let Some(excess) = ids.len().checked_sub(limits::SPARKS) {
            oldest_kept = *ids.select_nth_unstable(excess).1;
        }
    }
    let stays = |(_, spark, &id): (Entity, &Particle, &Id)| spark.burns() && id >= oldest_kept;
    sparks
        .iter()
        .filter(|&spark| !stays(spark))
        .for_each(|spark| commands.entity(spark.0).despawn());
    for (entity, own) in &burst {
        if !own.is_some_and(|own| sparks.iter_many(own.iter()).any(stays)) {
            commands.entity(entity).despawn();
        }
    }
}
