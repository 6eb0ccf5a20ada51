//! Finds a scene by name or path.

use std::{
    fs,
    io::{self, Read},
    path::Path,
};

use include_dir::{Dir, include_dir};
use itertools::Itertools;

use super::{Scene, SceneError, error::Fault, words};
use crate::spelling;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/scenes");

/// The largest scene file, in bytes.
const FILE_SIZE: u64 = 1 << 30;

fn texts() -> impl Iterator<Item = (&'static str, &'static str)> {
    FILES.files().filter_map(|file| file.path().file_stem()?.to_str().zip(file.contents_utf8()))
}

/// The name and caption of each built-in scene, `pond` first.
pub fn built_in() -> Vec<(&'static str, String)> {
    let caption = |text| words::read(text).map(|file| file.caption).unwrap_or_default();
    texts()
        .sorted_by_key(|&(name, _)| (name != "pond", name))
        .map(|(name, text)| (name, caption(text)))
        .collect()
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (fs::File::open(path)?, Vec::new());
    // A pipe does not tell its size beforehand.
    if file.metadata()?.len() > FILE_SIZE
        || file.take(FILE_SIZE + 1).read_to_end(&mut bytes)? as u64 > FILE_SIZE
    {
        return Err(io::Error::other(format!("a scene may be at most {} GiB", FILE_SIZE >> 30)));
    }
    Ok(bytes)
}

fn nearest_scene(unknown: &str) -> String {
    if Path::new(&format!("{unknown}.toml")).is_file() {
        return format!("; did you mean `{unknown}.toml`?");
    }
    let names = || texts().map(|(name, _)| name);
    match spelling::nearest(unknown, names()) {
        Some(name) => format!("; did you mean the built-in scene `{name}`?"),
        None => format!("; the built-in scenes are {}", names().sorted().join(", ")),
    }
}

impl Scene {
    /// Whether it came from a file.
    pub fn is_file(&self) -> bool {
        texts().all(|(name, _)| name != self.name) && Path::new(&self.name).is_file()
    }

    /// The same scene under another name.
    pub fn renamed(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Loads a built-in scene by name, or else a file by path. `seed` overrides the scene's own.
    pub fn load(source: &Path, seed: Option<u64>) -> Result<Self, SceneError> {
        let label = source.display().to_string();
        if let Some((name, text)) = texts().find(|(name, _)| name.eq_ignore_ascii_case(&label)) {
            return Self::parse(name, text, seed);
        }
        let bytes = read(source).map_err(|error| {
            let hint = match error.kind() {
                io::ErrorKind::NotFound => nearest_scene(&label),
                _ => String::new(),
            };
            SceneError::new(&label, format!("cannot read it: {error}{hint}"))
        })?;
        match encoding_rs::UTF_8.decode(&bytes) {
            (text, _, false) => Self::parse(&label, &text, seed),
            (text, _, true) => {
                let place = text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
                let fault = Fault::new(place..place, "this is not UTF-8 text; save it as UTF-8");
                Err(fault.locate(&label, &text))
            }
        }
    }
}
