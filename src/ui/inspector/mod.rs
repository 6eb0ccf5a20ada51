//! Shows the selected entity's components, and turns changes to them into actions.

mod components;
mod list;
mod picking;
mod ranges;
mod selection;

use bevy::prelude::*;
use bevy_egui::egui;
pub use list::EntityList;
pub use picking::{outline, pick};
use selection::Selection;
pub use selection::{mark_selection, select, select_at};

use super::{Panels, chronicle, fonts, theme};
use crate::sim::{
    cells::{Cell, Inside, Prey},
    ecosystem::Mother,
    fireworks::{Firework, Particle, SparkOf, Sparks},
    ids::{Directory, Id},
    walls::Wall,
};

/// The most links shown for one relation, and the most lines of an entity's story.
const LINKS: usize = 12;
const STORY: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Cell,
    Ball,
    Wall,
    Firework,
    Spark,
    Ember,
}

impl Kind {
    const ALL: [Self; 6] =
        [Self::Cell, Self::Ball, Self::Wall, Self::Firework, Self::Spark, Self::Ember];

    fn of(entity: EntityRef) -> Self {
        match () {
            () if entity.contains::<Cell>() => Self::Cell,
            () if entity.contains::<SparkOf>() => Self::Spark,
            () if entity.contains::<Particle>() => Self::Ember,
            () if entity.contains::<Firework>() => Self::Firework,
            () if entity.contains::<Wall>() => Self::Wall,
            () => Self::Ball,
        }
    }

    fn name(self) -> &'static str {
        ["cell", "ball", "wall", "firework", "spark", "ember"][self as usize]
    }
}

pub fn plugin(app: &mut App) {
    app.add_plugins(bevy_inspector_egui::DefaultInspectorConfigPlugin)
        .init_resource::<Selection>()
        .init_resource::<EntityList>()
        .add_systems(Startup, ranges::declare)
        .add_systems(Update, selection::forget);
}

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    components::settle_draft(world);
    if !world.resource::<Panels>().inspector {
        return;
    }
    let selected = world.resource::<Selection>().id;
    let entity = selected.and_then(|id| world.resource::<Directory>().find(id));
    let title = entity.map_or("Inspector".into(), |entity| {
        format!("Inspector: {}", Kind::of(world.entity(entity)).name())
    });
    let closed =
        theme::side_panel(ui, egui::Panel::right("inspector"), &title, |ui| match selected {
            Some(id) => details(ui, world, id, entity),
            None => {
                let clicked =
                    world.resource_scope(|world, mut list: Mut<EntityList>| list.show(ui, world));
                clicked.into_iter().for_each(|id| select(world, Some(id)));
            }
        });
    world.resource_mut::<Panels>().inspector = !closed;
}

fn details(ui: &mut egui::Ui, world: &mut World, id: Id, entity: Option<Entity>) {
    // Clear of the scroll bar.
    ui.set_max_width(ui.available_width() - 16.0);
    ui.horizontal(|ui| {
        if ui.button("⏴ List").clicked() {
            select(world, None);
        }
        ui.checkbox(&mut world.resource_mut::<Selection>().followed, "Follow")
            .on_hover_text("Zoom in, and keep it in view");
    });
    match entity {
        Some(entity) => components::show(ui, world, id, entity),
        None => _ = ui.colored_label(theme::WARNING, world.resource::<Selection>().epitaph),
    }
    links(ui, world, id, entity);
    ui.separator();
    chronicle::show(ui, world, STORY, |entry| entry.ids.contains(&id));
}

fn links(ui: &mut egui::Ui, world: &mut World, id: Id, entity: Option<Entity>) {
    let children = world
        .query::<(Entity, &Mother)>()
        .iter(world)
        .filter(|child| child.1.0 == id)
        .map(|child| child.0)
        .collect();
    let entity = entity.map(|entity| world.entity(entity));
    let own = |related: &dyn Fn(EntityRef) -> Option<Vec<Entity>>| {
        entity.and_then(related).unwrap_or_default()
    };
    let relations: [(&str, Vec<Entity>); 6] = [
        ("inside", own(&|entity| Some(vec![entity.get::<Inside>()?.0]))),
        ("prey", own(&|entity| Some(entity.get::<Prey>()?.iter().collect()))),
        (
            "mother",
            own(&|entity| {
                Some(vec![world.resource::<Directory>().find(entity.get::<Mother>()?.0)?])
            }),
        ),
        ("children", children),
        ("from", own(&|entity| Some(vec![entity.get::<SparkOf>()?.0]))),
        ("sparks", own(&|entity| Some(entity.get::<Sparks>()?.iter().collect()))),
    ];
    for (relation, others) in relations.into_iter().filter(|(_, others)| !others.is_empty()) {
        ui.separator();
        ui.horizontal_wrapped(|ui| {
            ui.weak(relation);
            for &other in others.iter().take(LINKS) {
                let name = world.get::<Name>(other).map_or("", Name::as_str);
                fonts::cover(ui.ctx(), name);
                if ui.link(name).clicked() {
                    select(world, world.get::<Id>(other).copied());
                }
            }
            if others.len() > LINKS {
                ui.weak(format!("and {} more", others.len() - LINKS));
            }
        });
    }
}
