//! Pixels from `render`, against a plain sum on the CPU.

use bevy::math::DVec2;
use emberpond::{
    capture::Studio,
    physics::search::Circle,
    sim::bodies::{Metaball, Position},
    view::Lens,
};
use image::{AnimationDecoder, RgbImage, codecs::gif::GifDecoder};

use crate::support::*;

const SIZE: [u32; 2] = [640, 360];

fn render(scene: &str, seconds: f64) -> RgbImage {
    let folder = Folder::with_scene(scene);
    folder.succeeds(&format!(
        "render scene.toml --seconds {seconds} --size {}x{} --output a.png",
        SIZE[0], SIZE[1]
    ));
    let picture = image::open(folder.path("a.png")).unwrap().into_rgb8();
    assert_eq!(picture.dimensions(), SIZE.into());
    picture
}

fn brightness(picture: &RgbImage, x: u32, y: u32) -> u8 {
    picture[(x, y)].0.into_iter().max().unwrap()
}

/// The share of pixels that are within 4/255 of the full sum, through each of `lenses`.
fn shares_exact<const N: usize>(kernel: &str, bodies: &str, lenses: [Lens; N]) -> [f64; N] {
    let text = format!("[look]\nstyle = 'raw'\nkernel = '{kernel}'\n{bodies}");
    let mut studio = Studio::new(&scene(&text), SIZE.into()).unwrap();
    let world = studio.app.world_mut();
    let circles: Vec<Circle> = world
        .query::<(&Position, &Metaball)>()
        .iter(world)
        .map(|(position, ball)| ball.circle(position))
        .collect();
    let term = |offset: DVec2| match kernel {
        "soft" => offset.length_squared().recip(),
        "sharp" => offset.length_squared().powi(-2),
        _ => offset.element_product().abs().recip(),
    };

    lenses.map(|lens| {
        studio.app.insert_resource(lens);
        let picture = studio.shoot(0).unwrap();
        let stride = 1 + circles.len() / 1000;
        let exact = picture.enumerate_pixels().step_by(stride).map(|(x, y, pixel)| {
            let from_middle = DVec2::new(f64::from(x) + 0.5 - 320.0, 180.0 - f64::from(y) - 0.5);
            let point = lens.pan + from_middle / (20.0 * lens.zoom);
            let sum: f64 =
                circles.iter().map(|circle| term((point - circle.centre) / circle.radius)).sum();
            pixel.0.iter().all(|&level| (f64::from(level) - 255.0 * sum.min(1.0)).abs() <= 4.0)
        });
        let exact: Vec<_> = exact.collect();
        exact.iter().filter(|&&exact| exact).count() as f64 / exact.len() as f64
    })
}

#[test]
fn the_raw_field_matches_the_full_sum_zoomed_in_or_out() {
    // Zoomed in, most bodies are off screen.
    let lenses = [1.0, 0.4, 5.0, 60.0].map(|zoom| Lens {
        zoom,
        pan: DVec2::new(2.0, -1.0) * (1.0 - 1.0 / zoom),
        room: None,
    });
    for (count, radius) in
        [(1, "2.5"), (30, "[0.05, 1.2]"), (1000, "[0.02, 0.16]"), (10_000, "[0.005, 0.05]")]
    {
        for kernel in ["soft", "sharp"] {
            let crowd = format!("[[crowd]]\nkind = 'ball'\ncount = {count}\nradius = {radius}");
            let shares = shares_exact(kernel, &crowd, lenses);
            assert!(shares.iter().all(|&share| share >= 0.999), "{shares:?} for {count} {kernel}");
        }
    }
}

#[test]
fn the_star_kernel_matches_the_full_sum() {
    assert!(
        shares_exact(
            "star",
            "[[crowd]]\nkind = 'ball'\ncount = 8\nradius = 0.4",
            [Lens::default()]
        )[0] >= 0.999
    );
}

#[test]
fn two_near_bodies_join_in_a_neck_and_two_far_ones_do_not() {
    // Skins have radius 2.6, so neither pair's skins reach the middle on their own.
    let pairs = [(4.5, 2.85), (-4.5, 5.0)].map(|(y, x)| {
        [-x, x]
            .map(|x| body("cell", &format!("{x} {y}"), [x, y], [0.0, 0.0], 2.0) + "hue = 0.25\n")
            .concat()
    });
    let raw = render(&format!("[look]\nstyle = 'raw'\n{}", pairs.concat()), 0.0);
    let width = |x| (0..180).filter(|&y| brightness(&raw, x, y) == 255).count();
    assert!(0 < width(320) && width(320) < width(320 - 57));
    assert!(brightness(&raw, 320, 270) < 80);

    // In the glow style, a neck shows as two bright membranes crossing the line between the bodies.
    let glow = render(&pairs.concat(), 0.0);
    let brightest =
        |rows: std::ops::Range<u32>| rows.map(|y| brightness(&glow, 320, y)).max().unwrap();
    assert!(brightest(40..90) > 190 && brightest(98..150) > 190);
    assert!(brightest(200..340) < 110);
}

#[test]
fn a_rendered_burst_has_sparks_and_glitter() {
    let bright = |look: &str| {
        let picture = render(&format!("[look]\n{look}\n[[firework]]\nshell = 'peony'"), 1.5);
        picture.pixels().filter(|pixel| pixel.0.iter().any(|&level| level > 150)).count()
    };
    assert_eq!(bright("sparks = 0\nglitter = 0"), 0);
    assert!(bright("glitter = 0") > 500);
    assert!(bright("sparks = 0") > 50);
}

#[test]
fn a_gif_has_twenty_frames_a_second_and_ends_on_the_last_moment() {
    let folder = Folder::with_scene(
        "[look]\nstyle = 'raw'\n".to_owned() + &ball("ball", [-10.0, 0.0], [20.0, 0.0], 1.0),
    );
    folder.succeeds("render scene.toml --seconds 1 --size 160x90 --output a.GIF");
    let file = std::io::BufReader::new(std::fs::File::open(folder.path("a.GIF")).unwrap());
    let frames = GifDecoder::new(file).unwrap().into_frames().collect_frames().unwrap();
    assert_eq!((frames.len(), frames[0].delay().numer_denom_ms()), (21, (50, 1)));
    for (frame, x) in [(0, 30), (10, 80), (20, 130)] {
        assert!(
            frames[frame].buffer()[(x, 45)][0] > 240
                && frames[frame].buffer()[(x + 20, 45)][0] < 20
        );
    }
}

#[cfg(unix)]
#[test]
fn an_mp4_is_piped_to_ffmpeg_and_without_it_says_so() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::with_scene("");
    let render = || {
        let mut command =
            folder.command("render scene.toml --seconds 0.5 --size 31x20 --output a.mp4");
        command.env("PATH", folder.path("")).output().unwrap()
    };
    assert!(
        String::from_utf8(render().stderr).unwrap().contains("needs ffmpeg")
            && !folder.path("a.mp4").exists()
    );

    // A stand-in that copies its input to its last argument.
    std::fs::write(folder.path("ffmpeg"), "#!/bin/sh\nfor last; do :; done\n/bin/cat >\"$last\"")
        .unwrap();
    std::fs::set_permissions(folder.path("ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
    assert!(render().status.success());
    assert_eq!(folder.path("a.mp4").metadata().unwrap().len(), 16 * 31 * 20 * 3);
}
