//! The instant that a frame shows, which usually lies between two ticks.

use bevy::{ecs::query::QueryData, math::DVec2, platform::collections::HashMap, prelude::*};

use super::ViewSystems;
use crate::{
    physics::TICK,
    sim::{
        TickSystems,
        bodies::{Metaball, Position, Velocity},
        clock::{Clock, Phase, in_phase},
        fireworks::Firework,
        ids::Id,
    },
};

/// Holds the view at one instant of the last tick.
#[derive(Resource, Clone, Default)]
pub struct Frozen {
    /// Seconds before the end of that tick.
    pub lag: f64,
    /// Exact places, for bodies whose path bent during the tick.
    pub places: HashMap<Id, DVec2>,
}

/// The instant on screen.
#[derive(Resource, Default)]
pub struct Moment {
    /// In simulated seconds.
    pub time: f64,
    /// Seconds before the end of the last tick.
    pub lag: f64,
    places: HashMap<Id, DVec2>,
}

/// Where an entity was a tick ago, if it existed then. Particles are too many to keep this for.
#[derive(Component, Default)]
pub struct Previous(Option<DVec2>);

/// What it takes to place an entity on screen.
#[derive(QueryData)]
pub struct Shown {
    /// The entity's id.
    pub id: &'static Id,
    position: &'static Position,
    /// Its velocity.
    pub velocity: &'static Velocity,
    previous: Option<&'static Previous>,
}

impl ShownItem<'_, '_> {
    /// Where it is at `moment`.
    pub fn at(&self, moment: &Moment) -> DVec2 {
        let now = self.position.0;
        let exact =
            if moment.places.is_empty() { None } else { moment.places.get(self.id).copied() };
        let before = self
            .previous
            .map_or(now - self.velocity.0 * TICK, |previous| previous.0.unwrap_or(now));
        exact.unwrap_or_else(|| now.lerp(before, moment.lag / TICK))
    }
}

pub fn plugin(app: &mut App) {
    app.register_required_components::<Metaball, Previous>()
        .register_required_components::<Firework, Previous>()
        .init_resource::<Moment>()
        .add_systems(
            FixedUpdate,
            remember_positions
                .run_if(in_phase(Phase::Resolved))
                .after(TickSystems::Resolve)
                .before(TickSystems::Finish),
        )
        .add_systems(PostUpdate, choose_moment.in_set(ViewSystems::Frame));
}

fn remember_positions(mut entities: Query<(&Position, &mut Previous)>) {
    entities.iter_mut().for_each(|(position, mut previous)| previous.0 = Some(position.0));
}

fn choose_moment(
    mut moment: ResMut<Moment>,
    clock: Res<Clock>,
    fixed: Res<Time<Fixed>>,
    playback: Res<Time<Virtual>>,
    frozen: Option<Res<Frozen>>,
) {
    let flowing = !playback.is_paused() && clock.phase == Phase::Between && clock.ticks > 0;
    let lag = if flowing { (1.0 - fixed.overstep_fraction_f64()) * TICK } else { 0.0 };
    let Frozen { lag, places } =
        frozen.map_or(Frozen { lag, ..default() }, |frozen| frozen.clone());
    *moment = Moment { time: clock.time() - lag, lag, places };
}
