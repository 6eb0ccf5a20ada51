//! What has lately happened, in words: the news, and each entity's own story.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_egui::egui;

use super::{fonts, inspector, playback, timeline::clock_face};
use crate::{
    scene::Scene,
    sim::{
        TickSystems,
        clock::{Clock, Epoch},
        ecosystem::{Cause, Diet, Genes},
        happenings::{Happening, Kind},
        ids::{Directory, Id},
    },
};

const KEPT: usize = 3000;

#[derive(Resource, Default)]
pub struct Chronicle {
    /// The newest first.
    entries: VecDeque<Entry>,
    highest_generation: u32,
}

#[derive(Clone)]
pub struct Entry {
    time: f64,
    /// The one that it is about, and the other that had a part in it.
    pub ids: [Id; 2],
    words: String,
    pub notable: bool,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Chronicle>()
        .add_systems(First, forget.run_if(resource_changed::<Epoch>))
        .add_systems(
            FixedUpdate,
            note.run_if(playback::is_live).after(TickSystems::Finish).ambiguous_with_all(),
        );
}

fn forget(mut chronicle: ResMut<Chronicle>, clock: Res<Clock>, scene: Res<Scene>) {
    if scene.is_changed() {
        *chronicle = default();
    }
    chronicle.entries.retain(|entry| entry.time <= clock.time());
}

fn note(
    mut chronicle: ResMut<Chronicle>,
    mut happenings: MessageReader<Happening>,
    things: Query<(&Name, Option<&Genes>)>,
    directory: Res<Directory>,
) {
    let find = |id: Id| things.get(directory.find(id)?).ok();
    let name = |id: Id| find(id).map_or("something", |thing| thing.0.as_str());
    let hunts =
        |id: Id| find(id).and_then(|thing| thing.1).is_some_and(|genes| genes.diet == Diet::Hunter);
    for happening in happenings.read() {
        let (ids, notable, verb) = match happening.kind {
            Kind::Chase([hunter, prey]) => {
                ([hunter, prey], false, format!("goes after {}", name(prey)))
            }
            Kind::Swallow { pair, .. } => {
                (pair, hunts(pair[1]), format!("swallows {}", name(pair[1])))
            }
            Kind::Escape { pair: [hunter, prey], .. } => {
                ([prey, hunter], true, format!("fights free of {}", name(hunter)))
            }
            Kind::Birth { pair: [mother, id], generation, new_diet } => {
                let record = generation > chronicle.highest_generation;
                chronicle.highest_generation = chronicle.highest_generation.max(generation);
                let remark = match new_diet {
                    Some(diet) => format!(", but as a {}", diet.name()),
                    None if record => format!(", the first of generation {generation}"),
                    None => String::new(),
                };
                (
                    [id, mother],
                    hunts(id) || !remark.is_empty(),
                    format!("is born to {}{remark}", name(mother)),
                )
            }
            Kind::Death { cell, cause } => {
                let verb = match cause {
                    Cause::Starved => "starves",
                    Cause::Digested => "is digested",
                    Cause::Aged => "dies of old age",
                    Cause::Burst => "dies old and well fed, and bursts",
                };
                ([cell; 2], hunts(cell) || cause == Cause::Burst, verb.into())
            }
            Kind::Launch { firework, .. } => ([firework; 2], false, "goes up".into()),
            Kind::Burst(ref burst) => {
                ([burst.firework; 2], false, format!("bursts into {} sparks", burst.sparks))
            }
            Kind::Impact(_) | Kind::Rest(_) | Kind::Split { .. } => continue,
        };
        chronicle.entries.push_front(Entry {
            time: happening.time,
            ids,
            words: format!("{} {verb}", name(ids[0])),
            notable,
        });
    }
    chronicle.entries.truncate(KEPT);
}

/// Lists the latest entries that are `wanted`. Clicking one selects whom it is about.
pub fn show(ui: &mut egui::Ui, world: &mut World, most: usize, wanted: impl Fn(&Entry) -> bool) {
    let entries = Vec::from_iter(
        world
            .resource::<Chronicle>()
            .entries
            .iter()
            .filter(|entry| wanted(entry))
            .take(most)
            .cloned(),
    );
    for Entry { time, ids: [id, _], words, .. } in entries {
        fonts::cover(ui.ctx(), &words);
        ui.push_id((id, time.to_bits(), &words), |ui| {
            ui.spacing_mut().interact_size.y = 0.0;
            ui.horizontal_wrapped(|ui| {
                ui.weak(clock_face(time));
                if world.resource::<Directory>().find(id).is_none() {
                    ui.weak(&words);
                } else if ui.link(&words).clicked() {
                    inspector::select(world, Some(id));
                }
            });
        });
    }
}
