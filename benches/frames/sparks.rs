//! The processor's time for one tick and one frame of sparks, beside a `Sprite` for each.
//!
//! The wait for the graphics adapter is left out, and the canvas is tiny, so that a software
//! renderer's own work does not count for either side.

use std::time::Instant;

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

use crate::{Result, median, row};

const SIZE: UVec2 = UVec2::new(64, 36);
const PER_SHELL: usize = 5000;

pub fn sparks() -> Result<()> {
    for count in [10_000, 50_000, 100_000] {
        let shell =
            format!("[[shell.lasting.stars]]\ncount = {PER_SHELL}\nlife = 60\nweight = 0.1\n");
        let text = shell + &"[[firework]]\nshell = 'lasting'\n".repeat(count / PER_SHELL);
        let scene = Scene::parse("sparks", &text, None)?;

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

fn frame_ms(mut studio: Studio) -> Result<f64> {
    studio.skip(90)?;
    let mut times = Vec::new();
    for _ in 0..40 {
        studio.settle();
        let start = Instant::now();
        studio.advance(1)?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    Ok(median(times.split_off(10)))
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
