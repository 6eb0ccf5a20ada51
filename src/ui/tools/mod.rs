//! What a click on the pond does.

mod launcher;
mod preview;
mod shot;

use bevy::{math::DVec2, prelude::*};
use bevy_egui::egui::Pos2;
pub use launcher::Launcher;
pub use preview::show;

use super::{inspector, preferences::FirstTime, to_world};
use crate::{
    physics::search::Circle,
    sim::{
        actions::{Action, Actions},
        bodies::{Metaball, Position},
        cells::Inside,
        ecosystem::Diet,
        edits::Edit,
        hands::Newcomer,
        ids::{Directory, Id},
        room,
        settings::{Arena, Life, Rules},
        walls::Wall,
    },
    view::Framing,
};

/// The radius of an added body in the default arena.
const RADIUS: f64 = 0.5;

#[derive(Resource, Clone, Copy, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Firework,
    Grab,
    Shoot,
    Ball,
    Cell,
    Feed,
    Wall,
    Erase,
    Inspect,
}

impl Tool {
    /// In the order of their number keys.
    pub const ALL: [Self; 9] = [
        Self::Firework,
        Self::Grab,
        Self::Shoot,
        Self::Ball,
        Self::Cell,
        Self::Feed,
        Self::Wall,
        Self::Erase,
        Self::Inspect,
    ];

    /// Its name, and how it is used.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Firework => {
                ("firework", "Click for a shell, hold for a bigger one, drag for a volley")
            }
            Self::Grab => ("grab", "Drag a cell or ball, and let go to fling it"),
            Self::Shoot => ("shoot", "Pull back from a body, or from open water for a new ball"),
            Self::Ball => ("add a ball", "Click on open water"),
            Self::Cell => ("add a cell", "Click on open water"),
            Self::Feed => ("feed", "Click to throw embers to an ecosystem"),
            Self::Wall => ("draw a wall", "Drag from one end to the other"),
            Self::Erase => ("erase", "Click a wall, ball or cell"),
            Self::Inspect => ("inspect", "Click anything, as a right click does"),
        }
    }
}

/// The diet of the cells that are added to an ecosystem.
#[derive(Resource, Default)]
pub struct AddedDiet(pub Diet);

/// A press that has not been let go.
#[derive(Resource, Clone, Copy)]
struct Press {
    tool: Tool,
    start: DVec2,
    /// The free body that it landed on.
    body: Option<Id>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Tool>()
        .init_resource::<AddedDiet>()
        .init_resource::<Launcher>()
        .init_resource::<shot::Forecaster>();
}

fn act(world: &mut World, action: Action) {
    world.resource_mut::<Actions>().push(action);
}

fn entity(world: &World, id: Id) -> Option<EntityRef<'_>> {
    Some(world.entity(world.resource::<Directory>().find(id)?))
}

fn free_body_at(world: &mut World, point: DVec2) -> Option<Id> {
    inspector::pick(world, point, |thing| {
        thing.contains::<Metaball>() && !thing.contains::<Inside>()
    })
}

fn erasable_at(world: &mut World, point: DVec2) -> Option<Id> {
    inspector::pick(world, point, |thing| thing.contains::<Metaball>() || thing.contains::<Wall>())
}

/// Where a tool would add a body.
fn spot(world: &World, tool: Tool, centre: DVec2) -> Circle {
    let radius = match (tool, world.resource::<Life>().rules) {
        (Tool::Cell, Rules::Ecosystem) => 0.9 * RADIUS * world.resource::<AddedDiet>().0.build(),
        _ => RADIUS * world.resource::<Arena>().scale(),
    };
    Circle { centre, radius }
}

pub fn press(world: &mut World, at: Pos2, now: f64) {
    let (tool, start) = (*world.resource::<Tool>(), to_world(world.resource::<Framing>(), at));
    world.resource_mut::<FirstTime>().0 = false;
    match tool {
        Tool::Firework => launcher::press(world, at, now),
        Tool::Ball => {
            act(world, Action::Add(Newcomer::Ball(DVec2::ZERO), spot(world, tool, start)))
        }
        Tool::Cell => act(
            world,
            Action::Add(Newcomer::Cell(world.resource::<AddedDiet>().0), spot(world, tool, start)),
        ),
        Tool::Feed => act(world, Action::Feed(start)),
        Tool::Erase => {
            erasable_at(world, start).into_iter().for_each(|id| act(world, Action::Erase(id)))
        }
        Tool::Inspect => inspector::select_at(world, start),
        Tool::Grab | Tool::Shoot | Tool::Wall => {
            let body = free_body_at(world, start);
            world.insert_resource(Press { tool, start, body });
        }
    }
}

pub fn drag(world: &mut World, to: Pos2) {
    launcher::drag(world, to);
}

pub fn release(world: &mut World, at: Pos2, now: f64) {
    launcher::release(world, now);
    let Some(press) = world.remove_resource::<Press>() else { return };
    let end = to_world(world.resource::<Framing>(), at);
    let action = match press.tool {
        Tool::Grab => {
            press.body.filter(|&id| entity(world, id).is_some()).map(|id| Action::Hold(id, None))
        }
        Tool::Shoot => shot::action(world, press, end),
        _ => (end != press.start).then_some(Action::Build(Wall { from: press.start, to: end })),
    };
    world.resource_mut::<Actions>().extend(action);
}

/// A paused body has no time to swim to the hand, so it is put there if there is room.
fn pull(world: &mut World, id: Id, hand: DVec2) -> Option<Action> {
    let body = entity(world, id)?;
    if !world.resource::<Time<Virtual>>().is_paused() {
        return Some(Action::Hold(id, Some(hand)));
    }
    let (circle, own) = (body.get::<Metaball>()?.circle(&Position(hand)), body.id());
    let moved =
        body.get::<Position>()?.0 != hand && room::for_body(world, circle, Some(own)).is_ok();
    Edit::new(id, &Position(hand), &world.resource::<AppTypeRegistry>().read())
        .filter(|_| moved)
        .map(Action::Edit)
}
