//! Sparks fly, bounce off walls and burn out.

use bevy::{math::DVec2, prelude::*};
use serde::{Deserialize, Serialize};

use super::{Firework, Fuse};
use crate::{
    physics::TICK,
    sim::{
        bodies::{Position, Velocity},
        impacts::Physics,
        limits,
        settings::{Arena, Pyrotechnics},
    },
};

/// The share of its speed toward a wall that a spark keeps.
const RESTITUTION: f64 = 0.55;
/// A spark still bouncing after this many walls in one tick waits in its corner for the next.
const BOUNCES: usize = 4;

/// A burning speck that a shell has thrown out.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Serialize, Deserialize)]
#[require(Position, Velocity, Name::new("spark"))]
pub struct Particle {
    /// Seconds since the burst.
    #[serde(deserialize_with = "limits::seconds")]
    pub age: f64,
    /// The age at which it burns out.
    #[serde(deserialize_with = "limits::duration")]
    pub life: f64,
    /// The rate at which air slows it, per second.
    #[serde(deserialize_with = "limits::strength")]
    pub drag: f64,
    /// Its radius.
    #[serde(deserialize_with = "limits::speed")]
    pub size: f64,
    /// Seconds of its path that glow behind it.
    #[serde(deserialize_with = "limits::strength")]
    pub trail: f64,
    /// Seconds since the burst or its last bounce.
    #[serde(deserialize_with = "limits::seconds")]
    pub since_bounce: f64,
    /// Its colour when young, and when old.
    pub colours: [Color; 2],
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
    let gravity = DVec2::NEG_Y * settings.gravity * arena.scale();
    // Neighbouring sparks nearly always share their drag.
    let mut known = (0.0, drift(0.0, TICK));
    for (mut spark, mut position, mut velocity) in &mut sparks {
        if known.0 != spark.drag {
            known = (spark.drag, drift(spark.drag, TICK));
        }
        let [coasting, falling] = known.1;
        let mut step = velocity.0 * coasting + gravity * falling;
        velocity.0 = velocity.0 + (gravity - velocity.0 * spark.drag) * coasting;
        spark.age += TICK;
        spark.since_bounce += TICK;

        for _ in 0..BOUNCES {
            let Some((share, normal)) =
                physics.walls().cast(position.0, step, spark.size.max(1e-9))
            else {
                position.0 += step;
                break;
            };
            let rebound =
                |vector: DVec2| vector - normal * (1.0 + RESTITUTION) * vector.dot(normal).min(0.0);
            position.0 += step * share;
            (step, velocity.0, spark.since_bounce) =
                (rebound(step * (1.0 - share)), rebound(velocity.0), 0.0);
        }
    }
}

/// Frees burnt-out sparks, and each firework with its last one.
pub fn expire(
    mut commands: Commands,
    sparks: Query<(Entity, &Particle)>,
    burst: Query<(Entity, Option<&Sparks>), (With<Firework>, Without<Fuse>)>,
) {
    let burns = |spark: &Particle| spark.age < spark.life;
    for (entity, _) in sparks.iter().filter(|(_, spark)| !burns(spark)) {
        commands.entity(entity).despawn();
    }
    for (entity, own) in &burst {
        if !own.is_some_and(|own| sparks.iter_many(own.iter()).any(|(_, spark)| burns(spark))) {
            commands.entity(entity).despawn();
        }
    }
}
