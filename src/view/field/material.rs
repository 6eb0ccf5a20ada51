//! The material that turns the field into a picture.

use bevy::{
    asset::RenderAssetUsages,
    camera::visibility::NoFrustumCulling,
    math::DVec2,
    mesh::MeshVertexBufferLayoutRef,
    prelude::*,
    render::render_resource::{
        AsBindGroup, Extent3d, RenderPipelineDescriptor, ShaderType, SpecializedMeshPipelineError,
        TextureDimension, TextureFormat,
    },
    shader::ShaderRef,
    sprite_render::{Material2d, Material2dKey, Material2dPlugin},
};
use half::{f16, slice::HalfFloatSliceExt};

use super::far::{FarField, Grid};
use crate::{
    scene::{Kernel, Look, Style},
    sim::settings::Arena,
    view::{
        Framing, blobs::Blobs, cameras::Targets, fireworks::Flares, palette::Colours,
        quads::corners,
    },
};

const SHADER: &str = "embedded://shaders/pond.wgsl";

/// Skins flatten against a side within this share of the mean radius.
const SQUASH: f32 = 0.3;

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(Style)]
pub struct PondMaterial {
    #[uniform(0)]
    uniforms: Uniforms,
    #[texture(1)]
    #[sampler(2)]
    field: Handle<Image>,
    #[texture(3)]
    wide: Handle<Image>,
    style: Style,
}

/// `Pond` in the shader, which explains the fields.
#[derive(ShaderType, Clone, Default)]
struct Uniforms {
    palette: [Vec4; 5],
    flares: [FlareUniform; 2],
    pixel_to_uv: Vec2,
    arena_centre: Vec2,
    arena_half_size: Vec2,
    pixel_to_far: Vec4,
    squash: f32,
    scale_factor: f32,
    sharp: f32,
}

#[derive(ShaderType, Clone, Default)]
struct FlareUniform {
    place: Vec3,
    colour: Vec3,
}

impl From<&PondMaterial> for Style {
    fn from(material: &PondMaterial) -> Self {
        material.style
    }
}

impl Material2d for PondMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn specialize(
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: Material2dKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        if let (Some(fragment), Style::Raw) = (&mut descriptor.fragment, key.bind_group_data) {
            fragment.shader_defs.push("RAW".into());
        }
        // It is drawn first and hides nothing, so it has no use for the depth buffer.
        if let Some(depth) = &mut descriptor.depth_stencil {
            depth.depth_write_enabled = Some(false);
        }
        Ok(())
    }
}

#[derive(Resource)]
pub struct Pond {
    material: Handle<PondMaterial>,
    far_field: Handle<Image>,
}

pub fn plugin(app: &mut App) {
    app.add_plugins(Material2dPlugin::<PondMaterial>::default()).add_systems(Startup, spawn_pond);
}

fn spawn_pond(
    mut commands: Commands,
    targets: Res<Targets>,
    images: Res<Assets<Image>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<PondMaterial>>,
) {
    let (field, wide) = (targets.field.clone(), targets.light.clone());
    let material =
        materials.add(PondMaterial { uniforms: default(), field, wide, style: Style::Glow });
    commands.spawn((
        Name::new("pond"),
        Mesh2d(meshes.add(corners(1, 1))),
        MeshMaterial2d(material.clone()),
        NoFrustumCulling,
    ));
    commands.insert_resource(Pond { material, far_field: images.reserve_handle() });
}

pub fn update_pond(
    (pond, targets, far): (Res<Pond>, Res<Targets>, Res<FarField>),
    (framing, look, arena, blobs, flares): (
        Res<Framing>,
        Res<Look>,
        Res<Arena>,
        Res<Blobs>,
        Res<Flares>,
    ),
    mut materials: ResMut<Assets<PondMaterial>>,
    mut images: ResMut<Assets<Image>>,
) -> Result {
    let mut material = materials.get_mut(&pond.material).ok_or("the pond lost its material")?;
    material.style = look.style;
    material.wide = match look.style {
        Style::Glow => targets.light.clone(),
        Style::Raw => {
            images.insert(&pond.far_field, to_image(&far.grid))?;
            pond.far_field.clone()
        }
    };

    let scale = framing.magnification as f32;
    let mean_radius = blobs.iter().map(|blob| blob.radius).sum::<f32>() / blobs.len().max(1) as f32;
    let far_size = far.grid.size.as_vec2();
    material.uniforms = Uniforms {
        palette: Colours::of(look.palette).stops.map(|colour| colour.extend(0.0)),
        flares: std::array::from_fn(|rank| {
            flares.get(rank).map_or_else(default, |flare| FlareUniform {
                place: framing
                    .to_pixel(flare.position)
                    .extend((0.6 * flare.reach * scale).powi(-2)),
                colour: flare.light,
            })
        }),
        pixel_to_uv: framing.pixels.recip(),
        arena_centre: framing.to_pixel(DVec2::ZERO),
        arena_half_size: arena.size.as_vec2() * scale / 2.0,
        pixel_to_far: ((far_size * far.grid.spacing).recip(), 0.5 / far_size).into(),
        squash: (SQUASH * mean_radius * scale).max(1.0),
        scale_factor: framing.scale_factor,
        sharp: f32::from(look.kernel == Kernel::Sharp),
    };
    Ok(())
}

fn to_image(grid: &Grid) -> Image {
    let UVec2 { x: width, y: height } = grid.size;
    let mut texels = vec![f16::ZERO; (width * height) as usize];
    for (texels, row) in texels.chunks_mut(width as usize).zip(grid.rows()) {
        texels.convert_from_f32_slice(row);
    }
    let (size, bytes) =
        (Extent3d { width, height, ..default() }, bytemuck::cast_slice(&texels).to_vec());
    Image::new(
        size,
        TextureDimension::D2,
        bytes,
        TextureFormat::R16Float,
        RenderAssetUsages::RENDER_WORLD,
    )
}
