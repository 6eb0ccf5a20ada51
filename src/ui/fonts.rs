//! Borrows the system's fonts for scripts that egui's own lack.

use std::collections::HashSet;

use bevy_egui::egui::{
    self, FontData, FontFamily, FontId,
    epaint::text::{FontInsert, FontPriority, InsertFontFamily},
};

use crate::scene::figures::font_with;

/// Makes `text` readable in the frames to come, as far as the system's fonts allow.
pub fn cover(context: &egui::Context, text: &str) {
    let lacks = |&character: &char| {
        !context.fonts_mut(|fonts| fonts.has_glyph(&FontId::default(), character))
    };
    let is_new = |&character: &char| {
        context.data_mut(|data| {
            data.get_temp_mut_or_default::<HashSet<char>>(egui::Id::NULL).insert(character)
        })
    };
    // One a frame, since the font that has it probably has the rest.
    let missing = text.chars().filter(|character| !character.is_ascii()).filter(lacks).find(is_new);
    if let Some((character, (bytes, index))) = missing.zip(missing.and_then(font_with)) {
        let family =
            InsertFontFamily { family: FontFamily::Proportional, priority: FontPriority::Lowest };
        let data = FontData { index, ..FontData::from_owned(bytes) };
        context.add_font(FontInsert::new(&format!("for {character}"), data, vec![family]));
    }
}
