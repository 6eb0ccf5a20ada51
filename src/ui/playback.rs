//! Pause, step, speed and rewinding, and the limit on how long a frame may simulate.

use std::time::Duration;

use bevy::{platform::time::Instant, prelude::*};

use crate::sim::{
    TickSystems,
    actions::apply_actions,
    clock::{Clock, Deadline, Phase, ticks_in},
    history::{self, History},
};

/// The longest that one frame spends on the simulation. Past it the world slows down.
const BUDGET: Duration = Duration::from_millis(25);

/// A longer gap between frames is not caught up with.
const LONGEST_FRAME: Duration = Duration::from_millis(125);

/// Seconds that an arrow key skips.
const SKIP: f64 = 5.0;

/// The speeds on offer.
pub const SPEEDS: [(f32, &str); 9] = [
    (0.0625, "1/16×"),
    (0.125, "1/8×"),
    (0.25, "1/4×"),
    (0.5, "1/2×"),
    (1.0, "1×"),
    (2.0, "2×"),
    (4.0, "4×"),
    (8.0, "8×"),
    (16.0, "16×"),
];

/// Set while a paused world owes the player one tick.
#[derive(Resource, Default)]
pub struct Stepping(pub bool);

pub fn plugin(app: &mut App) {
    app.init_resource::<Stepping>()
        .init_resource::<History>()
        .insert_resource(Time::<Virtual>::from_max_delta(LONGEST_FRAME))
        .add_systems(
            RunFixedMainLoop,
            set_deadline.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
        )
        .add_systems(Update, run_paused_world.run_if(|time: Res<Time<Virtual>>| time.is_paused()))
        .configure_sets(
            FixedUpdate,
            (
                TickSystems::Begin.run_if(may_begin.or_else(not(is_live))),
                (TickSystems::Begin, TickSystems::Resolve).run_if(in_time.or_else(not(is_live))),
            ),
        );
}

fn set_deadline(mut deadline: ResMut<Deadline>) {
    *deadline = Deadline::At(Instant::now() + BUDGET);
}

fn in_time(deadline: Res<Deadline>) -> bool {
    !deadline.has_passed()
}

/// A pause takes hold at once, even with more ticks due in this frame.
fn may_begin(time: Res<Time<Virtual>>, stepping: Res<Stepping>) -> bool {
    !time.is_paused() || stepping.0
}

/// A paused world still takes steps, finishes a tick that it has begun, and accepts edits.
fn run_paused_world(world: &mut World) {
    if world.resource::<Stepping>().0 || world.resource::<Clock>().phase != Phase::Between {
        world.insert_resource(Deadline::At(Instant::now() + BUDGET));
        world.run_schedule(FixedUpdate);
        world.resource_mut::<Stepping>().0 = false;
    } else {
        apply_actions(world);
    }
}

pub fn toggle_pause(world: &mut World) {
    world.resource_mut::<Time<Virtual>>().toggle();
}

pub fn step(world: &mut World) {
    world.resource_mut::<Time<Virtual>>().pause();
    world.resource_mut::<Stepping>().0 = true;
}

/// Goes to a tick of the history, and waits there.
pub fn seek(world: &mut World, tick: u64) {
    travel(world, |world| history::seek(world, tick));
}

pub fn back(world: &mut World) {
    seek(world, world.resource::<Clock>().ticks.saturating_sub(ticks_in(SKIP)));
}

pub fn ahead(world: &mut World) {
    seek(world, world.resource::<Clock>().ticks + ticks_in(SKIP));
}

pub fn undo(world: &mut World) {
    if world.resource::<History>().actions_done() > 0 {
        travel(world, history::undo);
    }
}

pub fn redo(world: &mut World) {
    if world.resource::<History>().can_redo() {
        travel(world, history::redo);
    }
}

fn travel(world: &mut World, journey: impl FnOnce(&mut World)) {
    world.resource_mut::<Time<Virtual>>().pause();
    journey(world);
}

/// A run condition: these ticks are the frames' own, and not a rerun of the past.
pub fn is_live(deadline: Res<Deadline>) -> bool {
    *deadline != Deadline::Driven
}
