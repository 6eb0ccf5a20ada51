//! The searchable list of entities. Only the rows in sight are laid out.

use std::time::Duration;

use bevy::{platform::time::Instant, prelude::*};
use bevy_egui::egui;

use super::Kind;
use crate::{
    sim::ids::{Directory, Id},
    ui::fonts,
};

/// How long the rows are kept before the world is searched again.
const FRESH_FOR: Duration = Duration::from_millis(500);

/// Every entity that fits a search, by kind and then by age.
#[derive(Resource, Default)]
pub struct EntityList {
    search: String,
    kind: Option<Kind>,
    rows: Vec<(Kind, Id)>,
    searched: Option<Instant>,
}

impl EntityList {
    /// Shows it, and returns the entity that was clicked.
    pub fn show(&mut self, ui: &mut egui::Ui, world: &World) -> Option<Id> {
        let mut changed = ui
            .add(
                egui::TextEdit::singleline(&mut self.search)
                    .hint_text("Find by name or kind")
                    .desired_width(f32::INFINITY),
            )
            .changed();
        fonts::cover(ui.ctx(), &self.search);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().button_padding.x = 4.0;
            for kind in [None].into_iter().chain(Kind::ALL.map(Some)) {
                changed |= ui
                    .selectable_value(&mut self.kind, kind, kind.map_or("all", Kind::name))
                    .changed();
            }
        });
        if changed || self.searched.is_none_or(|searched| searched.elapsed() > FRESH_FOR) {
            self.search(world);
        }
        ui.weak(format!("{} found. Or right-click one in the pond.", self.rows.len()));

        let mut clicked = None;
        let height = ui.spacing().interact_size.y;
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            height,
            self.rows.len(),
            |ui, range| {
                for &(kind, id) in &self.rows[range] {
                    let name = world
                        .resource::<Directory>()
                        .find(id)
                        .and_then(|entity| world.get::<Name>(entity));
                    let text = name.map_or("gone", Name::as_str);
                    fonts::cover(ui.ctx(), text);
                    let row = egui::Button::selectable(false, text)
                        .right_text(egui::RichText::new(kind.name()).weak());
                    let row = row.truncate().min_size(egui::vec2(ui.available_width(), height));
                    if ui.push_id(id, |ui| ui.add_enabled(name.is_some(), row)).inner.clicked() {
                        clicked = Some(id);
                    }
                }
            },
        );
        clicked
    }

    fn search(&mut self, world: &World) {
        let (words, mut query) =
            (self.search.trim().to_lowercase(), world.try_query::<(&Id, &Name, EntityRef)>());
        // All entities of one archetype are of one kind.
        let mut known = None;
        self.rows.clear();
        for (&id, name, entity) in query.iter_mut().flat_map(|query| query.iter(world)) {
            let archetype = entity.location().archetype_id;
            known = known.filter(|&(known, _)| known == archetype);
            let (_, kind) = *known.get_or_insert_with(|| (archetype, Kind::of(entity)));
            let named = || {
                words.is_empty()
                    || kind.name().contains(&words)
                    || name.to_lowercase().contains(&words)
            };
            if self.kind.is_none_or(|wanted| wanted == kind) && named() {
                self.rows.push((kind, id));
            }
        }
        self.rows.sort();
        self.searched = Some(Instant::now());
    }
}
