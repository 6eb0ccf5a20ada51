//! Puts the parser's messages in a scene's own terms, and names the slips that people often make.

use std::ops::Range;

use itertools::Itertools;
use regex::bytes::RegexBuilder;

use super::{error::Fault, file::File};
use crate::spelling;

/// A pattern in a line that does not parse, and what is then wrong with it.
const SYNTAX: [(&str, &str); 11] = [
    ("“|”|‘|’", "quotes must be straight, as in \"this\""),
    ("\u{a0}", "this line has a no-break space; type a plain one"),
    ("−|–", "a minus must be a plain -"),
    (r#"= *"[^"]*\\"#, "a backslash needs single quotes, as in 'C:\\pictures\\me.png'"),
    (r"= *\(", "a pair goes in square brackets, as in [1.5, -2]"),
    (r"[=\[,] *#[0-9a-fA-F]{3}", "a colour needs quotes, as in \"#ff2a6d\""),
    (r"= *-?[0-9]+,[0-9]", "decimals take a point, and a number has no commas"),
    (r"[-=\[, ]\.[0-9]|[0-9]\.($|[ ,\]])", "a point needs a digit on both sides, as in 0.5"),
    (r"= *\[.*[0-9] +-?[0-9]", "the numbers in a list need commas between them"),
    (r"= *-?[0-9.]+ *[a-df-z%]", "a number takes no unit"),
    UNCLOSED,
];
const UNCLOSED: (&str, &str) = (r"= *\[[^\]]*[^\],\[ ] *$", "this list has no closing ]");

/// The same for a line that parses, but is not of the shape that its key wants.
const SHAPES: [(&str, &str); 5] = [
    (
        r"^(\[firework\]|\[\[fireworks\]\])",
        "write [[firework]] for a launch, or [fireworks] for the settings",
    ),
    (
        r"^\[\[(world|life|look|shell(\.[^.\]]+)?)\]\]",
        "this is a single table; write its header in [ ]",
    ),
    (r"^\[\[shell\..*\.split\]\]", "a split needs a layer of stars before it"),
    (
        r"^\[(ball|cell|crowd|wall|.*\.stars|.*\.split)\]",
        "this is one of a list; write its header in [[ ]]",
    ),
    (
        r#"^colours *= *\[? *["']"#,
        "colours are a list of schemes, as in [[\"#ffd9a0\", \"#58b4ff\"]]",
    ),
];

/// Serde's words and ours. The keys that only a save has are not offered.
const TERMS: [(&str, &str); 15] = [
    ("unknown field", "unknown key"),
    ("missing field", "missing key"),
    ("unknown variant", "unknown option"),
    ("invalid type: map", "found a table"),
    ("invalid type: sequence", "found a list"),
    ("invalid type:", "found the"),
    ("expected a sequence", "expected a list"),
    ("expected f64", "expected a number"),
    ("expected u64", "expected a whole number"),
    ("expected i64", "expected a whole number"),
    ("wanted string or table", "expected the name of an option, in quotes"),
    (", `saved`", ""),
    (", `flying`, `founder`, `resting`", ""),
    (", `state`", ""),
    (", `figure`", ""),
];

pub fn in_syntax(message: &str, span: Range<usize>, text: &str) -> Fault {
    let line = line_round(span.start, text);
    // A list that is left open fails only on the next line.
    let before = line_round(text[..line.start].trim_end().len(), text);
    let is_key = text[line.clone()].contains('=') || text[line.clone()].starts_with('[');
    let unclosed = advice(&[UNCLOSED], &text[before.clone()]);
    match unclosed.filter(|_| is_key || text[line.clone()].trim().is_empty()) {
        Some(cause) => Fault::new(before, cause),
        None => Fault::new(span, advice(&SYNTAX, &text[line]).unwrap_or(message)),
    }
}

pub fn in_meaning(message: &str, span: Range<usize>, text: &str) -> Fault {
    let line = &text[line_round(span.start, text)];
    let is_misshapen = ["invalid type", "expected"].iter().any(|start| message.starts_with(start));
    if is_misshapen && let Some(cause) = advice(&SHAPES, line) {
        return Fault::new(span, cause);
    }
    let cause = TERMS.iter().fold(message.to_owned(), |cause, (from, to)| cause.replace(from, to));
    let hint = hint_for_unknown(&cause).unwrap_or_default();
    Fault::new(span, cause + &hint)
}

fn line_round(place: usize, text: &str) -> Range<usize> {
    let (before, after) = text.split_at(text.floor_char_boundary(place));
    before.rfind('\n').map_or(0, |end| end + 1)
        ..before.len() + after.find('\n').unwrap_or(after.len())
}

fn advice(slips: &[(&str, &'static str)], line: &str) -> Option<&'static str> {
    let fits = |pattern| {
        let pattern = RegexBuilder::new(pattern).unicode(false).build();
        pattern.expect("the pattern is valid").is_match(line.trim().as_bytes())
    };
    slips.iter().find(|(pattern, _)| fits(pattern)).map(|&(_, advice)| advice)
}

/// Serde quotes an unknown word first, and then all the known ones.
fn hint_for_unknown(cause: &str) -> Option<String> {
    let mut quoted = cause.strip_prefix("unknown ")?.split('`').skip(1).step_by(2);
    let unknown = quoted.next()?;
    let settings = toml::Table::try_from(File::default()).ok()?;
    let homes = settings.iter().filter(|(_, table)| table.get(unknown).is_some());
    let homes = homes.map(|(name, _)| format!("[{name}]")).join(" or ");
    if settings.get(unknown).is_some_and(|value| !value.is_table()) {
        Some("; it belongs at the top, before any table".into())
    } else if !homes.is_empty() {
        Some(format!("; it belongs under {homes}"))
    } else {
        let nearest = spelling::nearest(unknown, quoted)?;
        Some(format!("; did you mean `{nearest}`?"))
    }
}
