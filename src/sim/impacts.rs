//! Hands the solid bodies to the engine, and takes them back a tick later.

use bevy::{ecs::query::QueryFilter, prelude::*};

use super::{
    bodies::{Metaball, Position, Slot, Velocity},
    cells::{Cell, Diners, Inside, Meals},
    clock::{Clock, Deadline, Phase},
    happenings::{Happening, Kind},
    ids::Id,
    settings::Arena,
};
use crate::physics::engine::{Body, Engine, Memory, Report};

/// Events between looks at the deadline: about a millisecond's worth.
const EFFORT: usize = 2000;

/// The engine, with its caches and its sustained contacts.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Physics(Engine);

/// Whether every impact and rest is announced. It is off unless somebody is watching, since a
/// report costs more than the impact does.
#[derive(Resource, Default)]
pub struct Reporting(pub bool);

pub(super) fn body(
    id: Id,
    position: &Position,
    velocity: &Velocity,
    ball: &Metaball,
    hungry: bool,
) -> Body {
    Body {
        id: id.0,
        position: position.0,
        velocity: velocity.0,
        radius: ball.radius,
        mass: ball.mass,
        hungry,
    }
}

type Solid = (
    &'static Id,
    &'static Position,
    &'static Velocity,
    &'static Metaball,
    Has<Cell>,
    &'static mut Slot,
);

/// The engine keeps its own copy of each body, so it need only hear of what others have changed.
/// Prey that has come free is among those, since it was being carried about.
type Changes = Or<(Changed<Position>, Changed<Velocity>, Changed<Metaball>)>;

fn put_bodies(engine: &mut Engine, arena: &Arena, mut bodies: Query<Solid, impl QueryFilter>) {
    engine.set_laws(arena.laws());
    let bodies = bodies.iter_mut();
    engine.make_room(bodies.size_hint().1.unwrap_or(0));
    bodies.for_each(|(&id, position, velocity, ball, hungry, mut slot)| {
        slot.0 = engine.put(slot.0, body(id, position, velocity, ball, hungry));
    });
}

pub(super) fn take_in_changes(
    mut physics: ResMut<Physics>,
    arena: Res<Arena>,
    changed: Query<Solid, (Without<Inside>, Changes)>,
) {
    put_bodies(&mut physics, &arena, changed);
}

pub(super) fn predict_contacts(mut physics: ResMut<Physics>, slots: Query<&Slot, Without<Inside>>) {
    // Every newcomer has been put by now, so the counts differ if any body is gone.
    if slots.count() != physics.count() {
        physics.keep_only(slots.iter().map(|slot| slot.0));
    }
    physics.begin();
}

/// A change that escaped change detection would make a save play on differently.
#[cfg(debug_assertions)]
pub(super) fn assert_in_step(physics: Res<Physics>, mut bodies: Query<Solid, Without<Inside>>) {
    for (&id, position, velocity, ball, hungry, slot) in &mut bodies {
        assert_eq!(physics.body(slot.0), body(id, position, velocity, ball, hungry));
    }
}

/// Gives a new engine the sustained contacts that an earlier one had.
pub(super) fn resume(
    InRef(memory): InRef<Memory>,
    mut physics: ResMut<Physics>,
    arena: Res<Arena>,
    bodies: Query<Solid, Without<Inside>>,
) {
    put_bodies(&mut physics, &arena, bodies);
    physics.remember(memory);
}

pub(super) fn resolve_impacts(
    mut physics: ResMut<Physics>,
    mut clock: ResMut<Clock>,
    mut meals: ResMut<Meals>,
    mut happenings: MessageWriter<Happening>,
    diners: Diners,
    deadline: Res<Deadline>,
    reporting: Res<Reporting>,
) {
    physics.reports_everything = reporting.0;
    loop {
        if physics.resolve(EFFORT, &|touches| diners.judge(touches)) {
            clock.phase = Phase::Resolved;
        }
        if clock.phase == Phase::Resolved || deadline.has_passed() {
            break;
        }
    }
    happenings.write_batch(physics.reports.drain(..).map(|report| {
        let (time, kind) = match report {
            Report::Impact(time, impact) => (time, Kind::Impact(impact)),
            Report::Rest(time, ids) => (time, Kind::Rest(ids.map(Id))),
            Report::Meal(time, meal) => {
                meals.0.push(meal);
                let pair = [Id(meal.predator.id), Id(meal.prey.id)];
                (time, Kind::Swallow { pair, position: meal.prey.position })
            }
        };
        Happening { time: clock.time() + time, kind }
    }));
}

/// It does not mark what it writes as changed, since that mark is news for the engine.
pub(super) fn move_bodies(
    mut physics: ResMut<Physics>,
    mut bodies: Query<(&Slot, &mut Position, &mut Velocity), Without<Inside>>,
) {
    if physics.skipped_tick() {
        return;
    }
    let engine = &mut physics.0;
    bodies.iter_mut().for_each(|(slot, mut position, mut velocity)| {
        let landed = engine.land(slot.0);
        debug_assert!(landed.iter().all(|vector| vector.is_finite()), "{landed:?}");
        [position.bypass_change_detection().0, velocity.bypass_change_detection().0] = landed;
    });
}
