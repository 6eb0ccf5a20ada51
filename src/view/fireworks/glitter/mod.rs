//! Rocket exhaust and burst glitter, on `bevy_hanabi`. This is the only module that knows that crate.
//!
//! Emitters are a small pool that lives as long as the app, because each effect reserves memory and
//! compiles shaders. An emitter has one origin a frame, so requests beyond the pool wait their turn.

mod effect;

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_hanabi::{EffectSystems, prelude::*};

use super::Calm;
use crate::{
    scene::{Look, Style},
    sim::{
        clock::Epoch,
        fireworks::{Firework, Fuse, Pattern, Shells},
        happenings::{Happening, Kind},
        settings::{Arena, Pyrotechnics},
    },
    view::{Detail, Framing, Moment, Shown, ViewSystems},
};

const EMITTERS: u32 = 3;
/// Between the solids and the sparks.
const DEPTH: f32 = 2.0;
/// Specks for a burst with the most glitter.
const BURST_SPECKS: f32 = 1800.0;
/// Specks for each length of the default arena that a rocket climbs, and each second of its tail.
const EXHAUST_SPECKS: f32 = 70.0;
/// The longest that a speck of a burst shines, in seconds.
const SPECK_LIFE: f32 = 1.0;
/// The most requests that may wait. Older ones would be too late to belong to their firework.
const BACKLOG: usize = 24;

/// A puff of specks. Each starts somewhere along `sweep` from `origin`, flies unseen as a star would
/// for part of `delay`, and then lights up, drifts and twinkles.
#[derive(Default)]
struct Puff {
    count: f32,
    origin: Vec2,
    sweep: Vec2,
    speed: f32,
    drag: f32,
    delay: f32,
    /// The longest that a speck shines, in seconds.
    life: f32,
    colour: Vec3,
}

#[derive(Resource, Default)]
struct Puffs(VecDeque<Puff>);

#[derive(Component)]
struct Emitter {
    /// Seconds until its last speck is out. It rests from then on, which spares the GPU.
    busy_for: f32,
}

/// Where a rocket's exhaust has been drawn up to.
#[derive(Component, Default)]
struct Exhaust(Option<Vec2>);

pub fn plugin(app: &mut App) {
    app.add_plugins(HanabiPlugin)
        .register_required_components::<Fuse, Exhaust>()
        .init_resource::<Puffs>()
        .add_systems(Startup, spawn_pool)
        .add_systems(
            PostUpdate,
            ((request_glitter, request_exhaust), emit.after(EffectSystems::TickSpawners))
                .chain()
                .after(ViewSystems::Pose),
        );
}

fn spawn_pool(mut commands: Commands, mut effects: ResMut<Assets<EffectAsset>>) {
    let handle = effects.add(effect::specks());
    for number in 1..=EMITTERS {
        commands.spawn((
            Name::new(format!("glitter {number}")),
            ParticleEffect::new(handle.clone()),
            EffectProperties::default().with_properties([("salt".into(), number.into())]),
            Transform::from_xyz(0.0, 0.0, DEPTH),
            // Running from the start compiles the shaders before the first click.
            Emitter { busy_for: SPECK_LIFE },
        ));
    }
}

fn request_glitter(
    mut puffs: ResMut<Puffs>,
    mut happenings: MessageReader<Happening>,
    shells: Res<Shells>,
    arena: Res<Arena>,
) -> Result {
    for happening in happenings.read() {
        let Kind::Burst(burst) = &happening.kind else { continue };
        // A puff is round, so other patterns have only the glitter in their trails.
        let stars = &shells.find(&burst.shell)?.stars[0];
        let round = [Pattern::Sphere, Pattern::Circle, Pattern::Wheel].contains(&stars.pattern);
        if round && stars.glitter > 0.0 && !burst.figure {
            puffs.0.push_front(Puff {
                count: BURST_SPECKS * (stars.glitter.sqrt() * burst.power) as f32,
                origin: burst.position.as_vec2(),
                speed: (stars.speed * burst.power * arena.scale()) as f32,
                drag: stars.drag as f32,
                delay: stars.life.least as f32,
                life: SPECK_LIFE,
                colour: burst.colour.to_vec3(),
                ..default()
            });
        }
    }
    puffs.0.truncate(BACKLOG);
    Ok(())
}

/// The rockets whose exhaust lags furthest get the emitters that are left.
fn request_exhaust(
    mut puffs: ResMut<Puffs>,
    mut rockets: Query<(Shown, &Firework, &mut Exhaust), With<Fuse>>,
    shells: Res<Shells>,
    moment: Res<Moment>,
    arena: Res<Arena>,
) {
    let mut lagging: Vec<_> = rockets
        .iter_mut()
        .map(|(shown, firework, mut exhaust)| {
            let here = shown.at(&moment).as_vec2();
            let life = shells.find(&firework.shell).map_or(0.0, |shell| shell.tail as f32);
            (*exhaust.0.get_or_insert(here) - here, here, life, exhaust)
        })
        .filter(|(sweep, ..)| *sweep != Vec2::ZERO)
        .collect();
    lagging.sort_unstable_by(|a, b| b.0.length_squared().total_cmp(&a.0.length_squared()));
    for (sweep, origin, life, mut exhaust) in
        lagging.into_iter().take((EMITTERS as usize).saturating_sub(puffs.0.len()))
    {
        exhaust.0 = Some(origin);
        let count = EXHAUST_SPECKS * life * sweep.length() / arena.scale() as f32;
        puffs.0.push_back(Puff {
            count,
            origin,
            sweep,
            life: life.max(0.05),
            colour: Vec3::new(1.0, 0.3, 0.06),
            ..default()
        });
    }
}

fn emit(
    mut puffs: ResMut<Puffs>,
    mut emitters: Query<(&mut Emitter, &mut EffectSpawner, &mut EffectProperties, &mut Visibility)>,
    (look, detail, framing, time): (Res<Look>, Res<Detail>, Res<Framing>, Res<Time<Virtual>>),
    (arena, settings, epoch, calm): (Res<Arena>, Res<Pyrotechnics>, Res<Epoch>, Res<Calm>),
    mut epochs_shown: Local<f32>,
) {
    *epochs_shown += f32::from(epoch.is_changed());
    let scale = arena.scale() as f32;
    let amount = if look.style == Style::Glow { look.glitter as f32 * detail.glitter } else { 0.0 };
    for (mut emitter, mut spawner, mut properties, mut visibility) in &mut emitters {
        emitter.busy_for -= time.delta_secs();
        spawner.spawn_count = 0;
        // A resting emitter takes a frame to wake.
        let awake = *visibility != Visibility::Hidden;
        let wanted = amount > 0.0 && !puffs.0.is_empty();
        let busy = (emitter.busy_for > 0.0 || wanted) && look.style == Style::Glow;
        visibility.set_if_neq(if busy { Visibility::Inherited } else { Visibility::Hidden });

        let mut set = |name, value: Value| properties.set(name, value);
        set("half_arena", (arena.size.as_vec2() / 2.0).extend(2.0 * DEPTH).into());
        set("gravity", (settings.gravity as f32 * scale).into());
        set("scale", scale.into());
        set("size", (0.05 * scale).max(1.6 / framing.magnification as f32).into());
        set("epoch", (*epochs_shown).into());
        set("steady", f32::from(calm.0).into());
        if let Some(puff) = puffs.0.pop_front_if(|_| awake || !wanted) {
            set("origin", puff.origin.extend(0.0).into());
            set("sweep", puff.sweep.extend(0.0).into());
            set("colour", puff.colour.into());
            set("speed", puff.speed.into());
            set("drag", puff.drag.max(0.02).into());
            set("delay", puff.delay.into());
            set("life", puff.life.into());
            spawner.spawn_count = (puff.count * amount).ceil() as u32;
            emitter.busy_for = emitter.busy_for.max(puff.delay + puff.life + 0.2);
        }
    }
}

/// Whether the pool has its shaders and buffers, or is not needed.
pub fn glitter_is_ready(world: &World) -> bool {
    let mut pool = world.try_query::<&CompiledParticleEffect>();
    world.resource::<Look>().style == Style::Raw
        || pool.as_mut().is_some_and(|pool| pool.iter(world).all(CompiledParticleEffect::is_ready))
}
