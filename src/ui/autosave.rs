//! Saves the world now and then, and offers it at the next start.

use std::{fs, io, path::PathBuf, time::Duration};

use bevy::{prelude::*, time::common_conditions::on_real_timer};
use bevy_egui::egui;
use directories::ProjectDirs;

use super::{documents, jobs, theme};
use crate::{
    files,
    scene::{Save, Scene},
    sim::{clock::Clock, history::History},
};

const INTERVAL: Duration = Duration::from_secs(10);
/// How long the offer stays over the pond. After that it is in the gallery.
const OFFER_TIME: Duration = Duration::from_secs(20);
/// This run's world, and that of the run before.
const NAMES: [&str; 2] = ["autosave.toml", "previous.toml"];

#[derive(Resource, Default)]
pub struct Autosave {
    /// The world of the run before, if there is one.
    earlier: Option<PathBuf>,
    answered: bool,
    /// The tick that was last saved, and whether anything had been done by then.
    saved: Option<(u64, bool)>,
}

fn path(name: &str) -> io::Result<PathBuf> {
    files::own(ProjectDirs::data_dir, name)
}

/// Adds autosaving to the interface.
pub fn plugin(app: &mut App) {
    let earlier = NAMES.into_iter().flat_map(path).find(|path| path.exists());
    app.insert_resource(Autosave { earlier, ..default() })
        .add_systems(
            Update,
            save.run_if(on_real_timer(INTERVAL).and_then(|jobs: Res<jobs::Jobs>| !jobs.is_busy())),
        )
        .add_systems(
            Last,
            save.run_if(on_message::<AppExit>)
                .after(bevy::window::ExitSystems)
                .before(jobs::finish_writing),
        );
}

fn save(world: &mut World) {
    let now = Some((world.resource::<Clock>().ticks, world.resource::<History>().can_undo()));
    if !documents::is_played(world)
        || (world.resource::<Autosave>().saved == now && !world.is_resource_changed::<History>())
    {
        return;
    }
    let mut autosave = world.resource_mut::<Autosave>();
    if std::mem::replace(&mut autosave.saved, now).is_none()
        && let (Some(earlier), Ok(aside)) = (&mut autosave.earlier, path(NAMES[1]))
        && fs::rename(&*earlier, &aside).is_ok()
    {
        *earlier = aside;
    }
    let save: Save = documents::snap(world);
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
