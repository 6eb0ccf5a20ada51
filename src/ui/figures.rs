//! Words typed in the toolbar, and pictures dropped on the window.

use bevy::{
    math::DVec2,
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use bevy_egui::egui;

use super::{caption::Notice, fonts, launcher::Launcher};
use crate::{
    scene::figures::{self, TEXT_LENGTH},
    sim::{
        actions::{Action, Actions},
        fireworks::{Figure, Launch},
        settings::Arena,
    },
};

/// Where they burst, as a share of the arena's height above its middle.
const HEIGHT: f64 = 0.12;

#[derive(Resource, Default)]
pub struct Figures {
    typed: String,
    /// Reading fonts or a large picture takes long enough to be seen, so it is done aside.
    pending: Vec<Task<Result<Figure, String>>>,
}

impl Figures {
    pub fn is_busy(&self) -> bool {
        !self.pending.is_empty()
    }

    fn start(&mut self, make: impl FnOnce() -> Result<Figure, String> + Send + 'static) {
        self.pending.push(AsyncComputeTaskPool::get().spawn(async { make() }));
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Figures>().add_systems(Update, (take_drops, launch_finished).chain());
}

pub fn show_field(ui: &mut egui::Ui, world: &mut World, width: f32) {
    let mut figures = world.resource_mut::<Figures>();
    let field =
        egui::TextEdit::singleline(&mut figures.typed).hint_text("words…").char_limit(TEXT_LENGTH);
    let response = ui.add_sized(
        [width, ui.spacing().interact_size.y],
        field.vertical_align(egui::Align::Center),
    );
    fonts::cover(ui.ctx(), &figures.typed);
    let entered = response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    if entered && !figures.typed.trim().is_empty() {
        let text = figures.typed.clone();
        figures.start(move || figures::from_text(&text));
    }
    response.on_hover_text(
        "Type words and press Enter to write them in the sky, or drop a picture on the window",
    );
}

fn take_drops(
    mut commands: Commands,
    mut drops: MessageReader<FileDragAndDrop>,
    mut figures: ResMut<Figures>,
) {
    for drop in drops.read() {
        let FileDragAndDrop::DroppedFile { path_buf, .. } = drop else { continue };
        let path = path_buf.clone();
        if figures::is_picture(&path) {
            figures.start(move || figures::from_picture(&path));
        } else {
            commands
                .insert_resource(Notice::new(format!("{} is not a PNG or a JPEG", path.display())));
        }
    }
}

fn launch_finished(
    mut commands: Commands,
    (mut figures, mut actions): (ResMut<Figures>, ResMut<Actions>),
    (launcher, arena): (Res<Launcher>, Res<Arena>),
) {
    figures.pending.retain_mut(|task| {
        match check_ready(task) {
            None => return true,
            Some(Err(reason)) => {
                commands.insert_resource(Notice::new(format!("Not launched: {reason}")))
            }
            Some(Ok(figure)) => actions.push(Action::Launch(Launch {
                shell: launcher.shell.clone(),
                figure: Some(figure),
                ..Launch::at(DVec2::Y * HEIGHT * arena.size.y)
            })),
        }
        false
    });
}
