//! Turns a scene's text into its tables, forgiving letter case and explaining misspellings.

use std::{mem::take, ops::Range};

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
};
use crate::spelling;

/// The keys whose values are a person's own words, and keep their letter case.
const FREE_TEXT: [&str; 5] = ["name", "caption", "text", "picture", "mother"];

pub fn read(text: &str) -> Result<File, Fault> {
    let (settings, lists) = pieces::cut(text)?;
    let mut file = read_piece(&settings, text)?;
    let read = |_, piece: &[Piece]| read_piece(&piece[0], text);
    for more in lists.par_chunk_map(&TaskPool::new(), 1, read) {
        file.append(more?);
    }
    Ok(file)
}

fn read_piece(piece: &Piece, whole: &str) -> Result<File, Fault> {
    let text = piece.text(whole);
    let span = |error: &toml::de::Error| error.span().unwrap_or_default();
    let mut table = DeTable::parse(&text)
        .map_err(|error| explain(error.message(), piece.place(span(&error)), whole))?;
    tidy_table(table.get_mut(), piece);
    if let Some(version) = table.get_ref().get("version")
        && let Some(number) = version.get_ref().as_integer()
        && number.as_str().parse() != Ok(VERSION)
    {
        let cause = format!("this Emberpond reads version {VERSION} scenes, not version {number}");
        return Err(Fault::new(version.span(), cause));
    }
    File::deserialize(toml::Deserializer::from(table))
        .map_err(|error| explain(error.message(), span(&error), whole))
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

/// The parser's message in a scene's own terms, with a hint if there is a likely slip.
fn explain(message: &str, span: Range<usize>, text: &str) -> Fault {
    let terms = [
        ("unknown field", "unknown key"),
        ("missing field", "missing key"),
        ("unknown variant", "unknown option"),
        ("expected f64", "expected a number"),
        ("expected usize", "expected a whole number"),
        ("expected u64", "expected a whole number"),
        ("expected i64", "expected a whole number"),
        ("map, expected a sequence", "one table, expected a list; write its header in [[ ]]"),
    ];
    let cause = terms.iter().fold(message.to_owned(), |cause, (from, to)| cause.replace(from, to));
    let hint = nearest_word(&cause).map(|word| format!("; did you mean `{word}`?"));
    let around = &text.as_bytes()[span.start.saturating_sub(1)..(span.end + 2).min(text.len())];
    let comma = around
        .array_windows()
        .any(|[a, b, c]| a.is_ascii_digit() && *b == b',' && c.is_ascii_digit());
    let hint = hint.or_else(|| {
        (comma && !cause.contains("point")).then(|| "; decimals take a point, not a comma".into())
    });
    Fault::new(span, cause + &hint.unwrap_or_default())
}

/// Serde quotes an unknown word first and then all the known ones.
fn nearest_word(message: &str) -> Option<&str> {
    let mut quoted = message.strip_prefix("unknown ")?.split('`').skip(1).step_by(2);
    let unknown = quoted.next()?.to_lowercase();
    spelling::nearest(&unknown, quoted)
}
