//! Words typed in the toolbar, and pictures dropped on the window.

use bevy::{math::DVec2, prelude::*};
use bevy_egui::egui;

use super::{caption::Notice, fonts, jobs, tools::Launcher};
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
const HINT: &str =
    "Type words and press Enter to write them in the sky, or drop a picture on the window";

pub fn show_field(ui: &mut egui::Ui, world: &mut World, width: f32) {
    let typed = &mut world.resource_mut::<Launcher>().into_inner().words;
    let field = egui::TextEdit::singleline(typed).hint_text("words…").char_limit(TEXT_LENGTH);
    let response = ui.add_sized(
        [width, ui.spacing().interact_size.y],
        field.vertical_align(egui::Align::Center),
    );
    fonts::cover(ui.ctx(), typed);
    let entered = response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    if entered && !typed.trim().is_empty() {
        let text = typed.clone();
        jobs::start(world, move || figures::from_text(&text), launch);
    }
    response.on_hover_text(HINT);
}

pub fn launch(world: &mut World, figure: Result<Figure, String>) {
    let place = DVec2::Y * HEIGHT * world.resource::<Arena>().size.y;
    let shell = world.resource::<Launcher>().shell.clone();
    match figure {
        Err(reason) => world.insert_resource(Notice::new(format!("Not launched: {reason}"))),
        Ok(figure) => world.resource_mut::<Actions>().push(Action::Launch(Launch {
            shell,
            figure: Some(figure),
            ..Launch::at(place)
        })),
    }
}
