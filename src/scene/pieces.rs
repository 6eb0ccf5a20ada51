//! Cuts a scene's text into pieces that can be parsed apart.
//!
//! A parsed document takes some thirty times the memory of its text. So a scene's long lists are
//! taken a few entries at a time, and a file that is past a limit is refused before any is parsed.

use std::ops::Range;

use toml_parser::{Source, lexer::TokenKind};

use super::error::Fault;
use crate::sim::limits;

/// The tables that come in long lists: each one's name, its limit, and what the limit counts.
const LISTS: [(&str, usize, &str); 7] = [
    ("ball", limits::BODIES, "bodies"),
    ("cell", limits::BODIES, "bodies"),
    ("wall", limits::WALLS, "walls"),
    ("firework", limits::FIREWORKS, "fireworks"),
    ("flying", 4 * limits::BODIES, "rockets, sparks and embers"),
    ("founder", 2 * limits::BODIES, "founders"),
    ("resting", 8 * limits::BODIES, "resting contacts"),
];

/// A piece of lists ends at the first entry after this many words and signs...
const BATCH: usize = 20_000;
/// ...and no piece may have more than this many.
const LONGEST: usize = 16_000_000;

/// Whole tables from here and there in a text.
#[derive(Default)]
pub struct Piece {
    /// Each stretch of the text, after the place in the piece at which it starts.
    stretches: Vec<(usize, Range<usize>)>,
    tokens: usize,
}

impl Piece {
    pub fn text(&self, whole: &str) -> String {
        self.stretches.iter().map(|(_, stretch)| &whole[stretch.clone()]).collect()
    }

    /// Where a span of the piece lies in the whole text.
    pub fn place(&self, span: Range<usize>) -> Range<usize> {
        let before = self.stretches.partition_point(|&(start, _)| start <= span.start);
        let last = self.stretches[..before].last();
        let shift = last.map_or(0, |(start, stretch)| stretch.start - start);
        span.start + shift..span.end + shift
    }

    fn add(&mut self, token: Range<usize>) -> Result<(), Fault> {
        self.tokens += 1;
        if self.tokens > LONGEST {
            let cause = "this is too much for one table; write a long list as [[ball]] tables";
            return Err(Fault::new(token, cause));
        }
        match self.stretches.last_mut() {
            Some((_, stretch)) if stretch.end == token.start => stretch.end = token.end,
            last => {
                let length = last.map_or(0, |(start, stretch)| *start + stretch.len());
                self.stretches.push((length, token));
            }
        }
        Ok(())
    }
}

/// Everything but the long lists, and then the pieces of those.
pub fn cut(text: &str) -> Result<(Piece, Vec<Piece>), Fault> {
    let (mut settings, mut lists) = (Piece::default(), Vec::<Piece>::new());
    let mut counts = [0; LISTS.len()];
    let (mut depth, mut line_is_blank, mut in_list) = (0usize, true, false);

    for token in Source::new(text).lex() {
        let span = token.span().start()..token.span().end();
        if token.kind() == TokenKind::LeftSquareBracket && depth == 0 && line_is_blank {
            let header = header(&text[span.start..]);
            let starts_entry = header.is_some_and(|(_, starts_entry)| starts_entry);
            if let Some((list, true)) = header {
                let (_, limit, what) = LISTS[list];
                counts[list] += 1;
                if counts[list] > limit {
                    return Err(Fault::too_many(span, limit, what));
                }
            }
            in_list = header.is_some();
            if in_list && lists.last().is_none_or(|last| starts_entry && last.tokens >= BATCH) {
                lists.push(Piece::default());
            }
        }
        match token.kind() {
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                depth = depth.saturating_sub(1);
            }
            _ => {}
        }
        line_is_blank = token.kind() == TokenKind::Newline
            || (line_is_blank && token.kind() == TokenKind::Whitespace);
        lists.last_mut().filter(|_| in_list).unwrap_or(&mut settings).add(span)?;
    }
    Ok((settings, lists))
}

/// The list that the header at the start of `text` belongs to, and whether it starts an entry.
fn header(text: &str) -> Option<(usize, bool)> {
    let key = text.trim_start_matches(['[', ' ', '\t', '"', '\'']);
    let (name, rest) = key.split_at(key.find(|letter: char| !letter.is_ascii_lowercase())?);
    let list = LISTS.iter().position(|&(known, ..)| known == name)?;
    let is_whole_key = rest.trim_start_matches([' ', '\t', '"', '\'']).starts_with(']');
    Some((list, text.starts_with("[[") && (is_whole_key || name == "resting")))
}
