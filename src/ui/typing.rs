//! Follows the field that is being typed in. egui applies a number at every keystroke, and says
//! nothing of one that it cannot read.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};

use super::caption::Notice;

#[derive(Resource, Default)]
pub struct Typing {
    field: Option<egui::Id>,
    /// Its text, if it is for a number.
    number: Option<String>,
    /// Set for the one frame after a field is left.
    pub ending: Option<Ending>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Entered,
    Abandoned,
}

impl Typing {
    pub fn is_under_way(&self) -> bool {
        self.field.is_some()
    }
}

pub fn follow(
    mut commands: Commands,
    mut contexts: EguiContexts,
    mut typing: ResMut<Typing>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let field = context.memory(egui::Memory::focused).filter(|_| context.text_edit_focused());
    // A number's widget keeps its text under its own id.
    let number = field.and_then(|field| context.data(|data| data.get_temp::<String>(field)));
    if number.is_some() {
        context.input_mut(|input| input.events.iter_mut().for_each(comma_to_point));
    }

    let ending = (typing.is_under_way() && typing.field != field).then(|| {
        if context.input(|input| input.key_pressed(egui::Key::Escape)) {
            Ending::Abandoned
        } else if let Some(text) = typing.number.as_ref().filter(|text| !is_number(text)) {
            commands.insert_resource(Notice::new(format!("{text:?} is not a number")));
            Ending::Abandoned
        } else {
            Ending::Entered
        }
    });
    *typing = Typing { field, number, ending };
    Ok(())
}

fn comma_to_point(event: &mut egui::Event) {
    if let egui::Event::Text(text) = event {
        *text = text.replace(',', ".");
    }
}

fn is_number(text: &str) -> bool {
    text.replace('−', "-").replace(' ', "").parse().is_ok_and(f64::is_finite)
}
