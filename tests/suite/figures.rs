//! Words and pictures in the sky.

use bevy::{math::DVec2, prelude::*};
use emberpond::{
    scene::{Scene, figures},
    sim::{
        bodies::Position,
        fireworks::{Flame, Particle},
    },
};
use image::{Rgb, RgbImage};

use crate::support::*;

/// Where a scene's sparks hang, a second after its burst.
fn hanging(pond: &mut Pond) -> Vec<DVec2> {
    pond.run_until("burst");
    let count = pond.run(1.0).count::<Particle>();
    let positions = pond.all::<Position>();
    positions[positions.len() - count..].iter().map(|position| position.0).collect()
}

fn bounds(points: &[DVec2]) -> [DVec2; 2] {
    [DVec2::min, DVec2::max].map(|pick| points.iter().copied().reduce(pick).unwrap())
}

/// The points as rows of a coarse grid, from the top, with `#` where there are any.
fn coarsely(points: &[DVec2]) -> [String; 5] {
    let [low, high] = bounds(points);
    let square = |point: &DVec2| ((*point - low) / (high - low) * 4.999).as_ivec2();
    [4, 3, 2, 1, 0].map(|y| {
        (0..5)
            .map(|x| {
                if points.iter().any(|point| square(point) == IVec2::new(x, y)) { '#' } else { '.' }
            })
            .collect()
    })
}

#[test]
fn latin_cyrillic_and_japanese_letters_burst_in_their_own_shapes() {
    for (text, shape) in [
        ("L", ["#....", "#....", "#....", "#....", "#####"]),
        ("П", ["#####", "#...#", "#...#", "#...#", "#...#"]),
        ("工", ["#####", "..#..", "..#..", "..#..", "#####"]),
    ] {
        let mut pond = Pond::new(&format!("[[firework]]\ntext = '{text}'"));
        assert_eq!(coarsely(&hanging(&mut pond)), shape, "{text}");
    }
}

#[test]
fn long_words_in_a_corner_stay_clear_of_the_sides() {
    let text = "Many happy returns of the day, Zoë ".repeat(5);
    let mut pond = Pond::new(&format!("[[firework]]\nposition = [15, 8]\ntext = '{text}'"));
    let [low, high] = bounds(&hanging(&mut pond));
    assert!(low.cmpgt(DVec2::new(-15.0, -8.5)).all() && high.cmplt(DVec2::new(15.0, 8.5)).all());
    assert!((high - low).y > 12.0);
}

#[test]
fn words_that_cannot_be_shown_say_why() {
    for (text, cause) in [
        ("a\u{10FFF0}b".to_owned(), "no font on this computer has the character"),
        (" ".to_owned(), "nothing to see"),
        ("a".repeat(201), "at most 200 characters"),
    ] {
        assert!(figures::from_text(&text).unwrap_err().contains(cause));
    }
}

#[test]
fn a_picture_bursts_in_its_own_colours_without_its_backdrop() {
    let picture = RgbImage::from_fn(300, 200, |x, y| match (x, y) {
        (50..150, 50..150) => Rgb([255, 0, 0]),
        (150..250, 50..100) => Rgb([0, 0, 255]),
        _ => Rgb([255; 3]),
    });
    for name in ["Drapeau d'été.png", "flag.JPG"] {
        let folder = Folder::with_scene(format!("[[firework]]\npicture = \"{name}\""));
        picture.save(folder.path(name)).unwrap();
        let mut pond = Pond::of(&Scene::load(&folder.path("scene.toml"), None).unwrap());
        let points = hanging(&mut pond);
        assert_eq!(coarsely(&points), ["#####", "#####", "#####", "###..", "###.."]);
        for (point, flame) in points.iter().zip(pond.all::<Flame>()) {
            let colour = flame.colours[0].to_linear();
            assert!(point.x.abs() < 0.5 || (colour.red > colour.blue) == (point.x < 0.0));
        }
    }
}

#[test]
fn a_picture_that_cannot_be_shown_says_why() {
    let folder = Folder::new();
    std::fs::write(folder.path("words.png"), "not a picture").unwrap();
    RgbImage::new(9, 9).save(folder.path("black.png")).unwrap();
    RgbImage::new(20_000, 1).save(folder.path("wide.png")).unwrap();
    for (name, cause) in [
        ("words.png", "cannot read"),
        ("none.png", "cannot read"),
        ("black.png", "too dark"),
        ("wide.png", "too large"),
    ] {
        let message = figures::from_picture(&folder.path(name)).unwrap_err();
        assert!(message.contains(cause) && message.contains(name), "{message}");
    }
}
