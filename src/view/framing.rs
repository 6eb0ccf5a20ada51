//! Which part of the world is on screen.

use bevy::{math::DVec2, prelude::*, window::PrimaryWindow};

use super::{Canvas, ViewSystems};
use crate::{
    scene::{Look, Scene, Style},
    sim::settings::Arena,
};

/// The space round the arena, as a share of the shorter side of the room it is in.
const MARGIN: f32 = 0.02;

/// How the player has moved the view, and the room that the panels leave for it.
#[derive(Resource, Clone, Copy)]
pub struct Lens {
    /// 1 fits the arena.
    pub zoom: f64,
    /// The point of the world in the middle of the room.
    pub pan: DVec2,
    /// In pixels; `None` is the whole canvas.
    pub room: Option<Rect>,
}

impl Default for Lens {
    fn default() -> Self {
        Self { zoom: 1.0, pan: DVec2::ZERO, room: None }
    }
}

/// The map between the world and the canvas's pixels, which have y down.
#[derive(Resource, Clone, Copy)]
pub struct Framing {
    /// The canvas's size.
    pub pixels: Vec2,
    /// Pixels to a point of the interface.
    pub scale_factor: f32,
    /// The point of the world in the middle of the canvas.
    pub centre: DVec2,
    /// Pixels to a unit of length.
    pub magnification: f64,
}

impl Default for Framing {
    fn default() -> Self {
        Self { pixels: Vec2::ONE, scale_factor: 1.0, centre: DVec2::ZERO, magnification: 1.0 }
    }
}

const FLIP: DVec2 = DVec2::new(1.0, -1.0);

impl Framing {
    /// The pixel that shows `point`.
    pub fn to_pixel(&self, point: DVec2) -> Vec2 {
        ((point - self.centre) * FLIP * self.magnification).as_vec2() + self.pixels / 2.0
    }

    /// The point that `pixel` shows.
    pub fn to_world(&self, pixel: Vec2) -> DVec2 {
        self.centre + (pixel - self.pixels / 2.0).as_dvec2() * FLIP / self.magnification
    }

    /// A point as the shaders take it: from the centre of the view, where `f32` is enough.
    pub(super) fn to_view(self, point: DVec2) -> Vec2 {
        (point - self.centre).as_vec2()
    }

    /// Half the size of what is on screen, in world lengths.
    pub(super) fn half_size(&self) -> Vec2 {
        self.pixels / (2.0 * self.magnification as f32)
    }

    /// Whether anything within `reach` of a point from [`Self::to_view`] is on screen.
    pub(super) fn shows(&self, point: Vec2, reach: f32) -> bool {
        (point.abs() - reach).cmplt(self.half_size()).all()
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Lens>().init_resource::<Framing>().add_systems(
        PostUpdate,
        (reset_lens.run_if(resource_changed::<Scene>), frame).chain().in_set(ViewSystems::Frame),
    );
}

fn reset_lens(mut lens: ResMut<Lens>) {
    *lens = Lens { room: lens.room, ..default() };
}

pub(super) fn frame(
    mut framing: ResMut<Framing>,
    lens: Res<Lens>,
    arena: Res<Arena>,
    look: Res<Look>,
    canvas: Res<Canvas>,
    images: Res<Assets<Image>>,
    window: Option<Single<&Window, With<PrimaryWindow>>>,
) {
    let (pixels, scale_factor) = match (&*canvas, window) {
        (Canvas::Window, Some(window)) => (window.physical_size(), window.scale_factor()),
        (Canvas::Window, None) => return,
        (Canvas::Image(image), _) => {
            let size = images.get(image).map_or(UVec2::ONE, Image::size);
            (size, (size.min_element() as f32 / 720.0).max(1.0))
        }
    };
    let pixels = pixels.max(UVec2::ONE).as_vec2();
    let whole = Rect::from_corners(Vec2::ZERO, pixels);
    let room = match look.style {
        Style::Raw => whole,
        Style::Glow => {
            let room = lens.room.filter(|room| room.size().min_element() >= 16.0).unwrap_or(whole);
            room.inflate(-MARGIN * room.size().min_element())
        }
    };
    let magnification = (room.size().as_dvec2() / arena.size).min_element() * lens.zoom;
    let centre = lens.pan + (whole.center() - room.center()).as_dvec2() * FLIP / magnification;
    *framing = Framing { pixels, scale_factor, centre, magnification };
}
