//! Every change that a player or a scene makes to a running world.

use std::collections::VecDeque;

use bevy::prelude::*;
use serde::Serialize;

use super::{
    clock::Clock,
    ecosystem,
    edits::{self, Edit},
    fireworks::{Launch, Shell, Shells},
    impacts::Physics,
    settings::{Arena, Life, Pyrotechnics},
};

/// A change, as plain data. It takes effect at the next boundary between ticks.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Action {
    /// Sends up a rocket.
    Launch(Launch),
    /// Adds or replaces the shell of this name.
    SetShell(String, Shell),
    /// Adds cells like those that an ecosystem started with.
    Restock,
    /// Replaces one component of one entity.
    Edit(Edit),
    /// Changes gravity, restitution or the impact method. The size stays as it is.
    SetArena(Arena),
    /// Changes how cells swim and eat. The rules stay as they are.
    SetLife(Life),
    /// Changes how fireworks behave.
    SetPyrotechnics(Pyrotechnics),
}

/// The actions that wait for the next boundary.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Actions(Vec<Action>);

/// A scene's timed launches, each with its tick, the earliest first.
#[derive(Resource, Default, Serialize)]
pub struct Programme(pub VecDeque<(u64, Launch)>);

/// Why an action was not carried out.
#[derive(Message, Clone, Debug)]
pub struct Refusal(pub String);

pub(super) fn cue_programme(
    clock: Res<Clock>,
    mut programme: ResMut<Programme>,
    mut actions: ResMut<Actions>,
) {
    while let Some((_, launch)) = programme.0.pop_front_if(|(tick, _)| *tick <= clock.ticks) {
        actions.push(Action::Launch(launch));
    }
}

/// Carries out the waiting actions. Besides starting each tick, it may be run on its own at a
/// boundary, so that a paused world can be edited.
pub fn apply_actions(world: &mut World) {
    for action in std::mem::take(&mut world.resource_mut::<Actions>().0) {
        if let Err(reason) = apply(action, world) {
            world.write_message(Refusal(reason));
        }
    }
}

fn apply(action: Action, world: &mut World) -> Result<(), String> {
    match action {
        Action::Launch(launch) => launch.apply(world)?,
        Action::SetShell(name, shell) => {
            let shells =
                world.resource::<Shells>().clone().with([(name, edits::within_limits(&shell)?)]);
            world.insert_resource(shells.map_err(|(_, cause)| cause)?);
        }
        Action::Restock => ecosystem::restock(world),
        Action::Edit(edit) => {
            edit.apply(world)?;
            world.resource_mut::<Physics>().wake();
        }
        Action::SetArena(arena) => {
            let size = world.resource::<Arena>().size;
            world.insert_resource(edits::within_limits(&Arena { size, ..arena })?);
        }
        Action::SetLife(life) => {
            let rules = world.resource::<Life>().rules;
            world.insert_resource(edits::within_limits(&Life { rules, ..life })?);
        }
        Action::SetPyrotechnics(settings) => {
            world.insert_resource(edits::within_limits(&settings)?)
        }
    }
    Ok(())
}
