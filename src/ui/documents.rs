//! Opening and saving scenes, and the way back to worlds that were left.

use std::{
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use bevy::{prelude::*, time::common_conditions::on_real_timer};

use super::{caption::Notice, figures, jobs};
use crate::{
    files,
    scene::{self, Save, Scene, SceneError},
    sim::{clock::Clock, headless, history::History},
};

/// The most worlds that can be gone back to. Past it the one that was played least is forgotten.
const SHELVED: usize = 8;
/// A world that has run for fewer seconds than this, untouched, is not worth going back to.
const WORTH_KEEPING: f64 = 3.0;
/// How often an opened file is checked for edits.
pub const WATCH: Duration = Duration::from_millis(500);

/// A dialog that cannot open answers as one that was cancelled does.
const NO_DIALOG: &str = if cfg!(target_os = "linux") {
    " If no dialog appeared, install zenity or a desktop portal."
} else {
    ""
};

/// The worlds that were left for others, the latest first.
#[derive(Resource, Default)]
pub struct Shelf(pub Vec<Shelved>);

pub struct Shelved {
    /// The scene that it grew from.
    pub scene: Scene,
    pub time: f64,
    save: Save,
}

/// The running scene's file, and when that was last seen to change.
#[derive(Resource, Default)]
struct Watched(Option<(PathBuf, Option<SystemTime>)>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Shelf>().init_resource::<Watched>().add_systems(
        Update,
        (take_drops, watch.run_if(resource_changed::<Scene>), reload.run_if(on_real_timer(WATCH)))
            .chain(),
    );
}

/// Whether anything would be lost with this world.
pub fn is_played(world: &World) -> bool {
    let history = world.resource::<History>();
    history.actions_done() > 0
        || (history.span().end() - history.span().start()) as f64
            >= WORTH_KEEPING * crate::physics::TICK_RATE
}

/// The running world, at the end of its tick.
pub fn snap(world: &mut World) -> Save {
    headless::finish_tick(world);
    Save::of(world)
}

fn shelve(world: &mut World) {
    if !is_played(world) {
        return;
    }
    let left = Shelved {
        save: snap(world),
        scene: world.resource::<Scene>().clone(),
        time: world.resource::<Clock>().time(),
    };
    let shelf = &mut world.resource_mut::<Shelf>().into_inner().0;
    if shelf.len() == SHELVED {
        let least = (0..SHELVED).min_by(|&a, &b| shelf[a].time.total_cmp(&shelf[b].time));
        shelf.remove(least.unwrap_or_default());
    }
    shelf.insert(0, left);
}

pub fn go_back(world: &mut World, place: usize) {
    let Shelved { scene, save, .. } = world.resource_mut::<Shelf>().0.remove(place);
    switch(world, Ok(save.scene().clone()));
    // Restarting should go to where it first began.
    world.insert_resource(scene);
}

pub fn restart(world: &mut World) {
    shelve(world);
    world.resource::<Scene>().clone().spawn(world);
}

/// A scene that did not load leaves the running world alone.
pub fn switch(world: &mut World, scene: Result<Scene, SceneError>) {
    match scene {
        Ok(scene) => {
            shelve(world);
            scene.spawn(world);
            world.resource_mut::<Time<Virtual>>().unpause();
        }
        Err(error) => world.insert_resource(Notice::new(format!("Not opened: {error}"))),
    }
}

/// Opens a built-in scene or a scene file, or bursts a picture.
pub fn open(world: &mut World, path: PathBuf) {
    if scene::figures::is_picture(&path) {
        jobs::start(world, move || scene::figures::from_picture(&path), figures::launch);
    } else {
        jobs::start(world, move || Scene::load(&path, None), switch);
    }
}

fn dialog() -> rfd::AsyncFileDialog {
    rfd::AsyncFileDialog::new().add_filter("Emberpond scene", &["toml"])
}

pub fn ask_to_open(world: &mut World) {
    let answer = dialog().add_filter("Picture", &["png", "jpg", "jpeg"]).pick_file();
    jobs::start(
        world,
        || bevy::tasks::block_on(answer),
        |world, file| match file {
            Some(file) => open(world, file.into()),
            None => world.insert_resource(Notice::new(format!("Nothing was opened.{NO_DIALOG}"))),
        },
    );
}

/// Saves the world as it is now, however long the dialog stays open.
pub fn ask_to_save(world: &mut World) {
    let save = snap(world);
    let stem = Path::new(&save.scene().name).file_stem().unwrap_or_default().to_string_lossy();
    let answer = dialog()
        .set_file_name(format!("{}-saved.toml", stem.trim_end_matches("-saved")))
        .save_file();
    jobs::start(
        world,
        || bevy::tasks::block_on(answer),
        move |world, file| {
            let Some(path) = file.map(PathBuf::from) else {
                return world
                    .insert_resource(Notice::new(format!("Nothing was saved.{NO_DIALOG}")));
            };
            // Our own write is no edit to reload.
            world
                .resource_mut::<Watched>()
                .0
                .take_if(|(watched, _)| watched.canonicalize().ok() == path.canonicalize().ok());
            jobs::write(world, move || {
                Some(match files::write(&path, save.to_toml().as_bytes()) {
                    Ok(()) => format!("Saved {}", path.display()),
                    Err(error) => format!("{} was not saved: {error}", path.display()),
                })
            });
        },
    );
}

fn take_drops(mut commands: Commands, mut drops: MessageReader<FileDragAndDrop>) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop.clone() {
            commands.queue(|world: &mut World| open(world, path_buf));
        }
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}

fn watch(scene: Res<Scene>, mut watched: ResMut<Watched>) {
    watched.0 =
        scene.is_file().then(|| (PathBuf::from(&scene.name), modified(scene.name.as_ref())));
}

fn reload(mut commands: Commands, mut watched: ResMut<Watched>) {
    if let Some((path, seen)) = &mut watched.0
        && let Some(now) = modified(path)
        && seen.replace(now) != Some(now)
    {
        let path = path.clone();
        commands.queue(|world: &mut World| open(world, path));
    }
}
