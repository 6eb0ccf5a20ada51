//! The processor's time for one tick and one frame of sparks, beside a `Sprite` for each.
//!
//! It is the running time of the main thread and of Bevy's pools, as Linux counts it. That leaves
//! out a software renderer's own threads, which stand in for a GPU.

use std::fs;

use bevy::{camera::RenderTarget, prelude::*};
use emberpond::{
    capture::Studio,
    scene::Scene,
    sim::{
        bodies::Position,
        fireworks::{Flame, Particle},
    },
    view::shine,
};

use crate::{Result, row};

pub const SIZE: UVec2 = UVec2::new(64, 36);
const FRAMES: u32 = 40;
const PER_SHELL: usize = 5000;

/// A scene that has this many sparks from its 90th tick on.
pub fn scene(count: usize) -> Result<Scene> {
    let shell = format!("[[shell.lasting.stars]]\ncount = {PER_SHELL}\nlife = 60\nweight = 0.1\n");
    Ok(Scene::parse(
        "sparks",
        &(shell + &"[[firework]]\nshell = 'lasting'\n".repeat(count / PER_SHELL)),
        None,
    )?)
}

pub fn sparks() -> Result<()> {
    for count in [10_000, 50_000, 100_000] {
        let scene = scene(count)?;

        let mut baseline = Studio::empty(SIZE, with_sprites);
        scene.spawn(baseline.app.world_mut());
        let (sprites, ours) = (frame_ms(baseline)?, frame_ms(Studio::new(&scene, SIZE)?)?);
        row(&format!("{count} sparks as sprites"), sprites, "");
        row(
            &format!("{count} sparks"),
            ours,
            &format!("{:.2} of that (target 0.33 at 100,000)", ours / sprites),
        );
    }
    Ok(())
}

/// Milliseconds that our threads have run for.
fn processor_ms() -> Result<f64> {
    let mut nanoseconds = 0.0;
    for thread in fs::read_dir("/proc/self/task")? {
        let thread = thread?.path();
        if thread.ends_with(std::process::id().to_string())
            || fs::read_to_string(thread.join("comm"))?.contains("Task P")
        {
            nanoseconds += fs::read_to_string(thread.join("schedstat"))?
                .split(' ')
                .next()
                .unwrap_or_default()
                .parse::<f64>()?;
        }
    }
    Ok(nanoseconds / 1e6)
}

pub fn frame_ms(mut studio: Studio) -> Result<f64> {
    studio.skip(90)?;
    let mut run =
        |frames| (0..frames).try_for_each(|_| studio.advance(1).map(|()| studio.settle()));
    run(10)?;
    let start = processor_ms()?;
    run(FRAMES)?;
    Ok((processor_ms()? - start) / f64::from(FRAMES))
}

fn with_sprites(app: &mut App, canvas: Handle<Image>) {
    app.register_required_components::<Flame, Sprite>().add_systems(Update, place_sprites);
    app.world_mut().spawn((Camera2d, Msaa::Off, RenderTarget::from(canvas)));
}

fn place_sprites(mut sparks: Query<(&Position, &Particle, &Flame, &mut Transform, &mut Sprite)>) {
    for (position, spark, flame, mut transform, mut sprite) in &mut sparks {
        transform.translation = position.0.as_vec2().extend(0.0);
        sprite.color = LinearRgba::from_vec3(shine(spark, flame, false).0).into();
    }
}
