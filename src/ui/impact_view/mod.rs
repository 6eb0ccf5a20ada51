//! Stops at an impact and shows how each method would resolve it.

mod drawing;

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, RichText};
pub use drawing::draw_over_pond;

use super::{caption::Notice, playback, theme};
use crate::{
    physics::{
        engine::Impact,
        law::{Group, Method},
    },
    sim::{
        TickSystems,
        actions::{Action, Actions},
        bodies::Metaball,
        clock::{Clock, Epoch, Phase},
        happenings::{Happening, Kind},
        ids::{Id, names_in},
        impacts::Reporting,
        settings::Arena,
    },
    view::Frozen,
};

/// The most impacts of one tick that can be stepped through.
const QUEUE: usize = 1000;
/// The most names listed for a group.
const NAMES: usize = 8;
/// Rounds that a method gets for its ghost. A jam would otherwise freeze the window.
const GHOST_ROUNDS: usize = 4000;

/// The colour of each of [`Method::ALL`].
const COLOURS: [Color32; 5] = [
    Color32::from_rgb(255, 255, 255),
    Color32::from_rgb(255, 168, 64),
    Color32::from_rgb(255, 112, 176),
    Color32::from_rgb(112, 232, 160),
    Color32::from_rgb(150, 170, 255),
];

#[derive(Resource, Default)]
struct ImpactView {
    /// The world runs until it finds an impact.
    hunting: bool,
    /// The impacts of the last tick that have not been shown yet, with their times.
    queue: VecDeque<(f64, Impact)>,
    study: Option<Study>,
}

/// One impact, resolved by every method.
struct Study {
    time: f64,
    /// The tick that it was found in. It is of no use after that.
    tick: u64,
    impact: Impact,
    /// For each of [`Method::ALL`], its result if it has one.
    outcomes: [Option<Group>; 5],
    /// The place in that list of the method being pointed at.
    highlighted: Option<usize>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<ImpactView>()
        .add_systems(First, forget.run_if(resource_changed::<Epoch>))
        .add_systems(
            FixedUpdate,
            catch_impacts.run_if(playback::is_live).after(TickSystems::Finish),
        )
        .add_systems(PostUpdate, freeze_view.before(bevy_egui::EguiPostUpdateSet::EndPass));
}

/// Shows the next impact of this tick, or else runs on until there is one.
pub fn next_impact(world: &mut World) {
    if world.query::<&Metaball>().iter(world).next().is_none() {
        return world
            .insert_resource(Notice::new("There are no balls or cells to collide.".into()));
    }
    let mut view = world.resource_mut::<ImpactView>();
    view.study = None;
    if view.queue.is_empty() {
        view.hunting = true;
        world.resource_mut::<Reporting>().0 = true;
        world.resource_mut::<Time<Virtual>>().unpause();
    }
}

pub fn is_open(world: &World) -> bool {
    world.resource::<ImpactView>().study.is_some()
}

/// Plays `tick` again under another method, which then stays.
fn replay(world: &mut World, tick: u64, method: Method) {
    world.insert_resource(ImpactView::default());
    playback::seek(world, tick - 1);
    let arena = Arena { impacts: method, ..*world.resource() };
    world.resource_mut::<Actions>().push(Action::SetArena(arena));
    next_impact(world);
}

fn forget(mut view: ResMut<ImpactView>) {
    *view = ImpactView { hunting: view.hunting, ..default() };
}

fn catch_impacts(
    mut view: ResMut<ImpactView>,
    mut happenings: MessageReader<Happening>,
    mut time: ResMut<Time<Virtual>>,
) {
    for happening in happenings.read() {
        if let Kind::Impact(impact) = &happening.kind
            && (view.hunting || impact.outcome.disputed)
            && view.queue.len() < QUEUE
        {
            view.queue.push_back((happening.time, (**impact).clone()));
            time.pause();
        }
    }
}

/// Once the tick is over, holds the view at the instant of the impact being studied.
fn freeze_view(
    mut commands: Commands,
    mut view: ResMut<ImpactView>,
    mut reporting: ResMut<Reporting>,
    (time, clock, arena): (Res<Time<Virtual>>, Res<Clock>, Res<Arena>),
) {
    let stale = view.study.as_ref().is_some_and(|study| study.tick != clock.ticks);
    if stale || !time.is_paused() {
        view.study = None;
        view.queue.clear();
    } else if clock.phase == Phase::Between {
        (view.hunting, reporting.0) = (false, false);
        if view.study.is_none() {
            view.study = view
                .queue
                .pop_front()
                .map(|(time, impact)| Study::new(time, clock.ticks, impact, arena.restitution));
        }
    }
    match &view.study {
        None => commands.remove_resource::<Frozen>(),
        Some(study) => commands.insert_resource(Frozen {
            lag: clock.time() - study.time,
            places: study.impact.bodies.iter().map(|body| (Id(body.id), body.position)).collect(),
        }),
    }
}

impl Study {
    fn new(time: f64, tick: u64, impact: Impact, restitution: f64) -> Self {
        let outcomes = Method::ALL.map(|method| {
            let mut group = impact.before.clone();
            (!group.resolve(method, restitution, GHOST_ROUNDS).disputed).then_some(group)
        });
        Self { time, tick, impact, outcomes, highlighted: None }
    }
}

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    let Some(mut study) = world.resource_mut::<ImpactView>().study.take() else { return };
    let (mut resumed, mut next, mut chosen, tick) = (false, false, None, study.tick);
    let title = if study.impact.outcome.disputed { "Strict has stopped" } else { "Impact" };
    let closed = theme::side_panel(ui, egui::Panel::right("impact"), title, |ui| {
        describe(ui, world, &study);
        ui.separator();
        chosen = list_methods(ui, world.resource::<Arena>().impacts, &mut study);
        ui.separator();
        ui.horizontal(|ui| {
            next = ui.button("⏩ Next impact").clicked();
            resumed = ui.button("▶ Play on").clicked();
        });
    });
    world.resource_mut::<ImpactView>().study = Some(study);
    if closed || resumed {
        world.resource_mut::<Time<Virtual>>().unpause();
    } else if next {
        next_impact(world);
    } else if let Some(method) = chosen {
        replay(world, tick, method);
    }
}

fn describe(ui: &mut egui::Ui, world: &World, study: &Study) {
    let names = names_in(world, &study.impact);
    let more = if names.len() > NAMES {
        format!(" and {} more", names.len() - NAMES)
    } else {
        String::new()
    };
    let contacts = study.impact.after.contacts.len();
    ui.label(format!("At {:.9} s", study.time));
    ui.label(format!("{}{more}", names[..names.len().min(NAMES)].join(", ")));
    ui.weak(format!("Contacts: {contacts}. Each gold bar is one's impulse, and each arrow a velocity just before."));
    if study.impact.outcome.disputed {
        ui.colored_label(
            theme::WARNING,
            "These meet at the same instant, and the result depends on which hit is taken first. \
             Playing on solves them together, as compose does.",
        );
    }
    if study.impact.outcome.jam_loss > 0.0 {
        let loss = study.impact.outcome.jam_loss;
        ui.colored_label(
            theme::WARNING,
            format!("The group is jammed, and loses {loss:.4} of energy along the jam."),
        );
    }
}

/// Returns the one that was clicked.
fn list_methods(ui: &mut egui::Ui, current: Method, study: &mut Study) -> Option<Method> {
    let mut chosen = None;
    study.highlighted = None;
    ui.weak("Where each method would send them, and the energy it leaves. Click one to use it from this impact on.");
    egui::Grid::new("methods").num_columns(2).show(ui, |ui| {
        for (place, method) in Method::ALL.into_iter().enumerate() {
            let row = ui.selectable_label(
                method == current,
                RichText::new(method.name()).color(COLOURS[place]),
            );
            if row.hovered() {
                study.highlighted = Some(place);
            }
            if row.clicked() {
                chosen = Some(method);
            }
            ui.label(study.outcomes[place].as_ref().map_or("orders disagree".into(), |outcome| {
                format!("{:.2}%", 100.0 * outcome.energy() / study.impact.before.energy())
            }));
            ui.end_row();
        }
    });
    chosen
}
