//! Every change that a player makes to a running world.

use std::collections::VecDeque;

use bevy::{math::DVec2, prelude::*};
use serde::Serialize;

use super::{
    clock::Clock,
    ecosystem,
    edits::{self, Edit},
    fireworks::{self, Launch, Shell, Shells},
    hands::{self, Newcomer},
    history::History,
    ids::Id,
    impacts::Physics,
    settings::{Arena, Life, Pyrotechnics},
    walls::Wall,
};

use crate::physics::search::Circle;

/// A change, as plain data. It takes effect at the next boundary between ticks.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Sends up a rocket.
    Launch(Launch),
    /// Adds or replaces the shell of this name.
    SetShell(String, Shell),
    /// Pulls a body toward a point for a moment, or lets go of it.
    Hold(Id, Option<DVec2>),
    /// Adds a ball or a cell.
    Add(Newcomer, Circle),
    /// Throws a pinch of embers.
    Feed(DVec2),
    /// Adds a wall, up to the first body in its way.
    Build(Wall),
    /// Takes away a wall or a body.
    Erase(Id),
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
#[derive(Resource, Clone, Debug, Default, Serialize)]
pub struct Programme(pub VecDeque<(u64, Launch)>);

/// Why an action was not carried out.
#[derive(Message, Clone, Debug)]
pub struct Refusal(pub String);

pub(super) fn launch_programme(
    mut commands: Commands,
    clock: Res<Clock>,
    mut programme: ResMut<Programme>,
) {
    while let Some((_, launch)) = programme.0.pop_front_if(|(tick, _)| *tick <= clock.ticks) {
        commands.queue(|world: &mut World| launch.apply(world));
    }
}

/// Carries out the actions that the history has for this tick, and then the waiting ones. Besides
/// starting each tick, it may be run on its own at a boundary, so that a paused world can be edited.
pub fn apply_actions(world: &mut World) {
    let tick = world.resource::<Clock>().ticks;
    while let Some(action) =
        world.get_resource_mut::<History>().and_then(|mut history| history.due(tick))
    {
        // It went through before, from the same state.
        _ = action.apply(world);
    }
    for action in std::mem::take(&mut world.resource_mut::<Actions>().0) {
        match (action.clone().apply(world), world.get_resource_mut::<History>()) {
            (Err(reason), _) => _ = world.write_message(Refusal(reason)),
            (Ok(()), Some(mut history)) => history.record(tick, action),
            (Ok(()), None) => {}
        }
    }
}

impl Action {
    fn apply(self, world: &mut World) -> Result<(), String> {
        let touches_bodies = matches!(self, Self::Edit(_) | Self::Erase(_));
        match self {
            Self::Launch(launch) => {
                launch.apply(world)?;
                fireworks::thin_sky(world);
            }
            Self::SetShell(name, shell) => {
                let shells = world
                    .resource::<Shells>()
                    .clone()
                    .with([(name, edits::within_limits(&shell)?)]);
                world.insert_resource(shells.map_err(|(_, cause)| cause)?);
            }
            Self::Hold(id, hand) => hands::hold(world, id, hand)?,
            Self::Add(newcomer, spot) => hands::add(world, newcomer, spot)?,
            Self::Feed(position) => hands::feed(world, position)?,
            Self::Build(wall) => hands::build(world, wall)?,
            Self::Erase(id) => hands::erase(world, id)?,
            Self::Restock => ecosystem::restock(world),
            Self::Edit(edit) => edit.apply(world)?,
            Self::SetArena(arena) => {
                let size = world.resource::<Arena>().size;
                world.insert_resource(edits::within_limits(&Arena { size, ..arena })?);
            }
            Self::SetLife(life) => {
                let rules = world.resource::<Life>().rules;
                world.insert_resource(edits::within_limits(&Life { rules, ..life })?);
            }
            Self::SetPyrotechnics(settings) => {
                world.insert_resource(edits::within_limits(&settings)?)
            }
        }
        if touches_bodies {
            world.resource_mut::<Physics>().wake();
        }
        Ok(())
    }

    /// Whether `next`, if it comes right after, belongs to the same drag.
    pub(super) fn runs_into(&self, next: &Self) -> bool {
        match (self, next) {
            (Self::Edit(first), Self::Edit(second)) => first.is_like(second),
            (Self::Hold(_, hand), Self::Hold(..)) => hand.is_some(),
            (Self::Launch(_) | Self::Add(..) | Self::Build(_) | Self::Erase(_), _) => false,
            _ => std::mem::discriminant(self) == std::mem::discriminant(next),
        }
    }
}
