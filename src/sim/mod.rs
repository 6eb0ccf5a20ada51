//! The deterministic world. It knows nothing of rendering, sound or windows.
//!
//! Changes come in as [`actions::Action`]s. Results go out as components and as
//! [`happenings::Happening`] messages.

pub mod actions;
pub mod bodies;
pub mod cells;
pub mod clock;
pub mod ecosystem;
pub mod edits;
pub mod fireworks;
pub mod hands;
pub mod happenings;
pub mod headless;
pub mod history;
pub mod ids;
pub mod impacts;
pub mod limits;
pub mod records;
pub mod room;
pub mod settings;
pub mod snapshot;
pub mod walls;

use bevy::{
    ecs::schedule::{LogLevel, ScheduleBuildSettings, SingleThreadedExecutor},
    prelude::*,
};

use crate::physics::TICK_RATE;

/// One tick, in order. Under overload `Resolve` is spread over several runs of `FixedUpdate`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TickSystems {
    /// Takes in actions and finds the first contacts.
    Begin,
    /// Goes from each instant of contact to the next.
    Resolve,
    /// Moves everything to the end of the tick.
    Finish,
}

/// Adds the simulation. It needs only `MinimalPlugins`.
pub fn plugin(app: &mut App) {
    let begin = (
        actions::apply_actions,
        actions::launch_programme,
        fireworks::launch_show,
        cells::steer,
        ecosystem::decide(),
        hands::pull_held,
        impacts::take_in_changes,
        #[cfg(debug_assertions)]
        impacts::assert_in_step,
        impacts::predict_contacts,
        clock::open_tick,
    );
    let finish = (
        impacts::move_bodies,
        cells::eat,
        cells::struggle,
        cells::carry_prey,
        cells::escape,
        cells::grow,
        ecosystem::live(),
        fireworks::fly_sparks,
        fireworks::fly_rockets,
        fireworks::burst_fireworks,
        fireworks::split_sparks,
        ecosystem::feed(),
        fireworks::expire,
        clock::close_tick,
        history::keep_history,
    );
    app.add_systems(
        FixedUpdate,
        (
            begin.chain().in_set(TickSystems::Begin),
            impacts::resolve_impacts.in_set(TickSystems::Resolve),
            finish.chain().in_set(TickSystems::Finish),
        ),
    );
    app.configure_sets(
        FixedUpdate,
        (
            TickSystems::Begin.run_if(clock::in_phase(clock::Phase::Between)),
            TickSystems::Resolve.run_if(clock::in_phase(clock::Phase::Resolving)),
            TickSystems::Finish.run_if(clock::in_phase(clock::Phase::Resolved)),
        )
            .chain(),
    );

    app.edit_schedule(FixedUpdate, |schedule| {
        // A chain gains nothing from threads, and handing over between them costs more than most
        // of these systems do.
        schedule.set_executor(SingleThreadedExecutor::new());
        schedule.set_build_settings(ScheduleBuildSettings {
            ambiguity_detection: LogLevel::Error,
            ..default()
        });
    });
    app.insert_resource(Time::<Fixed>::from_hz(TICK_RATE))
        .add_message::<happenings::Happening>()
        .add_message::<actions::Refusal>()
        .init_resource::<clock::Deadline>()
        .init_resource::<impacts::Reporting>();
    reset(app.world_mut());
    walls::raise_now(app.world_mut());
}

/// Empties the world and puts every setting back to its default.
fn reset(world: &mut World) {
    let entities: Vec<_> = world.query_filtered::<Entity, With<ids::Id>>().iter(world).collect();
    for entity in entities {
        // Despawning a firework has already taken its sparks.
        _ = world.try_despawn(entity);
    }
    ecosystem::reset(world);
    world.insert_resource(ids::Directory::default());
    world.insert_resource(clock::Clock::default());
    world.insert_resource(clock::Epoch);
    world.insert_resource(impacts::Physics::default());
    world.insert_resource(cells::Meals::default());
    world.insert_resource(actions::Actions::default());
    world.insert_resource(actions::Programme::default());
    world.insert_resource(fireworks::Shells::default());
    world.insert_resource(fireworks::Picks::default());
    world.insert_resource(settings::Seed::default());
    world.insert_resource(settings::Arena::default());
    world.insert_resource(settings::Life::default());
    world.insert_resource(settings::Pyrotechnics::default());
}
