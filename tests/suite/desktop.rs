//! A virtual display with the real window on it, driven by real input.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    sync::{Mutex, MutexGuard, PoisonError},
    thread::sleep,
    time::{Duration, Instant},
};

use crate::folder::Folder;

const SIZE: [usize; 2] = [900, 540];
const PATIENCE: Duration = Duration::from_secs(60);
/// The part of the window that shows only the pond: left, top, right, bottom.
pub const POND: [usize; 4] = [60, 100, 840, 420];

/// Software rendering takes every core, so windows take turns.
static TURN: Mutex<()> = Mutex::new(());

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Desktop {
    toy: Option<Process>,
    _server: Process,
    display: String,
    pub folder: Folder,
    /// When the toy was last started.
    pub started: Instant,
    _turn: MutexGuard<'static, ()>,
}

impl Desktop {
    pub fn new(scene: &str) -> Self {
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = Folder::with_scene(scene);
        let mut server = Command::new("Xvfb")
            .args([
                "-displayfd",
                "1",
                "-noreset",
                "-nolisten",
                "tcp",
                "-screen",
                "0",
                &format!("{}x{}x24", SIZE[0], SIZE[1]),
            ])
            .arg("-fbdir")
            .arg(folder.path(""))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("Xvfb is needed; scripts/test installs it");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self {
            toy: None,
            _server: Process(server),
            display: format!(":{number}"),
            folder,
            started: Instant::now(),
            _turn: turn,
        }
    }

    pub fn command(&self, options: &str) -> Command {
        let mut command =
            self.folder.command(&format!("scene.toml --size {}x{} {options}", SIZE[0], SIZE[1]));
        // File dialogs fall back on `zenity`, which a test can then stand in for.
        command
            .env("DISPLAY", &self.display)
            .env("PATH", self.folder.path(""))
            .stderr(Stdio::null());
        command
    }

    /// Opens the window and waits until both the water and the toolbar show.
    pub fn playing(scene: &str) -> Self {
        Self::new(scene).restarted()
    }

    pub fn restarted(self) -> Self {
        let mut desktop = self;
        desktop.toy = None;
        desktop
            .wait("an empty screen", |desktop| desktop.brighter(0, [0, 0, SIZE[0], SIZE[1]]) < 200);
        desktop.started = Instant::now();
        desktop.toy = Some(Process(desktop.command("--quality high").spawn().unwrap()));
        desktop.wait("the first frame", |desktop| {
            desktop.brighter(8, POND) > 0 && desktop.brighter(150, [0, 505, 900, 540]) > 0
        });
        desktop.input("search --name Emberpond windowfocus --sync");
        desktop
    }

    /// The hundredths of a second of processor time that the toy uses in the next second.
    pub fn load(&self) -> u64 {
        let used = || {
            let stat = std::fs::read_to_string(format!(
                "/proc/{}/stat",
                self.toy.as_ref().unwrap().0.id()
            ));
            stat.unwrap()
                .split(' ')
                .skip(13)
                .take(2)
                .map(|ticks| ticks.parse::<u64>().unwrap())
                .sum::<u64>()
        };
        let before = used();
        sleep(Duration::from_secs(1));
        used() - before
    }

    pub fn signal(&self, name: &str) {
        let script = format!("kill -{name} {}", self.toy.as_ref().unwrap().0.id());
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    }

    pub fn input(&self, commands: &str) {
        let status = Command::new("xdotool")
            .args(commands.split(' '))
            .env("DISPLAY", &self.display)
            .status();
        assert!(status.expect("xdotool is needed; scripts/test installs it").success());
    }

    /// How many pixels of an area have a channel above `level`.
    pub fn brighter(&self, level: u8, [left, top, right, bottom]: [usize; 4]) -> usize {
        let file = std::fs::read(self.folder.path("Xvfb_screen0")).unwrap();
        let pixels = file[file.len() - 4 * SIZE[0] * SIZE[1]..].as_chunks::<4>().0;
        let area = itertools::iproduct!(top..bottom, left..right);
        area.filter(|(y, x)| pixels[y * SIZE[0] + x][..3].iter().any(|&channel| channel > level))
            .count()
    }

    #[track_caller]
    pub fn wait(&self, what: &str, done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !done(self) {
            assert!(start.elapsed() < PATIENCE, "never saw {what}");
            sleep(Duration::from_millis(20));
        }
    }
}
