//! Which parts of the interface are open.

use bevy::prelude::*;

use super::theme::PANEL_WIDTH;

/// The share of the window's width that more than one side panel may take.
const ROOM: f32 = 0.55;

#[derive(Resource, Default)]
pub struct Panels {
    pub hidden: bool,
    pub settings: bool,
    pub inspector: bool,
    pub workshop: bool,
    pub census: bool,
    pub help: bool,
    pub gallery: bool,
    pub statistics: bool,
    /// The open side panels, the oldest first.
    sides: Vec<usize>,
}

impl Panels {
    /// Closes the oldest side panels until the pond has room, with `others` more besides these.
    pub fn make_room(&mut self, width: f32, others: usize) {
        let open = [&mut self.settings, &mut self.inspector, &mut self.workshop, &mut self.census];
        self.sides.retain(|&side| *open[side]);
        for (side, open) in open.iter().enumerate() {
            if **open && !self.sides.contains(&side) {
                self.sides.push(side);
            }
        }
        let places = ((ROOM * width / PANEL_WIDTH) as usize).max(1);
        let excess = (self.sides.len() + others).saturating_sub(places).min(self.sides.len());
        self.sides.drain(..excess).for_each(|side| *open[side] = false);
    }
}
