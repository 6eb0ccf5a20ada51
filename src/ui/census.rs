//! The panel that follows an ecosystem: its numbers and traits over time, and its news.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32};
use egui_plot::{AxisHints, GridInput, Line, Plot, uniform_grid_spacer};

use super::{Panels, chronicle, theme, timeline::clock_face};
use crate::{
    scene::Scene,
    sim::{
        actions::{Action, Actions},
        cells::Cell,
        clock::{Clock, Epoch},
        ecosystem::{Census, Founders},
        settings::{Life, Rules},
    },
};

/// Simulated seconds between counts, and the most counts kept.
const INTERVAL: f64 = 1.0;
const KEPT: usize = 900;
const NEWS: usize = 9;
const PLOT_HEIGHT: f32 = 125.0;
/// Each diet's name and colour.
const DIETS: [(&str, Color32); 2] =
    [("grazers", Color32::from_rgb(84, 226, 220)), ("hunters", Color32::from_rgb(255, 110, 150))];

#[derive(Resource, Default)]
struct Records {
    counts: VecDeque<Census>,
    /// The place in [`Census::TRAITS`] of the one that is plotted.
    plotted: usize,
}

pub fn has_ecosystem(world: &World) -> bool {
    world.resource::<Life>().rules == Rules::Ecosystem
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Records>()
        .add_systems(Update, (forget.run_if(resource_changed::<Epoch>), count).chain());
}

fn forget(mut records: ResMut<Records>, clock: Res<Clock>, scene: Res<Scene>) {
    records.counts.retain(|census| census.time <= clock.time() && !scene.is_changed());
}

fn count(world: &mut World) {
    let last = world.resource::<Records>().counts.back().map_or(f64::MIN, |census| census.time);
    if has_ecosystem(world) && world.resource::<Clock>().time() >= last + INTERVAL {
        let census = Census::of(world);
        let counts = &mut world.resource_mut::<Records>().into_inner().counts;
        counts.push_back(census);
        counts.drain(..counts.len().saturating_sub(KEPT));
    }
}

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    if !(world.resource::<Panels>().census && has_ecosystem(world)) {
        return;
    }
    let closed = theme::side_panel(ui, egui::Panel::right("census"), "Life", |ui| {
        plots(ui, &mut world.resource_mut::<Records>());
        ui.separator();
        chronicle::show(ui, world, NEWS, |entry| entry.notable);
    });
    world.resource_mut::<Panels>().census = !closed;
}

fn plots(ui: &mut egui::Ui, Records { counts, plotted }: &mut Records) {
    let now = counts.back().copied().unwrap_or_default();
    ui.horizontal(|ui| {
        for ((name, colour), flock) in DIETS.into_iter().zip(now.flocks) {
            ui.colored_label(colour, format!("{name} {}", flock.count));
        }
        ui.weak(format!("generation {}", now.generation));
    });
    let plot = |ui: &mut egui::Ui, name: &str, value: &dyn Fn(&Census, usize) -> Option<f64>| {
        let plot = Plot::new(name)
            .height(PLOT_HEIGHT)
            .include_y(0.0)
            .set_margin_fraction(egui::vec2(0.02, 0.1))
            .show_grid(false)
            .sense(egui::Sense::hover());
        let amount = AxisHints::new_y().label_spacing(10.0..=12.0).min_thickness(26.0);
        let time = AxisHints::new_x().label_spacing(24.0..=30.0);
        let plot = plot
            .allow_scroll(false)
            .allow_zoom(false)
            .x_grid_spacer(uniform_grid_spacer(round_steps))
            .y_grid_spacer(uniform_grid_spacer(round_steps))
            .custom_x_axes(vec![time.formatter(|mark, _| clock_face(mark.value))])
            .custom_y_axes(vec![amount.formatter(|mark, _| (mark.value as f32).to_string())]);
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

/// Up to five marks on an axis. Powers of ten alone would leave so small a plot with none but 0.
fn round_steps(GridInput { bounds: (low, high), .. }: GridInput) -> [f64; 3] {
    let least = (high - low) / 5.0;
    let steps = [1.0, 2.0, 5.0, 10.0].map(|step| step * 10f64.powf(least.log10().floor()));
    [steps.into_iter().find(|&step| step >= least).unwrap_or(least); 3]
}

/// Says so when every cell has died, and offers to start again.
pub fn offer_restocking(ui: &mut egui::Ui, world: &mut World) {
    if world.resource::<Founders>().genes.is_empty()
        || world.query::<&Cell>().iter(world).next().is_some()
    {
        return;
    }
    theme::prompt(ui, "restock", ui.available_rect_before_wrap().center(), |ui| {
        ui.label("Every cell in the pond has died.");
        if ui.button("Restock").clicked() {
            world.resource_mut::<Actions>().push(Action::Restock);
        }
    });
}
