//! Turns a scene's text into its tables, forgiving letter case.

use std::mem::take;

use bevy::tasks::{ParallelSlice, TaskPool};
use serde::Deserialize;
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{
    error::Fault,
    file::{File, VERSION},
    pieces::{self, Piece},
    slips,
};

/// The keys whose values are a person's own words, and keep their letter case.
const FREE_TEXT: [&str; 5] = ["name", "caption", "text", "picture", "mother"];

pub fn read(text: &str) -> Result<File, Fault> {
    let (settings, lists) = pieces::cut(text)?;
    let mut file = read_piece(&settings, text)?;
    let read = |piece| read_piece(piece, text);
    // Most scenes are too short to be worth starting threads for.
    let lists = match lists.len() {
        ..=1 => lists.iter().map(read).collect(),
        _ => lists.par_chunk_map(&TaskPool::new(), 1, |_, piece| read_piece(&piece[0], text)),
    };
    for more in lists {
        file.append(more?);
    }
    Ok(file)
}

fn read_piece(piece: &Piece, whole: &str) -> Result<File, Fault> {
    let text = piece.text(whole);
    let span = |error: &toml::de::Error| error.span().unwrap_or_default();
    let mut table = DeTable::parse(&text)
        .map_err(|error| slips::in_syntax(error.message(), piece.place(span(&error)), whole))?;
    tidy_table(table.get_mut(), piece);
    if let Some(version) = table.get_ref().get("version")
        && let Some(number) = version.get_ref().as_integer()
        && number.as_str().parse() != Ok(VERSION)
    {
        let cause = format!("this Emberpond reads version {VERSION} scenes, not version {number}");
        return Err(Fault::new(version.span(), cause));
    }
    File::deserialize(toml::Deserializer::from(table))
        .map_err(|error| slips::in_meaning(error.message(), span(&error), whole))
}

/// Puts options in lower case, and gives everything its place in the whole text.
fn tidy_table(table: &mut DeTable, piece: &Piece) {
    let entries = take(table).into_iter().map(|(key, mut value)| {
        tidy(&mut value, FREE_TEXT.contains(&key.get_ref().as_ref()), piece);
        (Spanned::new(piece.place(key.span()), key.into_inner()), value)
    });
    table.extend(entries);
}

fn tidy(value: &mut Spanned<DeValue>, is_free_text: bool, piece: &Piece) {
    let mut inner = std::mem::replace(value.get_mut(), DeValue::Boolean(false));
    match &mut inner {
        DeValue::String(word) if !is_free_text => *word = word.trim().to_lowercase().into(),
        DeValue::Table(table) => tidy_table(table, piece),
        DeValue::Array(items) => items.iter_mut().for_each(|item| tidy(item, false, piece)),
        _ => {}
    }
    *value = Spanned::new(piece.place(value.span()), inner);
}
