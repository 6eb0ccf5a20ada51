//! The pointer as a launcher: click for a shell, hold for a bigger one, and drag for a volley.

use bevy::prelude::*;
use bevy_egui::egui::{self, Pos2, Stroke};

use crate::{
    sim::{
        actions::{Action, Actions},
        fireworks::Launch,
    },
    ui::{theme, to_world},
    view::Framing,
};

/// Seconds of holding after which a shell starts to grow, and at which it is full.
const CHARGE_TIME: [f64; 2] = [0.25, 1.4];
const FULL_POWER: f64 = 1.8;
/// A press that strays by this many points is a drag.
const SLOP: f32 = 24.0;
/// Points between the shells of a volley, and their power.
const VOLLEY: (f32, f64) = (70.0, 0.6);

#[derive(Resource, Default)]
pub struct Launcher {
    /// The shell that it launches, or `None` for a different one each time.
    pub shell: Option<String>,
    /// What is typed in the toolbar.
    pub words: String,
    press: Option<Press>,
}

#[derive(Clone, Copy)]
enum Press {
    Held { at: Pos2, since: f64 },
    Dragged { last_shot: Pos2 },
}

/// The share of a full charge after holding for this long.
fn charge(seconds: f64) -> f64 {
    f64::inverse_lerp(CHARGE_TIME[0], CHARGE_TIME[1], seconds).clamp(0.0, 1.0)
}

pub fn press(world: &mut World, at: Pos2, now: f64) {
    world.resource_mut::<Launcher>().press = Some(Press::Held { at, since: now });
}

pub fn drag(world: &mut World, to: Pos2) {
    let mut shot = match world.resource::<Launcher>().press {
        Some(Press::Held { at, .. }) if at.distance(to) > SLOP => {
            fire(world, at, VOLLEY.1);
            at
        }
        Some(Press::Dragged { last_shot }) => last_shot,
        _ => return,
    };
    while shot.distance(to) >= VOLLEY.0 {
        shot += (to - shot).normalized() * VOLLEY.0;
        fire(world, shot, VOLLEY.1);
    }
    world.resource_mut::<Launcher>().press = Some(Press::Dragged { last_shot: shot });
}

pub fn release(world: &mut World, now: f64) {
    if let Some(Press::Held { at, since }) = world.resource_mut::<Launcher>().press.take() {
        fire(world, at, 1f64.lerp(FULL_POWER, charge(now - since)));
    }
}

fn fire(world: &mut World, at: Pos2, power: f64) {
    let (position, shell) =
        (to_world(world.resource::<Framing>(), at), world.resource::<Launcher>().shell.clone());
    world.resource_mut::<Actions>().push(Action::Launch(Launch {
        shell,
        power,
        ..Launch::at(position)
    }));
}

/// A ring that fills up as the shell grows.
pub fn show_charge(ui: &egui::Ui, world: &World) {
    let Some(Press::Held { at, since }) = world.resource::<Launcher>().press else { return };
    let charge = charge(ui.input(|input| input.time) - since) as f32;
    if charge > 0.0 {
        let point = |step: u8| {
            at + (14.0 + 14.0 * charge)
                * egui::Vec2::angled(
                    (f32::from(step) / 48.0 * charge - 0.25) * std::f32::consts::TAU,
                )
        };
        ui.painter().line((0..=48).map(point).collect(), Stroke::new(2.5_f32, theme::WARNING));
    }
}
