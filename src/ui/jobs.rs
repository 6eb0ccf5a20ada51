//! Slow work, done aside so that play goes on.

use std::thread::{self, JoinHandle};

use bevy::prelude::*;

type Sequel = Box<dyn FnOnce(&mut World) + Send>;

#[derive(Resource, Default)]
pub struct Jobs {
    /// Each with whether it must be finished before the program ends.
    running: Vec<(JoinHandle<Sequel>, bool)>,
}

impl Jobs {
    pub fn is_writing(&self) -> bool {
        self.running.iter().any(|&(_, writes)| writes)
    }

    pub fn is_busy(&self) -> bool {
        !self.running.is_empty()
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Jobs>().add_systems(PreUpdate, collect).add_systems(
        Last,
        finish_writing.run_if(on_message::<AppExit>).after(bevy::window::ExitSystems),
    );
}

fn spawn<T: Send + 'static>(
    world: &mut World,
    writes: bool,
    work: impl FnOnce() -> T + Send + 'static,
    then: impl FnOnce(&mut World, T) + Send + 'static,
) {
    let thread = thread::spawn(move || -> Sequel {
        let result = work();
        Box::new(move |world| then(world, result))
    });
    world.resource_mut::<Jobs>().running.push((thread, writes));
}

/// Does `work` on a thread of its own, and hands its result to `then` in a later frame.
pub fn start<T: Send + 'static>(
    world: &mut World,
    work: impl FnOnce() -> T + Send + 'static,
    then: impl FnOnce(&mut World, T) + Send + 'static,
) {
    spawn(world, false, work, then);
}

/// The same for work that writes a file, which closing the window waits for. It returns what to say.
pub fn write(world: &mut World, work: impl FnOnce() -> Option<String> + Send + 'static) {
    spawn(world, true, work, |world, words| {
        words
            .into_iter()
            .for_each(|words| world.insert_resource(super::caption::Notice::new(words)))
    });
}

fn collect(world: &mut World) {
    let done = Vec::from_iter(
        world.resource_mut::<Jobs>().running.extract_if(.., |(thread, _)| thread.is_finished()),
    );
    // A job that panicked has said so on standard error.
    done.into_iter().flat_map(|(thread, _)| thread.join()).for_each(|sequel| sequel(world));
}

pub fn finish_writing(mut jobs: ResMut<Jobs>) {
    jobs.running.extract_if(.., |(_, writes)| *writes).for_each(|(thread, _)| _ = thread.join());
}
