//! Frames of the real window at 1280×720, with vsync off.

use std::{f64::consts::PI, io::Write, process::Command};

use bevy::{
    audio::AudioPlugin, log::LogPlugin, prelude::*, window::PresentMode, winit::WinitSettings,
};

use crate::{Result, median, row};

/// The argument with which this program is the bare Bevy window.
pub const BARE: &str = "bare-window";
const FRAMES: usize = 200;
const COVER: f64 = 0.12;

fn frame_ms(command: &mut Command) -> Result<f64> {
    let output = command.output()?;
    let report: serde_json::Value = serde_json::from_slice(&output.stdout)
        .map_err(|_| String::from_utf8_lossy(&output.stderr).into_owned())?;
    Ok(report["frame_ms"].as_f64().ok_or("no frame time")?)
}

fn toy(scene: &str, options: &str) -> Result<f64> {
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(scene.as_bytes())?;
    frame_ms(
        Command::new(env!("CARGO_BIN_EXE_emberpond")).arg(file.path()).args(options.split(' ')),
    )
}

pub fn field() -> Result<()> {
    let crowd = |count: u32, options: &str| {
        let radius = (COVER * 32.0 * 18.0 / (PI * f64::from(count))).sqrt();
        let scene = format!(
            "[look]\nstyle = 'raw'\nkernel = 'soft'\n\
             [[crowd]]\nkind = 'ball'\ncount = {count}\nradius = {radius}\nspeed = {}",
            10.0 * radius
        );
        toy(&scene, &format!("--quality high --benchmark {options}"))
    };
    let plain = crowd(1000, "3 --plain-sum")?;
    row("raw, 1,000 bodies, plain sum", plain, "");
    let thousand = crowd(1000, "200")?;
    row("raw, 1,000 bodies", thousand, &format!("{:.0}× as fast (target 200×)", plain / thousand));
    let more = crowd(10_000, "200")?;
    row(
        "raw, 10,000 bodies",
        more,
        &format!("{:.2}× the time of 1,000 (target 1.5×)", more / thousand),
    );
    row("raw, 100,000 bodies", crowd(100_000, "50")?, "");
    Ok(())
}

pub fn pond() -> Result<()> {
    let (scene, options) =
        (include_str!("../../assets/scenes/pond.toml"), format!("--benchmark {FRAMES}"));
    let bare = frame_ms(Command::new(std::env::current_exe()?).arg(BARE))?;
    row("bare Bevy window", bare, "");
    let empty = toy("", &options)?;
    row("empty scene, auto", empty, "");
    let pond = toy(scene, &options)?;
    row(
        "pond, auto",
        pond,
        &format!("{:.2}× empty (target 2×), {:.2}× bare (target 3×)", pond / empty, pond / bare),
    );
    row("pond, high", toy(scene, &(options + " --quality high"))?, "");
    Ok(())
}

/// A window with one camera, no MSAA and nothing to draw.
pub fn open_bare() {
    let window = Window { present_mode: PresentMode::AutoNoVsync, ..default() };
    let plugins = DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() });
    let mut app = App::new();
    app.add_plugins(plugins.disable::<LogPlugin>().disable::<AudioPlugin>());
    app.world_mut().spawn((Camera2d, Msaa::Off));
    app.insert_resource(WinitSettings::continuous()).add_systems(Last, time_frame).run();
}

fn time_frame(mut times: Local<Vec<f64>>, time: Res<Time<Real>>, mut exit: MessageWriter<AppExit>) {
    times.push(time.delta_secs_f64() * 1e3);
    if times.len() == 2 * FRAMES {
        println!(r#"{{"frame_ms": {}}}"#, median(times.split_off(FRAMES)));
        exit.write(AppExit::Success);
    }
}
