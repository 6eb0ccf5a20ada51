//! The real binary, kept away from the user's own files and display.

use std::{
    path::PathBuf,
    process::{Command, Output},
};

use tempfile::TempDir;

/// An empty folder in which the real binary runs, with no display.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A folder that holds `scene.toml`.
    pub fn with_scene(text: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        std::fs::write(folder.path("scene.toml"), text).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_emberpond"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        for variable in
            ["DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "CARGO_MANIFEST_DIR"]
        {
            command.env_remove(variable);
        }
        // Preferences stay in the folder, and no test makes a sound or reads the user's own.
        command.env("HOME", self.0.path()).env("XDG_CONFIG_HOME", self.path("config"));
        command.env("XDG_DATA_HOME", self.path("data"));
        command
            .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"))
            .env("XDG_RUNTIME_DIR", self.0.path());
        command
    }

    /// Returns what it printed.
    #[track_caller]
    pub fn succeeds(&self, arguments: &str) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    /// Returns its message.
    #[track_caller]
    pub fn fails(&self, arguments: &str, expected: i32) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let message = String::from_utf8(stderr).unwrap();
        assert_eq!((status.code(), stdout.len()), (Some(expected), 0), "{message}");
        message
    }
}
