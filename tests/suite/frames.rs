//! Runs of frames, drawn with no window.

use bevy::{
    prelude::*,
    render::{
        Render, RenderApp,
        render_resource::{BufferDescriptor, BufferUsages},
        renderer::RenderDevice,
    },
};
use emberpond::{capture::Studio, scene::Scene, view::Calm};
use image::RgbImage;

use crate::support::*;

const SIZE: UVec2 = UVec2::new(192, 108);

/// The mean relative luminance of each ninth of a picture.
fn luminances(picture: &RgbImage) -> [f32; 9] {
    let mut sums = [0.0; 9];
    for (x, y, pixel) in picture.enumerate_pixels() {
        let tile = 3 * (3 * y / SIZE.y) + 3 * x / SIZE.x;
        sums[tile as usize] += Color::srgb_u8(pixel[0], pixel[1], pixel[2]).luminance();
    }
    sums.map(|sum| 9.0 * sum / SIZE.element_product() as f32)
}

/// The frames at which a rise of at least `step` has been followed by a fall as large.
fn flashes(levels: impl Iterator<Item = f32>, step: f32) -> Vec<usize> {
    let (mut extreme, mut risen, mut found) = (f32::MAX, false, Vec::new());
    for (frame, level) in levels.enumerate() {
        extreme = if risen { extreme.max(level) } else { extreme.min(level) };
        if (level - extreme).abs() >= step {
            found.extend(risen.then_some(frame));
            (extreme, risen) = (level, !risen);
        }
    }
    found
}

fn pictures(scene: &Scene, calm: bool, start: u64, frames: usize) -> Vec<RgbImage> {
    let mut studio = Studio::new(scene, SIZE).unwrap();
    studio.app.insert_resource(Calm(calm));
    studio.skip(start).unwrap();
    (0..frames).map(|_| studio.shoot(2).unwrap()).collect()
}

fn film(scene: &Scene, calm: bool, start: u64, frames: usize) -> Vec<[f32; 9]> {
    pictures(scene, calm, start, frames).iter().map(luminances).collect()
}

/// WCAG 2 counts changes of a tenth of full luminance. This counts those a quarter of that size.
const FLASH: f32 = 0.025;

fn most_flashes_in_a_second(film: &[[f32; 9]]) -> usize {
    let in_tile = |tile: usize| {
        let frames = flashes(film.iter().map(|frame| frame[tile]), FLASH);
        frames
            .iter()
            .map(|first| frames.iter().filter(|frame| (*first..first + 30).contains(frame)).count())
            .max()
    };
    (0..9).filter_map(in_tile).max().unwrap_or(0)
}

#[test]
fn the_sky_flashes_at_most_three_times_a_second_in_a_finale_or_a_barrage_on_one_spot() {
    let finale = film(&Scene::load("festival".as_ref(), None).unwrap(), false, 50 * 60, 210);
    assert!((1..=3).contains(&most_flashes_in_a_second(&finale)));

    let dud = "[shell.dud]\nflash = 1\n[[shell.dud.stars]]\ncount = 1\n".to_owned();
    let barrage = (0..24)
        .map(|shot| format!("[[firework]]\nshell = 'dud'\ntime = {}\n", f64::from(shot) / 8.0));
    let barrage = scene(&(dud + &String::from_iter(barrage)));
    let [usual, calm] = [false, true].map(|calm| film(&barrage, calm, 40, 90));
    assert!((2..=3).contains(&most_flashes_in_a_second(&usual)));
    assert!(calm.array_windows().all(|[before, after]| (after[4] - before[4]).abs() < FLASH / 4.0));
}

#[test]
fn calm_steadies_a_strobe() {
    let star = scene(
        "[fireworks]\ngravity = 0\n[[shell.one.stars]]\ncount = 1\nspeed = 0\nsize = 0.8\nlife = 9\nstrobe = 5\n\
         [[firework]]\nshell = 'one'",
    );
    let blinks =
        |calm| flashes(film(&star, calm, 120, 31).iter().map(|frame| frame[4]), FLASH).len();
    assert!((4..=6).contains(&blinks(false)));
    assert_eq!(blinks(true), 0);
}

#[test]
fn calm_steadies_the_glitter_of_bursts_and_of_trails() {
    let burst = "[look]\nsparks = 0\n[[shell.one.stars]]\nlife = 0.3\nspeed = 20\nglitter = 0.05";
    let trails =
        "[[shell.one.stars]]\npattern = 'fan'\ncount = 5\nlife = 9\ntrail = 1\nglitter = 1";
    for shell in [burst, trails] {
        let text = format!(
            "[fireworks]\ngravity = 0\n[shell.one]\ntail = 0\n{shell}\n[[firework]]\nshell = 'one'"
        );
        let [usual, calm] = [false, true].map(|calm| {
            let film = pictures(&scene(&text), calm, 0, 90);
            let levels = |at: usize| film.iter().map(move |picture| picture.as_raw()[at].into());
            (0..film[0].len()).filter(|&at| flashes(levels(at), 20.0).len() >= 3).count()
        });
        // A steady speck that drifts over a pixel can still make it blink.
        assert!(usual > 200 && calm < usual / 20, "{usual} and {calm}");
    }
}

#[test]
fn a_film_is_the_same_however_many_frames_were_drawn_before_it() {
    let finale = Scene::load("festival".as_ref(), None).unwrap();
    let [first, second] = [0, 3].map(|idle| {
        let mut studio = Studio::new(&finale, SIZE).unwrap();
        (0..idle).for_each(|_| studio.advance(0).unwrap());
        studio.skip(52 * 60).unwrap();
        Vec::from_iter((0..40).flat_map(|_| studio.shoot(3).unwrap().into_raw()))
    });
    // Specks are added in any order and each sum is rounded, but a moved speck changes a level by 200.
    let furthest = first.iter().zip(&second).map(|(a, b)| a.abs_diff(*b)).max();
    assert!(furthest <= Some(25), "{furthest:?}");
}

#[test]
fn no_part_of_a_frame_is_left_over_from_the_one_before() {
    let text = "[look]\nglitter = 0\n[fireworks]\nshow = 'festival'\n[[crowd]]\ncount = 20";
    let mut studio = Studio::new(&scene(text), SIZE).unwrap();
    studio.skip(51 * 60).unwrap();
    for frame in 0..30 {
        let [first, again] = [6, 0].map(|ticks| studio.shoot(ticks).unwrap());
        assert!(first == again, "frame {frame}");
    }
}

#[test]
fn a_frame_in_which_the_adapter_fails_gives_its_error_and_no_picture() {
    let mut studio = Studio::new(&scene(""), SIZE).unwrap();
    studio.app.sub_app_mut(RenderApp).add_systems(Render, |device: Res<RenderDevice>| {
        let (label, usage) = (Some("too large"), BufferUsages::VERTEX);
        device.create_buffer(&BufferDescriptor {
            label,
            size: 1 << 60,
            usage,
            mapped_at_creation: false,
        });
    });
    let failure = studio.shoot(0).map(drop).unwrap_err().to_string();
    assert!(failure.contains("too large"), "{failure}");
}

#[test]
fn trails_are_the_same_at_any_frame_rate() {
    let willow = scene("[look]\nglitter = 0\n[[firework]]\nshell = 'willow'");
    let [slow, fast] = [6, 1].map(|ticks| {
        let mut studio = Studio::new(&willow, SIZE).unwrap();
        (0..210 / ticks).for_each(|_| studio.advance(ticks).unwrap());
        studio.shoot(0).unwrap()
    });
    assert!(slow.iter().filter(|&&level| level > 100).count() > 200);
    assert!(slow.iter().zip(fast.iter()).all(|(a, b)| a.abs_diff(*b) <= 2));
}

#[test]
fn glitter_stands_still_while_time_does() {
    let mut studio =
        Studio::new(&scene("[look]\nsparks = 0\n[[firework]]\nshell = 'willow'"), SIZE).unwrap();
    (0..25).for_each(|_| studio.advance(4).unwrap());
    let [first, second, later] = [0, 0, 6].map(|ticks| studio.shoot(ticks).unwrap());
    assert!(first.iter().any(|&level| level > 150));
    assert!(first.iter().zip(second.iter()).all(|(a, b)| a.abs_diff(*b) <= 2));
    assert!(first.iter().zip(later.iter()).any(|(a, b)| a.abs_diff(*b) > 50));
}

#[test]
fn long_exposure_keeps_a_burst_after_its_sparks_are_gone() {
    let bright = |exposure: bool| {
        let text = format!("[look]\nlong_exposure = {exposure}\n[[firework]]\nshell = 'ring'");
        let mut studio = Studio::new(&scene(&text), SIZE).unwrap();
        (0..35).for_each(|_| studio.advance(6).unwrap());
        studio.shoot(0).unwrap().iter().filter(|&&level| level > 75).count()
    };
    let [with, without] = [true, false].map(bright);
    assert!(with > without + 300, "{with} and {without}");
}
