//! The panel in which a shell is edited.

mod preview;

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_egui::egui;
use preview::Preview;

use super::{
    Panels,
    caption::Notice,
    rows::{Rows, grid},
    theme,
    tools::Launcher,
};
use crate::sim::{
    actions::{Action, Actions},
    fireworks::{Pattern, Shell, Shells, Stars, Tint},
};

/// The shell that is edited when the launcher has none in particular.
const USUAL: &str = "peony";
/// The colour of a new scheme.
const FRESH: Tint = Tint([255, 200, 90]);

pub fn plugin(app: &mut App) {
    app.init_resource::<Preview>();
}

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    if !world.resource::<Panels>().workshop {
        return;
    }
    let shells = world.resource::<Shells>().clone();
    let loaded =
        world.resource::<Launcher>().shell.clone().filter(|name| shells.contains_key(name));
    let name = loaded.unwrap_or(USUAL.into());
    let mut shell = shells[&name].clone();
    world.resource_mut::<Launcher>().shell = Some(name.clone());

    let closed =
        theme::side_panel(ui, egui::Panel::left("workshop"), &format!("Shell: {name}"), |ui| {
            world.resource_scope(|world, mut preview: Mut<Preview>| preview.show(ui, world, &name));
            ui.horizontal(|ui| {
                if ui.button("Copy for a scene").on_hover_text("Copies it as TOML").clicked() {
                    let table = BTreeMap::from([("shell", BTreeMap::from([(&name, &shell)]))]);
                    ui.ctx().copy_text(toml::to_string(&table).unwrap_or_default());
                    world
                        .insert_resource(Notice::new("Copied. Paste it into a scene file.".into()));
                }
                if let Some(original) = Shells::default().get(&name)
                    && ui.add_enabled(*original != shell, egui::Button::new("Reset")).clicked()
                {
                    shell = original.clone();
                }
            });
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                layers(ui, &mut shell.stars, "Stars", 1);
                grid(ui, "rocket", |rows| rocket(rows, &mut shell, &shells));
            });
        });
    world.resource_mut::<Panels>().workshop = !closed;
    if shell != shells[&name] {
        world.resource_mut::<Actions>().push(Action::SetShell(name, shell));
    }
}

fn rocket(rows: &mut Rows, shell: &mut Shell, shells: &Shells) {
    let named = shells.keys().map(|name| (Some(name.clone()), name.as_str()));
    let inners = Vec::from_iter([(None, "none")].into_iter().chain(named));
    rows.choice("inner: Another shell, at half the size", &mut shell.inner, &inners);
    rows.slider("wobble: How much the rocket weaves and whistles", &mut shell.wobble, 0.0..=1.0);
    rows.slider("tail: Seconds for which its exhaust glows", &mut shell.tail, 0.0..=3.0);
    rows.slider("pause: Seconds of darkness before the burst", &mut shell.pause, 0.0..=1.0);
    rows.slider("flash: How bright and loud the burst is", &mut shell.flash, 0.0..=1.0);
}

/// Edits a list of layers, of which there must be `fewest`.
fn layers(ui: &mut egui::Ui, list: &mut Vec<Stars>, title: &str, fewest: usize) {
    let (removable, mut number) = (list.len() > fewest, 0);
    list.retain_mut(|stars| {
        number += 1;
        let header =
            egui::CollapsingHeader::new(format!("{title} {number}")).default_open(number == fewest);
        let shown = header.show_unindented(ui, |ui| {
            grid(ui, "layer", |rows| layer(rows, stars));
            layers(ui, &mut stars.split, "Split", 0);
            removable && ui.button(format!("Remove {} {number}", title.to_lowercase())).clicked()
        });
        shown.body_returned != Some(true)
    });
    if ui.button(format!("Add {}", title.to_lowercase())).clicked() {
        list.push(match fewest {
            0 => Stars { count: 5, speed: 3.0, ..default() },
            _ => Stars { count: 80, speed: 7.0, colours: vec![vec![FRESH]], ..default() },
        });
    }
}

fn layer(rows: &mut Rows, stars: &mut Stars) {
    rows.choice("pattern", &mut stars.pattern, &Pattern::ALL);
    rows.slider("count", &mut stars.count, 1..=600);
    let (life, ratio) = (&mut stars.life, 0.8);
    if rows.slider("life: Seconds for which they burn", &mut life.most, 0.1..=6.0) {
        life.least = ratio * life.most;
    }
    for (label, value, most) in [
        ("speed", &mut stars.speed, 25.0),
        ("drag: How quickly air slows them", &mut stars.drag, 8.0),
        ("weight: The factor on gravity", &mut stars.weight, 3.0),
        ("sway: How much they flutter", &mut stars.sway, 10.0),
        ("size", &mut stars.size, 0.15),
        ("trail: Seconds of their path that glow", &mut stars.trail, 3.0),
        ("glitter", &mut stars.glitter, 1.0),
        ("strobe: Blinks a second", &mut stars.strobe, 10.0),
        ("sweep: How much sooner one side changes colour", &mut stars.sweep, 1.0),
    ] {
        rows.slider(label, value, 0.0..=most);
    }
    stars.colours.retain_mut(|scheme| {
        rows.row("colours: From early to late. A burst picks one row", |ui| {
            ui.horizontal(|ui| colours(ui, scheme));
        });
        !scheme.is_empty()
    });
    if rows.row("", |ui| ui.button("Add colours").clicked()) {
        stars.colours.push(vec![FRESH]);
    }
    rows.switch("mixed: Each star picks its own row of colours", &mut stars.mixed);
}

fn colours(ui: &mut egui::Ui, scheme: &mut Vec<Tint>) {
    ui.spacing_mut().interact_size.x = 26.0;
    scheme.iter_mut().for_each(|tint| _ = ui.color_edit_button_srgb(&mut tint.0));
    if ui.small_button("−").clicked() {
        scheme.pop();
    }
    if scheme.len() < 3 && ui.small_button("+").clicked() {
        scheme.push(FRESH);
    }
}
