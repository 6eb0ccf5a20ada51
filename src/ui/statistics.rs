//! Counts of what is in the world, and the time that a tick and a frame take.

use bevy::{ecs::query::QueryFilter, platform::time::Instant, prelude::*};
use bevy_egui::egui;

use super::{Panels, playback, rows::grid};
use crate::sim::{
    TickSystems,
    bodies::Ball,
    cells::Cell,
    clock::Clock,
    fireworks::{Firework, Particle, SparkOf},
    impacts::Physics,
    walls::Wall,
};

/// The weight of the newest sample in a running mean.
const SMOOTHING: f32 = 0.05;

#[derive(Resource)]
struct Timings {
    started: Instant,
    /// Seconds spent on the tick under way, which may take several frames.
    so_far: f32,
    ticks: u64,
    tick: f32,
    frame: f32,
}

pub fn plugin(app: &mut App) {
    let timers = (start_tick.before(TickSystems::Begin), end_tick.after(TickSystems::Finish));
    app.insert_resource(Timings {
        started: Instant::now(),
        so_far: 0.0,
        ticks: 0,
        tick: 0.0,
        frame: 0.0,
    })
    .add_systems(FixedUpdate, timers.run_if(playback::is_live).ambiguous_with_all())
    .add_systems(Last, time_frame);
}

fn start_tick(mut timings: ResMut<Timings>) {
    timings.started = Instant::now();
}

fn end_tick(mut timings: ResMut<Timings>, clock: Res<Clock>) {
    timings.so_far += timings.started.elapsed().as_secs_f32();
    if std::mem::replace(&mut timings.ticks, clock.ticks) != clock.ticks {
        timings.tick = timings.tick.lerp(std::mem::take(&mut timings.so_far), SMOOTHING);
    }
}

fn time_frame(mut timings: ResMut<Timings>, real: Res<Time<Real>>, playback: Res<Time<Virtual>>) {
    if !playback.is_paused() {
        timings.frame = timings.frame.lerp(real.delta_secs(), SMOOTHING);
    }
}

fn count<F: QueryFilter>(world: &mut World) -> String {
    world.query_filtered::<(), F>().iter(world).size_hint().1.unwrap_or(0).to_string()
}

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    let mut open = world.resource::<Panels>().statistics;
    let window =
        egui::Window::new("Statistics").open(&mut open).collapsible(false).resizable(false);
    window.default_pos(ui.available_rect_before_wrap().min + egui::vec2(12.0, 12.0)).show(
        ui.ctx(),
        |ui| {
            let Timings { tick, frame, .. } = *world.resource();
            let rows = [
                ("balls", count::<With<Ball>>(world)),
                ("cells", count::<With<Cell>>(world)),
                ("walls", count::<With<Wall>>(world)),
                ("fireworks", count::<With<Firework>>(world)),
                ("sparks", count::<With<SparkOf>>(world)),
                ("embers", count::<(With<Particle>, Without<SparkOf>)>(world)),
                ("impacts", world.resource::<Physics>().impacts.to_string()),
                ("tick", format!("{:.2} ms", 1e3 * tick)),
                ("frame", format!("{:.1} ms", 1e3 * frame)),
            ];
            ui.spacing_mut().interact_size.y = 0.0;
            grid(ui, "statistics", |grid| {
                rows.into_iter().for_each(|(name, value)| _ = grid.row(name, |ui| ui.label(value)))
            });
        },
    );
    world.resource_mut::<Panels>().statistics = open;
}
