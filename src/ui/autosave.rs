//! Saves the world now and then, and offers it at the next start.

use std::{fs, io, path::PathBuf, time::Duration};

use bevy::prelude::*;
use bevy_egui::egui;
use directories::ProjectDirs;

use super::{documents, jobs, theme};
use crate::{
    files,
    scene::Scene,
    sim::{clock::Clock, history::History, ids::Directory},
};

const INTERVAL: Duration = Duration::from_secs(10);
/// A world waits that much longer for each this many entities, since copying it is felt.
const LARGE: usize = 4000;
/// How long the offer stays over the pond. After that it is in the gallery.
const OFFER_TIME: Duration = Duration::from_secs(20);
/// This run's world, and that of the run before.
const NAMES: [&str; 2] = ["autosave.toml", "previous.toml"];

#[derive(Resource, Default)]
pub struct Autosave {
    /// The world of the run before, if there is one.
    earlier: Option<PathBuf>,
    answered: bool,
    /// When it last saved, and the tick and the count of actions then.
    saved: Option<(Duration, (u64, usize))>,
}

fn path(name: &str) -> io::Result<PathBuf> {
    files::own(ProjectDirs::data_dir, name)
}

/// Adds autosaving to the interface.
pub fn plugin(app: &mut App) {
    let earlier = NAMES.into_iter().flat_map(path).find(|path| path.exists());
    let on_exit = save.run_if(on_message::<AppExit>).after(bevy::window::ExitSystems);
    app.insert_resource(Autosave { earlier, ..default() })
        .add_systems(Update, save.run_if(is_due))
        .add_systems(Last, on_exit.before(jobs::finish_writing));
}

fn is_due(
    autosave: Res<Autosave>,
    (clock, history, directory): (Res<Clock>, Res<History>, Res<Directory>),
    (time, jobs): (Res<Time<Real>>, Res<jobs::Jobs>),
) -> bool {
    let (when, state) = autosave.saved.unwrap_or_default();
    let interval = INTERVAL * (1 + (directory.count() / LARGE) as u32);
    time.elapsed() >= when + interval
        && state != (clock.ticks, history.actions_done())
        && !jobs.is_writing()
}

fn save(world: &mut World) {
    if !documents::is_played(world) {
        return;
    }
    let state = (world.resource::<Clock>().ticks, world.resource::<History>().actions_done());
    let now = Some((world.resource::<Time<Real>>().elapsed(), state));
    let mut autosave = world.resource_mut::<Autosave>();
    if std::mem::replace(&mut autosave.saved, now).is_none()
        && let (Some(earlier), Ok(aside)) = (&mut autosave.earlier, path(NAMES[1]))
        && fs::rename(&*earlier, &aside).is_ok()
    {
        *earlier = aside;
    }
    let save = documents::snap(world);
    jobs::write(world, move || {
        let written =
            path(NAMES[0]).and_then(|path| files::write(&path, save.to_toml().as_bytes()));
        written.err().map(|error| format!("The world was not autosaved: {error}"))
    });
}

/// Whether the run before left a world.
pub fn has_earlier(world: &World) -> bool {
    world.get_resource::<Autosave>().is_some_and(|autosave| autosave.earlier.is_some())
}

pub fn resume(world: &mut World) {
    let mut autosave = world.resource_mut::<Autosave>();
    autosave.answered = true;
    let Some(path) = autosave.earlier.clone() else { return };
    // It takes a name that is not the file's, which is about to be written over and is no edit to reload.
    jobs::start(
        world,
        move || Scene::load(&path, None).map(|scene| scene.renamed("resumed")),
        documents::switch,
    );
}

pub fn offer(ui: &mut egui::Ui, world: &mut World) {
    if !has_earlier(world)
        || world.resource::<Autosave>().answered
        || world.resource::<Time<Real>>().elapsed() > OFFER_TIME
    {
        return;
    }
    let place = ui.available_rect_before_wrap().center_bottom() - egui::vec2(0.0, 40.0);
    theme::prompt(ui, "resume", place, |ui| {
        ui.label("Go on from where you left off?");
        if ui.button("Resume").clicked() {
            resume(world);
        }
        world.resource_mut::<Autosave>().answered |= ui.button("No").clicked();
    });
}
