//! What an open list of 100,000 entities adds to a frame, beside the stock world inspector.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_egui::egui;
use emberpond::{capture::Studio, sim::headless, ui::EntityList};

use crate::{Result, row, sparks};

/// Frames are paced as on a display, because the list searches again at a fixed interval.
const FRAME: Duration = Duration::from_micros(16_667);

fn panel_ms(frames: u32, mut panel: impl FnMut(&mut egui::Ui)) -> f64 {
    let context = egui::Context::default();
    let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(290.0, 720.0)));
    let mut frame = |_| {
        let start = Instant::now();
        let output = context.run_ui(egui::RawInput { screen_rect, ..default() }, &mut panel);
        context.tessellate(output.shapes, 1.0);
        let taken = start.elapsed();
        std::thread::sleep(FRAME.saturating_sub(taken));
        taken.as_secs_f64() * 1e3
    };
    frame(0);
    (0..frames).map(frame).sum::<f64>() / f64::from(frames)
}

pub fn inspector() -> Result<()> {
    let (scene, mut world) = (sparks::scene(100_000)?, headless::world());
    scene.spawn(&mut world);
    headless::run(&mut world, 90);
    let frame = sparks::frame_ms(Studio::new(&scene, sparks::SIZE)?)?;

    let mut list = EntityList::default();
    let ours = panel_ms(240, |ui| _ = list.show(ui, &world));
    row(
        "list of 100,000 entities",
        ours,
        &format!("{:.1}% of their {frame:.1} ms frame (target 10%)", 100.0 * ours / frame),
    );
    let stock = panel_ms(2, |ui| {
        egui::ScrollArea::vertical()
            .show(ui, |ui| bevy_inspector_egui::bevy_inspector::ui_for_entities(&mut world, ui));
    });
    row("the stock world inspector", stock, &format!("{:.0}× ours", stock / ours));
    Ok(())
}
