//! Writing files so that no failure or kill, and no clash of names, loses an earlier one.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use directories::ProjectDirs;
use tempfile::NamedTempFile;

/// A file in the making, beside the place that it is meant for.
pub struct Draft {
    file: BufWriter<NamedTempFile>,
    path: PathBuf,
}

impl Draft {
    /// Make it before the work that fills it, so that a bad path fails early.
    pub fn new(path: &Path) -> io::Result<Self> {
        // A link stays a link, and what it leads to is replaced.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let earlier = path.metadata().ok();
        match &earlier {
            Some(file) if !file.is_file() => Err(io::Error::other("it is not an ordinary file")),
            Some(file) if file.permissions().readonly() => Err(io::Error::other("it is read-only")),
            _ => Ok(()),
        }?;
        // The usual way to make one would leave it readable by its owner alone.
        let file = tempfile::Builder::new()
            .prefix("emberpond-")
            .suffix(".part")
            .make_in(path.parent().unwrap_or(&path), |path| File::create_new(path))?;
        if let Some(earlier) = earlier {
            // Not every file system has permissions.
            _ = file.as_file().set_permissions(earlier.permissions());
        }
        Ok(Self { file: BufWriter::new(file), path })
    }

    pub fn writer(&mut self) -> &mut (impl Write + io::Seek + use<>) {
        &mut self.file
    }

    /// For another program to write to.
    pub fn temporary_path(&self) -> &Path {
        self.file.get_ref().path()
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

/// Makes an empty file in the current folder under the first free name, so that none is overwritten.
pub fn claim(extension: &str) -> io::Result<PathBuf> {
    let mut number = 1;
    loop {
        let path = std::path::absolute(format!("emberpond-{number}.{extension}"))?;
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            made => return made.map(|_| path),
        }
    }
}

/// The path of one of the user's own files, whose folder is made if need be.
pub fn own(folder: fn(&ProjectDirs) -> &Path, name: &str) -> io::Result<PathBuf> {
    let folders = ProjectDirs::from("", "", "emberpond")
        .ok_or_else(|| io::Error::other("there is no home folder"))?;
    std::fs::create_dir_all(folder(&folders))?;
    Ok(folder(&folders).join(name))
}
