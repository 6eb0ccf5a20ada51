//! The interface. It reads the world, and changes it only by sending actions.

mod ambient;
mod autosave;
mod caption;
mod census;
mod chronicle;
mod documents;
mod figures;
mod fonts;
mod gallery;
mod help;
mod impact_view;
mod input_order;
mod inspector;
mod jobs;
mod keepsakes;
mod keys;
mod pacing;
mod panels;
mod playback;
mod pointer;
mod preferences;
mod rows;
mod settings;
mod statistics;
mod theme;
mod timeline;
mod toolbar;
mod tools;
mod typing;
mod workshop;

pub use ambient::toggle_ambient;
pub use autosave::plugin as autosave_plugin;
use bevy::prelude::*;
use bevy_egui::{
    EguiContext, EguiGlobalSettings, EguiPlugin, EguiPrimaryContextPass, PrimaryEguiContext, egui,
};
pub use inspector::EntityList;
use panels::Panels;
pub use preferences::override_preferences;

use crate::view::{Framing, MainCamera};

/// Adds the interface. It needs the window, the simulation and the view.
pub fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin::default())
        .insert_resource(EguiGlobalSettings { auto_create_primary_context: false, ..default() })
        .init_resource::<Panels>()
        .init_resource::<typing::Typing>()
        .add_plugins((
            input_order::plugin,
            playback::plugin,
            pacing::plugin,
            caption::plugin,
            preferences::plugin,
            jobs::plugin,
            documents::plugin,
            chronicle::plugin,
            tools::plugin,
            statistics::plugin,
            workshop::plugin,
            census::plugin,
            inspector::plugin,
            impact_view::plugin,
        ))
        .add_systems(Startup, attach_to_main_camera)
        .add_systems(
            EguiPrimaryContextPass,
            (theme::apply.run_if(run_once), keys::obey, typing::follow, lay_out).chain(),
        );
}

fn attach_to_main_camera(mut commands: Commands, camera: Single<Entity, With<MainCamera>>) {
    commands.entity(*camera).insert(PrimaryEguiContext);
}

/// Each panel takes its room from the edges in turn, and the pond is the widget that is left. So
/// egui itself decides who gets a click, and none can leak through a panel.
fn lay_out(world: &mut World) -> Result {
    let context = world
        .query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>()
        .single_mut(world)?
        .get_mut()
        .clone();
    let builder = egui::UiBuilder::new()
        .layer_id(egui::LayerId::background())
        .max_rect(context.viewport_rect());
    let ui = &mut egui::Ui::new(context, "window".into(), builder);

    let shown = !world.resource::<Panels>().hidden;
    if shown {
        toolbar::show(ui, world);
        let studying = usize::from(impact_view::is_open(world));
        world.resource_mut::<Panels>().make_room(ui.available_width(), studying);
        settings::show(ui, world);
        workshop::show(ui, world);
        census::show(ui, world);
        inspector::show(ui, world);
        impact_view::show(ui, world);
        help::show(ui, world);
        gallery::show(ui, world);
        statistics::show(ui, world);
    }
    pointer::show(ui, world);
    if shown {
        inspector::mark_selection(ui, world);
        impact_view::draw_over_pond(ui, world);
        caption::show(ui, world);
        census::offer_restocking(ui, world);
        autosave::offer(ui, world);
    }
    Ok(())
}

/// Where a point of the world is in the interface.
fn to_screen(framing: &Framing, point: bevy::math::DVec2) -> egui::Pos2 {
    (framing.to_pixel(point) / framing.scale_factor).to_array().into()
}

/// The point of the world under a point of the interface.
fn to_world(framing: &Framing, point: egui::Pos2) -> bevy::math::DVec2 {
    framing.to_world(Vec2::new(point.x, point.y) * framing.scale_factor)
}

/// How long a length of the world is in the interface.
fn to_points(framing: &Framing, length: f64) -> f32 {
    (length * framing.magnification) as f32 / framing.scale_factor
}
