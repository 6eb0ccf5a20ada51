//! The panel that follows an ecosystem: its numbers and traits over time, and its news.

mod news;

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32};
use egui_plot::{Line, Plot};

use super::{Panels, theme};
use crate::{
    scene::Scene,
    sim::{
        actions::{Action, Actions},
        cells::Cell,
        clock::Clock,
        ecosystem::{Census, Founders},
        settings::{Life, Rules},
    },
};

/// Simulated seconds between counts, and the most counts kept.
const INTERVAL: f64 = 1.0;
const KEPT: usize = 900;
const PLOT_HEIGHT: f32 = 125.0;
/// Each diet's name and colour.
const DIETS: [(&str, Color32); 2] =
    [("grazers", Color32::from_rgb(84, 226, 220)), ("hunters", Color32::from_rgb(255, 110, 150))];

#[derive(Resource, Default)]
struct History {
    counts: VecDeque<Census>,
    /// The place in [`Census::TRAITS`] of the one that is plotted.
    plotted: usize,
}

pub fn has_ecosystem(world: &World) -> bool {
    world.resource::<Life>().rules == Rules::Ecosystem
}

pub fn plugin(app: &mut App) {
    app.init_resource::<History>()
        .add_plugins(news::plugin)
        .add_systems(Update, (forget.run_if(resource_changed::<Scene>), count).chain());
}

fn forget(mut history: ResMut<History>) {
    history.counts.clear();
}

fn count(world: &mut World) {
    let last = world.resource::<History>().counts.back().map_or(f64::MIN, |census| census.time);
    if has_ecosystem(world) && world.resource::<Clock>().time() >= last + INTERVAL {
        let census = Census::of(world);
        let counts = &mut world.resource_mut::<History>().into_inner().counts;
        counts.push_back(census);
        counts.drain(..counts.len().saturating_sub(KEPT));
    }
}

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    if !(world.resource::<Panels>().census && has_ecosystem(world)) {
        return;
    }
    let closed = theme::side_panel(ui, egui::Panel::right("census"), "Life", |ui| {
        plots(ui, &mut world.resource_mut::<History>());
        ui.separator();
        news::show(ui, world);
    });
    world.resource_mut::<Panels>().census = !closed;
}

fn plots(ui: &mut egui::Ui, History { counts, plotted }: &mut History) {
    let now = counts.back().copied().unwrap_or_default();
    ui.horizontal(|ui| {
        for ((name, colour), flock) in DIETS.into_iter().zip(now.flocks) {
            ui.colored_label(colour, format!("{} {name}", flock.count));
        }
        ui.weak(format!("generation {}", now.generation));
    });
    let plot = |ui: &mut egui::Ui, name: &str, value: &dyn Fn(&Census, usize) -> Option<f64>| {
        let plot = Plot::new(name)
            .height(PLOT_HEIGHT)
            .include_y(0.0)
            .show_grid(false)
            .sense(egui::Sense::hover());
        let plot = plot
            .allow_scroll(false)
            .allow_zoom(false)
            .x_axis_formatter(|mark, _| format!("{} s", mark.value));
        plot.show(ui, |plot| {
            for (diet, (name, colour)) in DIETS.into_iter().enumerate() {
                let points =
                    counts.iter().filter_map(|census| Some([census.time, value(census, diet)?]));
                plot.line(Line::new(name, Vec::from_iter(points)).color(colour).width(1.5_f32));
            }
        });
    };
    plot(ui, "numbers", &|census, diet| Some(census.flocks[diet].count as f64));
    ui.horizontal(|ui| {
        for (place, name) in Census::TRAITS.into_iter().enumerate() {
            ui.selectable_value(plotted, place, name).on_hover_text("Plot the mean of this trait");
        }
    });
    plot(ui, "trait", &|census, diet| Some(census.flocks[diet].means?[*plotted]));
}

/// Says so when every cell has died, and offers to start again.
pub fn offer_restocking(ui: &mut egui::Ui, world: &mut World) {
    if world.resource::<Founders>().genes.is_empty()
        || world.query::<&Cell>().iter(world).next().is_some()
    {
        return;
    }
    let area = egui::Area::new("restock".into()).pivot(egui::Align2::CENTER_CENTER);
    area.fixed_pos(ui.available_rect_before_wrap().center()).show(ui.ctx(), |ui| {
        theme::panel().corner_radius(10).inner_margin(14).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label("Every cell in the pond has died.");
                if ui.button("Restock").clicked() {
                    world.resource_mut::<Actions>().push(Action::Restock);
                }
            });
        });
    });
}
