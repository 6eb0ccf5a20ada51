//! The real window on a virtual display, driven by real input.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    sync::{Mutex, MutexGuard, PoisonError},
    thread::sleep,
    time::{Duration, Instant},
};

use crate::support::*;

const SIZE: [usize; 2] = [900, 540];
const PATIENCE: Duration = Duration::from_secs(60);
/// The part of the window that shows only the pond: left, top, right, bottom.
const POND: [usize; 4] = [60, 70, 840, 480];

/// Software rendering takes every core, so windows take turns.
static TURN: Mutex<()> = Mutex::new(());

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

struct Desktop {
    toy: Option<Process>,
    _server: Process,
    display: String,
    folder: Folder,
    _turn: MutexGuard<'static, ()>,
}

impl Desktop {
    fn new(scene: &str) -> Self {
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
            _turn: turn,
        }
    }

    fn command(&self, options: &str) -> Command {
        let mut command =
            self.folder.command(&format!("scene.toml --size {}x{} {options}", SIZE[0], SIZE[1]));
        command.env("DISPLAY", &self.display);
        command
    }

    /// Opens the window and waits until both the water and the toolbar show.
    fn playing(scene: &str) -> Self {
        Self::new(scene).restarted()
    }

    fn restarted(self) -> Self {
        let mut desktop = self;
        desktop.toy = None;
        desktop
            .wait("an empty screen", |desktop| desktop.brighter(0, [0, 0, SIZE[0], SIZE[1]]) < 200);
        desktop.toy = Some(Process(desktop.command("--quality high").spawn().unwrap()));
        desktop.wait("the first frame", |desktop| {
            desktop.brighter(8, POND) > 0 && desktop.brighter(150, [0, 505, 900, 540]) > 0
        });
        desktop.input("search --name Emberpond windowfocus --sync");
        desktop
    }

    fn input(&self, commands: &str) {
        let status = Command::new("xdotool")
            .args(commands.split(' '))
            .env("DISPLAY", &self.display)
            .status();
        assert!(status.expect("xdotool is needed; scripts/test installs it").success());
    }

    /// How many pixels of an area have a channel above `level`.
    fn brighter(&self, level: u8, [left, top, right, bottom]: [usize; 4]) -> usize {
        let file = std::fs::read(self.folder.path("Xvfb_screen0")).unwrap();
        let pixels = file[file.len() - 4 * SIZE[0] * SIZE[1]..].as_chunks::<4>().0;
        let area = itertools::iproduct!(top..bottom, left..right);
        area.filter(|(y, x)| pixels[y * SIZE[0] + x][..3].iter().any(|&channel| channel > level))
            .count()
    }

    #[track_caller]
    fn wait(&self, what: &str, done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !done(self) {
            assert!(start.elapsed() < PATIENCE, "never saw {what}");
            sleep(Duration::from_millis(20));
        }
    }
}

/// With either kind switched off, whatever shines must be the other.
#[test]
fn a_click_shows_both_sparks_and_glitter_and_then_darkness_again() {
    for (look, what, least) in
        [("glitter = 0", "the ECS's sparks", 1500), ("sparks = 0", "Hanabi's particles", 40)]
    {
        let desktop = Desktop::playing(&format!("[look]\n{look}"));
        assert_eq!(desktop.brighter(150, POND), 0);
        desktop.input("mousemove 450 220 click 1");
        // Well to one side of the rocket's path, so only the burst counts.
        desktop.wait(what, |desktop| {
            desktop.brighter(150, [250, 80, 420, 300]) > least / 4
                && desktop.brighter(150, POND) > least
        });
        desktop.wait("the firework go out", |desktop| desktop.brighter(150, POND) == 0);
    }
}

#[test]
fn the_inspector_edits_a_ball_and_neither_clicks_nor_typing_reach_the_world() {
    let desktop = Desktop::playing(&body("ball", "ball", [0.0, 0.0], [0.0, 0.0], 2.0));
    let (panel, above) = ([640, 0, 900, 60], [230, 110, 390, 170]);
    desktop.input("mousemove 450 250 click 3");
    desktop.wait("the inspector", |desktop| desktop.brighter(180, [612, 5, 660, 30]) > 0);
    let name = desktop.brighter(150, panel);

    // Outside a text field these would hide the interface, close the inspector and pause.
    desktop.input("mousemove 800 46 click 1 sleep 0.5 key h i space");
    desktop.wait("the longer name", |desktop| desktop.brighter(150, panel) > name + 15);
    assert_eq!(desktop.brighter(110, above), 0);
    desktop.input(
        "mousemove 820 168 sleep 0.3 click 1 sleep 0.5 key BackSpace 6 sleep 0.3 key Return",
    );
    desktop.wait("the ball in its new place", |desktop| desktop.brighter(110, above) > 1000);

    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(2) {
        assert_eq!(
            desktop.brighter(150, [420, 130, 600, 400]),
            0,
            "a click on the panel launched a firework"
        );
    }
}

#[test]
fn the_benchmark_prints_a_frame_time_and_exits() {
    let output = Desktop::new("[[crowd]]\ncount = 20").command("--benchmark 5").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(report["frame_ms"].as_f64().unwrap() > 0.0);
}

#[test]
fn holding_makes_a_bigger_shell_dragging_a_volley_and_typing_words() {
    let desktop = Desktop::playing("[fireworks]\ngravity = 0\n[look]\nglitter = 0");
    let dark = || desktop.wait("darkness", |desktop| desktop.brighter(150, POND) == 0);
    // A peony of the usual size stays within 150 pixels of where it bursts.
    desktop.input("mousemove 450 250 mousedown 1 sleep 1.8 mouseup 1");
    desktop.wait("a wide burst", |desktop| desktop.brighter(150, [200, 200, 260, 300]) > 20);
    dark();

    desktop.input(
        "mousemove 150 200 mousedown 1 sleep 0.5 mousemove 450 200 mousemove 750 200 mouseup 1",
    );
    desktop.wait("a volley", |desktop| {
        [60, 380, 700].iter().all(|&x| desktop.brighter(150, [x, 70, x + 140, 300]) > 50)
    });
    dark();

    desktop.input("mousemove 560 521 click 1 sleep 0.5 key H sleep 0.2 key Return");
    let (stems, between) = ([[405, 160, 425, 240], [475, 160, 495, 240]], [435, 150, 465, 175]);
    desktop.wait("the letter", |desktop| {
        stems.iter().all(|&stem| desktop.brighter(150, stem) > 150)
            && desktop.brighter(150, between) == 0
    });
}

#[test]
fn mute_is_remembered() {
    let desktop = Desktop::playing("");
    let file = desktop.folder.path("config/emberpond/settings.toml");
    let says = |line: &str| std::fs::read_to_string(&file).is_ok_and(|text| text.contains(line));
    desktop.input("key m");
    desktop.wait("the saved setting", |_| says("muted = true"));

    let desktop = desktop.restarted();
    desktop.input("key m");
    desktop.wait("it undone", |_| says("muted = false"));
}
