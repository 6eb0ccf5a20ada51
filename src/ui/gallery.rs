//! The scenes to pick from, and the worlds that can be gone back to.

use std::sync::LazyLock;

use bevy::prelude::*;
use bevy_egui::egui::{self, ColorImage, TextureHandle};
use include_dir::{Dir, include_dir};

use super::{
    Panels, autosave,
    documents::{self, Shelf},
    theme,
    timeline::clock_face,
};
use crate::scene;

static SCENES: LazyLock<Vec<(&str, String)>> = LazyLock::new(scene::built_in);
/// Made by `scripts/pictures`.
static THUMBNAILS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/gallery");

const CARD: egui::Vec2 = egui::vec2(168.0, 94.5);

/// The last part of a scene's name or path.
pub fn short_name(scene: &scene::Scene) -> String {
    std::path::Path::new(&scene.name).file_name().unwrap_or_default().to_string_lossy().into()
}

fn thumbnail(context: &egui::Context, name: &str) -> TextureHandle {
    let id = egui::Id::new(("thumbnail", name));
    context.data(|data| data.get_temp(id)).unwrap_or_else(|| {
        let file = THUMBNAILS.get_file(format!("{name}.png"));
        let pixels = file
            .and_then(|file| image::load_from_memory(file.contents()).ok())
            .map_or(image::RgbImage::new(1, 1), |picture| picture.into_rgb8());
        let picture =
            ColorImage::from_rgb([pixels.width() as usize, pixels.height() as usize], &pixels);
        let texture = context.load_texture(name, picture, egui::TextureOptions::LINEAR);
        context.data_mut(|data| data.insert_temp(id, texture.clone()));
        texture
    })
}

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    let (mut open, mut picked) = (world.resource::<Panels>().gallery, false);
    let columns =
        (((ui.ctx().content_rect().width() - 60.0) / (CARD.x + 14.0)) as usize).clamp(1, 5);
    theme::sheet(ui, "Scenes", &mut open, |ui| {
        ui.set_width(columns as f32 * (CARD.x + 14.0));
        picked = ways_back(ui, world);
        ui.spacing_mut().button_padding = egui::vec2(3.0, 3.0);
        for row in SCENES.chunks(columns) {
            ui.horizontal(|ui| {
                for (name, caption) in row {
                    let picture =
                        egui::Image::new((thumbnail(ui.ctx(), name).id(), CARD)).corner_radius(5);
                    let card = ui.add(egui::Button::image(picture)).on_hover_text(caption);
                    let corner = card.rect.left_bottom() + egui::vec2(10.0, -7.0);
                    let label = ui.painter().layout_no_wrap(
                        name.to_string(),
                        egui::FontId::proportional(14.0),
                        egui::Color32::WHITE,
                    );
                    let place = egui::Align2::LEFT_BOTTOM.anchor_size(corner, label.size());
                    ui.painter().rect_filled(
                        place.expand2(egui::vec2(5.0, 1.0)),
                        5.0,
                        theme::PANEL.gamma_multiply(0.8),
                    );
                    ui.painter().galley(place.min, label, theme::TEXT);
                    if card.clicked() {
                        documents::open(world, name.into());
                        picked = true;
                    }
                }
            });
        }
    });
    world.resource_mut::<Panels>().gallery = open && !picked;
}

/// Returns whether one was taken.
fn ways_back(ui: &mut egui::Ui, world: &mut World) -> bool {
    let label = |left: &documents::Shelved| {
        format!("{} at {}", short_name(&left.scene), clock_face(left.time))
    };
    let labels = Vec::from_iter(world.resource::<Shelf>().0.iter().map(label));
    if labels.is_empty() && !autosave::has_earlier(world) {
        return false;
    }
    let row = ui.horizontal_wrapped(|ui| {
        ui.weak("Go back to");
        let clicks = Vec::from_iter(labels.into_iter().map(|label| ui.button(label).clicked()));
        let resumed =
            autosave::has_earlier(world) && ui.button("where you left off last time").clicked();
        match clicks.iter().position(|&clicked| clicked) {
            Some(place) => documents::go_back(world, place),
            None if resumed => autosave::resume(world),
            None => return false,
        }
        true
    });
    row.inner
}
