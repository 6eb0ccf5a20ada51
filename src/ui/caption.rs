//! The words over the pond: the scene's caption, its tally, and passing notices.

use std::time::Duration;

use bevy::{platform::time::Instant, prelude::*};
use bevy_egui::egui::{self, Color32, FontId};

use super::{preferences::FirstTime, theme};
use crate::{
    scene::Scene,
    sim::{
        actions::Refusal,
        bodies::{Ball, energy},
        clock::Clock,
        impacts::Physics,
    },
};

const NOTICE_TIME: Duration = Duration::from_secs(5);

/// Simulated seconds for which the caption of a scene without balls stays, and then takes to fade.
const CAPTION_TIME: [f64; 2] = [10.0, 2.0];

/// With more balls than this the tally leaves the energy out: summing it would slow the frame.
const MOST_SUMMED: usize = 5000;

/// A message that shows for a few seconds.
#[derive(Resource)]
pub struct Notice {
    text: String,
    until: Instant,
}

impl Notice {
    pub fn new(text: String) -> Self {
        Self { text, until: Instant::now() + NOTICE_TIME }
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, announce_refusals.before(bevy_egui::EguiPostUpdateSet::EndPass));
}

fn announce_refusals(mut commands: Commands, mut refusals: MessageReader<Refusal>) {
    if let Some(Refusal(reason)) = refusals.read().last() {
        commands.insert_resource(Notice::new(format!("Not done: {reason}")));
    }
}

pub fn show(ui: &mut egui::Ui, world: &mut World) {
    let room = ui.available_rect_before_wrap();
    let mut top = room.center_top() + egui::vec2(0.0, 22.0);
    let mut line = |text: String, size: f32, colour: Color32, opacity: f32| {
        if text.is_empty() || opacity <= 0.0 {
            return;
        }
        super::fonts::cover(ui.ctx(), &text);
        let mut painter = ui.painter_at(room);
        painter.set_opacity(opacity);
        let galley = painter.layout(text, FontId::proportional(size), colour, room.width() - 48.0);
        let place = egui::Align2::CENTER_TOP.anchor_size(top, galley.size());
        painter.rect_filled(place.expand2(egui::vec2(12.0, 5.0)), 12.0, theme::PANEL);
        painter.galley(place.min, galley, colour);
        top.y = place.bottom() + 14.0;
    };

    let balls = world.query_filtered::<(), With<Ball>>().iter(world).len();
    let time = world.resource::<Clock>().time();
    let opacity =
        if balls > 0 { 1.0 } else { (1.0 - (time - CAPTION_TIME[0]) / CAPTION_TIME[1]).min(1.0) };
    line(world.resource::<Scene>().caption.clone(), 15.0, theme::TEXT, opacity as f32);
    if balls > 0 {
        let impacts = world.resource::<Physics>().impacts;
        let energy = if balls <= MOST_SUMMED {
            format!("    energy {:.6}", energy(world))
        } else {
            String::new()
        };
        line(format!("{time:.1} s    impacts {impacts}{energy}"), 13.0, theme::ACCENT, 1.0);
    }
    if world.resource::<FirstTime>().0 {
        line("Click anywhere for a firework. Right-click anything to look inside. F1 lists the rest.".into(), 14.0, theme::ACCENT, 1.0);
    }
    if let Some(notice) =
        world.get_resource::<Notice>().filter(|notice| Instant::now() < notice.until)
    {
        line(notice.text.clone(), 14.0, theme::WARNING, 1.0);
    }
}
