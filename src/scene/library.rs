//! Finds a scene by name or path.

use std::{fs, io::Read, path::Path};

use include_dir::{Dir, include_dir};
use itertools::Itertools;

use super::{Scene, SceneError, words};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/scenes");

/// The largest scene file, in bytes.
const FILE_SIZE: u64 = 512 << 20;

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
        let mut bytes = Vec::new();
        fs::File::open(source)
            .and_then(|file| file.take(FILE_SIZE + 1).read_to_end(&mut bytes))
            .map_err(|error| {
                let names = built_in().iter().map(|(name, _)| name).join(", ");
                SceneError::new(
                    &label,
                    format!("cannot read it: {error}. The built-in scenes are {names}"),
                )
            })?;
        if bytes.len() as u64 > FILE_SIZE {
            return Err(SceneError::new(
                &label,
                format!("a scene file may be at most {} MiB", FILE_SIZE >> 20),
            ));
        }
        match encoding_rs::UTF_8.decode(&bytes) {
            (text, _, false) => Self::parse(&label, &text, seed),
            (_, _, true) => {
                Err(SceneError::new(&label, "this is not UTF-8 text; save it as UTF-8"))
            }
        }
    }
}
