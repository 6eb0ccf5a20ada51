//! Hands the solid bodies to the engine, and takes them back a tick later.

use bevy::prelude::*;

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

type Solids<'w, 's> = Query<
    'w,
    's,
    (
        &'static Id,
        &'static Position,
        &'static Velocity,
        &'static Metaball,
        Has<Cell>,
        &'static mut Slot,
    ),
    Without<Inside>,
>;

fn put_bodies(engine: &mut Engine, arena: &Arena, mut bodies: Solids) {
    engine.begin(arena.laws());
    bodies.iter_mut().for_each(|(&id, position, velocity, ball, hungry, mut slot)| {
        let slot = &mut slot.bypass_change_detection().0;
        *slot = engine.put(*slot, body(id, position, velocity, ball, hungry));
    });
}

pub(super) fn predict_contacts(mut physics: ResMut<Physics>, arena: Res<Arena>, bodies: Solids) {
    put_bodies(&mut physics, &arena, bodies);
    physics.predict();
}

/// Gives a new engine the sustained contacts that an earlier one had.
pub(super) fn resume(
    InRef(memory): InRef<Memory>,
    mut physics: ResMut<Physics>,
    arena: Res<Arena>,
    bodies: Solids,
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

pub(super) fn move_bodies(
    physics: Res<Physics>,
    mut bodies: Query<(&Slot, &mut Position, &mut Velocity), Without<Inside>>,
) {
    if physics.is_dormant() {
        return;
    }
    bodies.iter_mut().for_each(|(slot, mut position, mut velocity)| {
        let body = physics.flight(slot.0);
        debug_assert!(body.position.is_finite() && body.velocity.is_finite(), "{body:?}");
        (position.0, velocity.0) = (body.position, body.velocity);
    });
}
