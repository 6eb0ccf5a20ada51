//! Runs the simulation with no window, as fast as it goes.

use bevy::{platform::time::Instant, prelude::*};

use super::{
    clock::{Clock, Deadline},
    happenings::Happening,
};

/// An app with the simulation and nothing else.
pub fn app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, super::plugin));
    app
}

/// Runs `ticks` ticks, handing each happening to `watch`, and stops at its first error.
pub fn run_watching<E>(
    world: &mut World,
    ticks: u64,
    mut watch: impl FnMut(&World, Happening) -> Result<(), E>,
) -> Result<(), E> {
    let end = world.resource::<Clock>().ticks + ticks;
    // Breaking off as often as possible keeps a tick of a million impacts from piling up reports.
    let deadline = world.resource_mut::<Deadline>().0.replace(Instant::now());
    let mut result = Ok(());
    while result.is_ok() && world.resource::<Clock>().ticks < end {
        world.run_schedule(FixedUpdate);
        let happenings: Vec<_> = world.resource_mut::<Messages<Happening>>().drain().collect();
        result = happenings.into_iter().try_for_each(|happening| watch(world, happening));
        world.clear_trackers();
    }
    world.resource_mut::<Deadline>().0 = deadline;
    result
}

/// Runs `ticks` ticks.
pub fn run(world: &mut World, ticks: u64) {
    let Ok(()) = run_watching(world, ticks, |_, _| Ok::<_, std::convert::Infallible>(()));
}
