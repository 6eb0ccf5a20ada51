//! Shows the selected entity's components, and turns changes to them into actions.

mod components;
mod selection;

use bevy::prelude::*;
use bevy_egui::egui;
use selection::Selection;
pub use selection::{mark_selection, select, select_at};

use super::{Panels, theme};
use crate::sim::{
    cells::{Cell, Inside, Prey},
    fireworks::{Firework, Particle, SparkOf, Sparks},
    ids::{Directory, Id},
};

/// The most links shown for one relation.
const LINKS: usize = 12;

const HINT: &str =
    "Right-click a cell, ball, spark or firework. Pause with Space to catch a fast one.";

pub fn plugin(app: &mut App) {
    app.add_plugins(bevy_inspector_egui::DefaultInspectorConfigPlugin)
        .init_resource::<Selection>()
        .add_systems(Update, selection::forget.run_if(resource_changed::<crate::scene::Scene>));
}

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    if !world.resource::<Panels>().inspector {
        return;
    }
    let selected = world.resource::<Selection>().0;
    let entity = selected.and_then(|id| world.resource::<Directory>().find(id));
    let title = entity.map_or("Inspector", |entity| kind(world.entity(entity)));
    let closed = theme::side_panel(ui, egui::Panel::right("inspector"), title, |ui| {
        match (selected, entity) {
            (Some(id), Some(entity)) => {
                components::show(ui, world, id, entity);
                links(ui, world, entity);
            }
            (Some(_), None) => _ = ui.label("It is gone."),
            (None, _) => _ = ui.add(egui::Label::new(HINT).wrap()),
        }
    });
    world.resource_mut::<Panels>().inspector = !closed;
}

fn kind(entity: EntityRef) -> &'static str {
    match () {
        () if entity.contains::<Cell>() => "Cell",
        () if entity.contains::<SparkOf>() => "Spark",
        () if entity.contains::<Particle>() => "Ember",
        () if entity.contains::<Firework>() => "Firework",
        () => "Ball",
    }
}

fn links(ui: &mut egui::Ui, world: &mut World, entity: Entity) {
    let entity = world.entity(entity);
    let relations: [(&str, Vec<Entity>); 4] = [
        ("inside", entity.get::<Inside>().map(|link| link.0).into_iter().collect()),
        ("prey", entity.get::<Prey>().into_iter().flat_map(Prey::iter).collect()),
        ("from", entity.get::<SparkOf>().map(|link| link.0).into_iter().collect()),
        ("sparks", entity.get::<Sparks>().into_iter().flat_map(Sparks::iter).collect()),
    ];
    for (relation, others) in relations.into_iter().filter(|(_, others)| !others.is_empty()) {
        ui.separator();
        ui.horizontal_wrapped(|ui| {
            ui.weak(relation);
            for &other in others.iter().take(LINKS) {
                if ui.link(world.get::<Name>(other).map_or("", Name::as_str)).clicked() {
                    world.resource_mut::<Selection>().0 = world.get::<Id>(other).copied();
                }
            }
            if others.len() > LINKS {
                ui.weak(format!("and {} more", others.len() - LINKS));
            }
        });
    }
}
