//! The settings panel.

use bevy::prelude::*;
use bevy_egui::egui;

use super::{
    Panels,
    pacing::FrameCap,
    rows::{Rows, section},
    theme,
};
use crate::{
    audio::Loudness,
    physics::law::Method,
    scene::{Kernel, Look, Palette, STAR_BODIES, Style},
    sim::{
        actions::{Action, Actions},
        bodies::Metaball,
        fireworks::Show,
        settings::{Arena, Life, Pyrotechnics, Rules},
    },
    view::{Calm, Detail, Quality},
};

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    if !world.resource::<Panels>().settings {
        return;
    }
    let closed = theme::side_panel(ui, egui::Panel::left("settings"), "Settings", |ui| {
        section(ui, "Comfort", true, |rows| comfort(rows, world));
        section(ui, "Fireworks", true, |rows| {
            request(world, Action::SetPyrotechnics, |settings| fireworks(rows, settings));
        });
        section(ui, "Look", true, |rows| look(rows, world));
        section(ui, "World", true, |rows| {
            request(world, Action::SetArena, |arena| physics(rows, arena))
        });
        section(ui, "Cells", false, |rows| {
            request(world, Action::SetLife, |life| cells(rows, life))
        });
        section(ui, "Performance", false, |rows| performance(rows, world));
    });
    world.resource_mut::<Panels>().settings = !closed;
}

/// Edits a copy of a resource, and hands back the copy if it differs.
fn changed<T: Resource + Copy + PartialEq>(world: &World, edit: impl FnOnce(&mut T)) -> Option<T> {
    let mut copy = *world.resource::<T>();
    edit(&mut copy);
    (copy != *world.resource::<T>()).then_some(copy)
}

/// The simulation's settings change by action.
fn request<T: Resource + Copy + PartialEq>(
    world: &mut World,
    action: fn(T) -> Action,
    edit: impl FnOnce(&mut T),
) {
    let action = changed(world, edit).map(action);
    world.resource_mut::<Actions>().extend(action);
}

/// The view's settings change directly.
fn set<T: Resource + Copy + PartialEq>(world: &mut World, edit: impl FnOnce(&mut T)) {
    if let Some(value) = changed(world, edit) {
        world.insert_resource(value);
    }
}

fn comfort(rows: &mut Rows, world: &mut World) {
    set(world, |loudness: &mut Loudness| {
        loudness.muted &= !rows.slider("volume", &mut loudness.volume, 0.0..=1.0);
    });
    set(world, |calm: &mut Calm| {
        rows.switch("calm: No strobes, flashes or twinkling", &mut calm.0)
    });
}

fn physics(rows: &mut Rows, arena: &mut Arena) {
    rows.slider("gravity x: Sideways pull on balls and cells", &mut arena.gravity.x, -20.0..=20.0);
    rows.slider("gravity y: Upward pull on balls and cells", &mut arena.gravity.y, -20.0..=20.0);
    rows.slider("restitution: 1 is elastic and 0 is dead", &mut arena.restitution, 0.0..=1.0);
    rows.choice("impacts", &mut arena.impacts, &Method::ALL.map(|method| (method, method.name())));
}

fn cells(rows: &mut Rows, life: &mut Life) {
    if life.rules == Rules::Ecosystem {
        rows.slider("food: Embers that appear each second", &mut life.food, 0.0..=80.0);
        rows.slider("upkeep: The factor on what it costs to live", &mut life.upkeep, 0.0..=4.0);
        rows.slider("mutation: The factor on how much genes change", &mut life.mutation, 0.0..=5.0);
        rows.switch("inheritance: Without it nothing evolves", &mut life.inheritance);
    } else {
        rows.slider(
            "recovery: How quickly a pushed cell finds its pace",
            &mut life.recovery,
            0.0..=5.0,
        );
    }
    for (label, value, range) in [
        ("growth: The factor on a predator's radius for each prey", &mut life.growth, 1.0..=1.5),
        ("slowdown: The factor on its speed for each prey", &mut life.slowdown, 0.25..=1.0),
        ("escape distance: How far out prey must get", &mut life.escape_distance, 1.0..=2.0),
        ("struggle time: Seconds that prey needs to get out", &mut life.struggle_time, 0.5..=15.0),
        ("safe time: Seconds for which escaped prey is safe", &mut life.safe_time, 0.1..=10.0),
    ] {
        rows.slider(label, value, range);
    }
}

fn fireworks(rows: &mut Rows, settings: &mut Pyrotechnics) {
    let shows = [(Show::Off, "off"), (Show::Gentle, "gentle"), (Show::Festival, "festival")];
    rows.choice("show: Fireworks that go up by themselves", &mut settings.show, &shows);
    rows.slider("spark gravity: The downward pull on sparks", &mut settings.gravity, 0.0..=10.0);
    rows.slider("blast: How hard a burst pushes cells", &mut settings.blast, 0.0..=30.0);
}

fn look(rows: &mut Rows, world: &mut World) {
    let small = world.query::<&Metaball>().iter(world).len() <= STAR_BODIES;
    set(world, |look: &mut Look| {
        let kernels = [(Kernel::Soft, "soft"), (Kernel::Sharp, "sharp"), (Kernel::Star, "star")];
        rows.choice("kernel", &mut look.kernel, if small { &kernels } else { &kernels[..2] });
        rows.choice("style", &mut look.style, &[(Style::Glow, "glow"), (Style::Raw, "raw")]);
        let palettes = [
            (Palette::Lagoon, "lagoon"),
            (Palette::Ember, "ember"),
            (Palette::Aurora, "aurora"),
            (Palette::Beacon, "beacon (colour-safe)"),
        ];
        rows.choice("palette", &mut look.palette, &palettes);
        rows.slider("sparks: The brightness of rockets and sparks", &mut look.sparks, 0.0..=1.0);
        rows.slider("glitter: The amount of exhaust and glitter", &mut look.glitter, 0.0..=1.0);
        rows.switch("long exposure: Sparks leave their whole paths", &mut look.long_exposure);
    });
}

fn performance(rows: &mut Rows, world: &mut World) {
    let levels = [
        (Quality::Auto, "auto"),
        (Quality::Low, "low"),
        (Quality::Medium, "medium"),
        (Quality::High, "high"),
    ];
    set(world, |quality| rows.choice("quality", quality, &levels));
    let mut detail = *world.resource::<Detail>();
    if rows.slider("field resolution: Beside the window's", &mut detail.field, 0.2..=1.0) {
        world.insert_resource(detail);
        world.insert_resource(Quality::Custom);
    }
    let caps =
        [(None, "none"), (Some(15), "15"), (Some(30), "30"), (Some(60), "60"), (Some(120), "120")];
    set(world, |cap: &mut FrameCap| rows.choice("frame cap", &mut cap.0, &caps));
}
