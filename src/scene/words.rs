//! Turns a scene's text into its tables, forgiving letter case and explaining misspellings.

use serde::Deserialize;
use toml::de::{DeTable, DeValue};

use super::{
    error::Fault,
    file::{File, VERSION},
};
use crate::sim::limits;

/// The keys whose values are a person's own words, and keep their letter case.
const FREE_TEXT: [&str; 5] = ["name", "caption", "text", "picture", "mother"];

pub fn read(text: &str) -> Result<File, Fault> {
    let mut table = DeTable::parse(text).map_err(|error| explain(&error, text))?;
    if let Some(version) = table.get_ref().get("version")
        && let Some(number) = version.get_ref().as_integer()
        && number.as_str().parse() != Ok(VERSION)
    {
        let cause = format!("this Emberpond reads version {VERSION} scenes, not version {number}");
        return Err(Fault::new(version.span(), cause));
    }
    lower_case_options(table.get_mut());
    File::deserialize(toml::Deserializer::from(table)).map_err(|error| explain(&error, text))
}

fn lower_case_options(table: &mut DeTable) {
    fn lower(value: &mut DeValue) {
        match value {
            DeValue::String(word) => *word = word.trim().to_lowercase().into(),
            DeValue::Table(table) => lower_case_options(table),
            DeValue::Array(items) => items.iter_mut().for_each(|item| lower(item.get_mut())),
            _ => {}
        }
    }
    for (key, value) in table.iter_mut() {
        if !(value.get_ref().is_str() && FREE_TEXT.contains(&key.get_ref().as_ref())) {
            lower(value.get_mut());
        }
    }
}

fn explain(error: &toml::de::Error, text: &str) -> Fault {
    let span = error.span().unwrap_or_default();
    let cause = error
        .message()
        .replace("field", "key")
        .replace("variant", "option")
        .replace("f64", "a number");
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
    limits::nearest(&unknown, quoted)
}
