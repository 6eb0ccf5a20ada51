//! Runs the simulation with no window, as fast as it goes.

use bevy::prelude::*;

use super::{
    clock::{Clock, Deadline, Phase},
    happenings::Happening,
};

/// An app with the simulation and nothing else.
pub fn app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, super::plugin));
    app
}

/// The world of such an app, for a side simulation that is run by hand.
pub fn world() -> World {
    std::mem::take(app().world_mut())
}

/// Runs `ticks` ticks, handing each happening to `watch`, and stops at its first error.
pub fn run_watching<E>(
    world: &mut World,
    ticks: u64,
    mut watch: impl FnMut(&World, Happening) -> Result<(), E>,
) -> Result<(), E> {
    let end = world.resource::<Clock>().ticks + ticks;
    // Breaking off as often as possible keeps a tick of a million impacts from piling up reports.
    let deadline = std::mem::replace(&mut *world.resource_mut(), Deadline::Driven);
    let mut result = Ok(());
    while result.is_ok() && world.resource::<Clock>().ticks < end {
        world.run_schedule(FixedUpdate);
        let happenings: Vec<_> = world.resource_mut::<Messages<Happening>>().drain().collect();
        result = happenings.into_iter().try_for_each(|happening| watch(world, happening));
        world.clear_trackers();
    }
    *world.resource_mut() = deadline;
    result
}

/// Runs `ticks` ticks.
pub fn run(world: &mut World, ticks: u64) {
    let Ok(()) = run_watching(world, ticks, |_, _| Ok::<_, std::convert::Infallible>(()));
}

/// Brings a world that is in the middle of a tick to its end.
pub fn finish_tick(world: &mut World) {
    let unfinished = world.resource::<Clock>().phase != Phase::Between;
    run(world, unfinished.into());
}
