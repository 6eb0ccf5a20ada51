//! A small world of its own, in which the shell being edited bursts over and over.

use bevy::{math::DVec2, prelude::*};
use bevy_egui::egui::{self, Color32, Rgba, Stroke};

use crate::{
    physics::TICK_RATE,
    sim::{
        actions::{Action, Actions},
        bodies::{Position, Velocity},
        fireworks::{Firework, Flame, Fuse, Launch, Particle, Shell, Shells, drift},
        headless,
        ids::Id,
        settings::Pyrotechnics,
    },
    view::{Calm, shine},
};

/// The part of the default arena that is shown, and the height of the burst in it.
const VIEW: egui::Vec2 = egui::vec2(22.0, 15.0);
const HEIGHT: f64 = 1.0;
/// The most sparks that are drawn.
const MOST: usize = 1500;
/// Straight pieces in a trail.
const PIECES: u8 = 4;

#[derive(Resource, Default)]
pub struct Preview {
    world: Option<World>,
    shown: Option<Shell>,
    /// Ticks since the launch, with the part of one that is still owed.
    ticks: f64,
}

impl Preview {
    pub fn show(&mut self, ui: &mut egui::Ui, pond: &World, name: &str) {
        let world = self.world.get_or_insert_with(headless::world);
        let shells = pond.resource::<Shells>();
        let over = world.query::<&Firework>().iter(world).next().is_none();
        if over || self.shown.as_ref() != shells.get(name) {
            // An edit shows at the same instant of the burst, so that dragging a slider reshapes it.
            self.ticks = if over { 0.0 } else { self.ticks };
            self.shown = shells.get(name).cloned();
            burst(world, shells, name);
            headless::run(world, self.ticks as u64);
        }
        let before = self.ticks as u64;
        self.ticks += f64::from(ui.input(|input| input.stable_dt).min(0.1)) * TICK_RATE;
        headless::run(world, self.ticks as u64 - before);
        draw(ui, world, pond.resource::<Calm>().0);
    }
}

/// Empties the world, and runs it up to the instant of a burst.
fn burst(world: &mut World, shells: &Shells, name: &str) {
    let fireworks = Vec::from_iter(world.query_filtered::<Entity, With<Firework>>().iter(world));
    fireworks.into_iter().for_each(|firework| _ = world.despawn(firework));
    // The same id gives the same colours and tilt each time.
    world.insert_resource(crate::sim::ids::Directory::default());
    world.insert_resource(shells.clone());
    let launch = Launch { shell: Some(name.into()), ..Launch::at(DVec2::Y * HEIGHT) };
    world.resource_mut::<Actions>().push(Action::Launch(launch));
    headless::run(world, 1);
    while world.query::<&Fuse>().iter(world).next().is_some() {
        headless::run(world, 1);
    }
}

fn draw(ui: &mut egui::Ui, world: &mut World, calm: bool) {
    let scale = ui.available_width() / VIEW.x;
    let (response, painter) = ui.allocate_painter(VIEW * scale, egui::Sense::empty());
    painter.rect_filled(response.rect, 8.0, ui.visuals().extreme_bg_color);
    let at =
        |point: DVec2| response.rect.center() + egui::vec2(point.x as f32, -point.y as f32) * scale;

    let gravity = DVec2::NEG_Y * world.resource::<Pyrotechnics>().gravity;
    let mut sparks = world.query::<(&Id, &Position, &Velocity, &Particle, &Flame)>();
    let stride = sparks.iter(world).len().div_ceil(MOST) as u64;
    for (_, position, velocity, spark, flame) in
        sparks.iter(world).filter(|spark| spark.0.0 % stride == 0)
    {
        let (colour, core) = shine(spark, flame, calm);
        let light = |colour: Vec3| {
            Color32::from(Rgba::from_rgba_premultiplied(colour.x, colour.y, colour.z, 0.0))
        };
        let joint = |piece: u8| {
            let ago = f64::from(flame.trail).min(spark.since_bounce) * f64::from(piece)
                / f64::from(PIECES);
            let [coasting, falling] = drift(spark.drag, -ago);
            at(position.0 + velocity.0 * coasting + gravity * spark.weight * falling)
        };
        let radius = (1.6 * spark.size as f32 * scale).max(0.7);
        for piece in 0..PIECES {
            let left = 1.0 - f32::from(piece) / f32::from(PIECES);
            painter.line_segment(
                [joint(piece), joint(piece + 1)],
                Stroke::new(radius, light(colour * 0.3 * left * left)),
            );
        }
        painter.circle_filled(joint(0), radius, light(colour + 0.2 * core));
    }
}
