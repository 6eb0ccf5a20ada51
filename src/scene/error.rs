//! What is wrong with a scene, and where.

use std::ops::Range;

/// A scene that cannot be used. It reads `file:line: cause`, with the line quoted below.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SceneError(String);

/// The longest stretch of a line that a message quotes, in characters.
const QUOTE: usize = 100;

impl SceneError {
    pub(super) fn new(file: &str, cause: impl std::fmt::Display) -> Self {
        Self(format!("{file}: {cause}"))
    }
}

/// A fault at a range of bytes in a scene's text.
pub(super) struct Fault {
    span: Range<usize>,
    cause: String,
}

impl Fault {
    pub fn new(span: Range<usize>, cause: impl Into<String>) -> Self {
        Self { span, cause: cause.into() }
    }

    pub fn too_many(span: Range<usize>, limit: usize, what: &str) -> Self {
        Self::new(span, format!("a scene may hold at most {limit} {what}"))
    }

    pub fn at_end(cause: &str) -> Self {
        Self::new(usize::MAX..usize::MAX, cause)
    }

    pub fn locate(self, file: &str, text: &str) -> SceneError {
        let line = line_number(text, self.span.start.min(text.trim_end().len()));
        let quoted = text.lines().nth(line - 1).unwrap_or_default().trim();
        let quoted: String =
            quoted.chars().filter(|character| !character.is_control()).take(QUOTE).collect();
        SceneError(format!("{file}:{line}: {}\n  line {line}: {quoted}", self.cause))
    }
}

pub(super) fn line_number(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}
