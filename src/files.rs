//! Writing a file so that a failure or a kill leaves the earlier one whole.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

/// A file in the making, beside the place that it is meant for.
pub struct Draft {
    file: BufWriter<NamedTempFile>,
    path: PathBuf,
}

impl Draft {
    /// Make it before the work that fills it, so that a bad path fails early.
    pub fn new(path: &Path) -> io::Result<Self> {
        let folder = path.parent().unwrap_or(path);
        // The usual way to make one would leave it readable by its owner alone.
        let file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        Ok(Self { file: BufWriter::new(file), path: path.to_owned() })
    }

    pub fn writer(&mut self) -> &mut (impl Write + io::Seek + use<>) {
        &mut self.file
    }

    /// Puts it in its place.
    pub fn finish(self) -> io::Result<()> {
        let file = self.file.into_inner()?;
        file.as_file().sync_all()?;
        file.persist(&self.path)?;
        Ok(())
    }
}

/// Replaces the file at `path` with `bytes`, or leaves it as it was.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = Draft::new(path)?;
    draft.writer().write_all(bytes)?;
    draft.finish()
}
