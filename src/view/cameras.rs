//! The three cameras, and the two images that feed the main one.

use bevy::{
    camera::{RenderTarget, ScalingMode, visibility::RenderLayers},
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    prelude::*,
    render::render_resource::{Extent3d, TextureFormat},
};

use super::{Detail, Framing, ViewSystems, framing::frame};

/// What the main camera draws to. Insert it before startup.
#[derive(Resource, Clone)]
pub enum Canvas {
    /// The primary window.
    Window,
    /// An image, for pictures made with no window.
    Image(Handle<Image>),
}

/// Marks the camera that draws to the [`Canvas`].
#[derive(Component)]
pub struct MainCamera;

/// A camera's turn, the earliest first.
#[derive(Component, Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    Field,
    Light,
    Main,
}

impl Pass {
    pub fn layer(self) -> RenderLayers {
        RenderLayers::layer(Self::Main as usize - self as usize)
    }
}

#[derive(Resource)]
pub struct Targets {
    pub field: Handle<Image>,
    pub light: Handle<Image>,
}

impl FromWorld for Targets {
    fn from_world(world: &mut World) -> Self {
        let mut target = || {
            let image = Image::new_target_texture(1, 1, TextureFormat::Rgba16Float, None);
            world.add_asset(Image { data: None, copy_on_resize: false, ..image })
        };
        Self { field: target(), light: target() }
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Targets>().add_systems(PreStartup, spawn_cameras).add_systems(
        PostUpdate,
        (aim_cameras, resize_targets).after(frame).in_set(ViewSystems::Frame),
    );
}

fn spawn_cameras(mut commands: Commands, canvas: Res<Canvas>, targets: Res<Targets>) {
    let camera = |name: &'static str, pass: Pass, target: RenderTarget| {
        let camera = Camera { order: pass as isize, clear_color: Color::NONE.into(), ..default() };
        let plain = (Msaa::Off, Tonemapping::None, DebandDither::Disabled);
        (Name::new(name), Camera2d, camera, target, plain, pass, pass.layer())
    };
    let main = match &*canvas {
        Canvas::Window => RenderTarget::default(),
        Canvas::Image(image) => image.clone().into(),
    };
    commands.spawn(camera("field camera", Pass::Field, targets.field.clone().into()));
    commands.spawn(camera("light camera", Pass::Light, targets.light.clone().into()));
    commands.spawn((camera("main camera", Pass::Main, main), MainCamera));
}

fn aim_cameras(
    framing: Res<Framing>,
    look: Res<crate::scene::Look>,
    mut cameras: Query<(&Pass, &mut Camera, &mut Projection, &mut Transform)>,
) {
    let Vec2 { x: width, y: height } = 2.0 * framing.half_size();
    for (&pass, mut camera, mut projection, mut transform) in &mut cameras {
        camera.is_active = pass != Pass::Light || look.style == crate::scene::Style::Glow;
        transform.translation = framing.centre.as_vec2().extend(0.0);
        *projection = Projection::Orthographic(OrthographicProjection {
            scaling_mode: ScalingMode::Fixed { width, height },
            ..OrthographicProjection::default_2d()
        });
    }
}

fn resize_targets(
    framing: Res<Framing>,
    detail: Res<Detail>,
    targets: Res<Targets>,
    mut images: ResMut<Assets<Image>>,
) {
    for (handle, resolution) in [(&targets.field, detail.field), (&targets.light, detail.light)] {
        let size = (framing.pixels * resolution).ceil().as_uvec2().max(UVec2::ONE);
        if let Some(mut image) = images.get_mut(handle).filter(|image| image.size() != size) {
            image.resize(Extent3d { width: size.x, height: size.y, ..default() });
        }
    }
}
