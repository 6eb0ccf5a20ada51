//! A short feed of notable events.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_egui::egui;

use crate::{
    scene::Scene,
    sim::{
        TickSystems,
        ecosystem::{Cause, Diet, Genes},
        happenings::{Happening, Kind},
        ids::{Directory, Id},
    },
    ui::inspector,
};

const KEPT: usize = 9;

#[derive(Resource, Default)]
struct News {
    /// The newest first: the time, the cell that it is about, and the words.
    items: VecDeque<(f64, Id, String)>,
    highest_generation: u32,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<News>()
        .add_systems(
            Update,
            (|mut news: ResMut<News>| *news = default()).run_if(resource_changed::<Scene>),
        )
        .add_systems(FixedUpdate, gather.after(TickSystems::Finish).ambiguous_with_all());
}

fn gather(
    mut news: ResMut<News>,
    mut happenings: MessageReader<Happening>,
    cells: Query<(&Name, &Genes)>,
    directory: Res<Directory>,
) {
    let cell = |id: Id| cells.get(directory.find(id)?).ok();
    for happening in happenings.read() {
        let mut item = || match happening.kind {
            Kind::Birth { pair: [mother, id], generation, new_diet } => {
                let ((mother, _), (name, genes)) = (cell(mother)?, cell(id)?);
                let record = generation > news.highest_generation;
                news.highest_generation = news.highest_generation.max(generation);
                Some((
                    id,
                    match new_diet {
                        Some(diet) => format!("{name} is born a {}, unlike {mother}", diet.name()),
                        None if record => format!("{name} is the first of generation {generation}"),
                        None if genes.diet == Diet::Hunter => {
                            format!("{name} the hunter is born to {mother}")
                        }
                        None => return None,
                    },
                ))
            }
            Kind::Escape { pair: [hunter, id], .. } => {
                Some((id, format!("{} fights free of {}", cell(id)?.0, cell(hunter)?.0)))
            }
            Kind::Death { cell: id, cause } => {
                let (name, genes) = cell(id)?;
                Some((
                    id,
                    match (cause, genes.diet) {
                        (Cause::Burst, _) => format!("{name} dies old, in a {}", genes.shell),
                        (_, Diet::Grazer) => return None,
                        (Cause::Starved, _) => format!("{name} the hunter starves"),
                        (Cause::Digested, _) => format!("{name} the hunter is eaten"),
                        (Cause::Aged, _) => format!("{name} the hunter dies of old age"),
                    },
                ))
            }
            _ => None,
        };
        if let Some((id, words)) = item() {
            news.items.push_front((happening.time, id, words));
            news.items.truncate(KEPT);
        }
    }
}

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    ui.spacing_mut().interact_size.y = 0.0;
    for (time, id, words) in world.resource::<News>().items.clone() {
        crate::ui::fonts::cover(ui.ctx(), &words);
        ui.push_id((id, time.to_bits()), |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.weak(format!("{}:{:02}", time as u64 / 60, time as u64 % 60));
                if world.resource::<Directory>().find(id).is_none() {
                    ui.weak(words);
                } else if ui.link(words).clicked() {
                    inspector::select(world, Some(id));
                }
            });
        });
    }
}
