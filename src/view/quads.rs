//! Layers of instanced quads: any number of shapes in one draw, from one storage buffer.

use std::marker::PhantomData;

use bevy::{
    asset::RenderAssetUsages,
    camera::visibility::NoFrustumCulling,
    ecs::system::SystemParam,
    mesh::{Indices, MeshVertexBufferLayoutRef, PrimitiveTopology},
    prelude::*,
    render::{
        Render, RenderApp,
        render_asset::prepare_assets,
        render_resource::{
            AsBindGroup, BlendComponent, BlendFactor, BlendOperation, BlendState, BufferUsages,
            RenderPipelineDescriptor, SpecializedMeshPipelineError,
        },
        storage::{GpuShaderBuffer, ShaderBuffer},
    },
    shader::{ShaderDefVal, ShaderRef},
    sprite_render::{AlphaMode2d, Material2d, Material2dKey, Material2dPlugin, PreparedMaterial2d},
};

use super::cameras::Pass;

/// Twelve numbers, whose meaning each layer's shader states at its top.
pub type Quad = [Vec4; 3];

/// Adds to what is there.
pub const ADD: BlendState = blend(BlendFactor::One);
/// Brightens what is there, and levels off toward white.
pub const SCREEN: BlendState = blend(BlendFactor::OneMinusSrc);

const fn blend(dst_factor: BlendFactor) -> BlendState {
    let both =
        BlendComponent { src_factor: BlendFactor::One, dst_factor, operation: BlendOperation::Add };
    BlendState { color: both, alpha: both }
}

/// One kind of shape.
pub trait Layer: TypePath + Clone + Send + Sync {
    /// Has a `vertex` and a `fragment` function.
    const SHADER: &str;
    const PASS: Pass;
    /// Higher is drawn later.
    const DEPTH: f32;
    const BLEND: BlendState;
    /// How many pieces each quad is cut into along x.
    const SEGMENTS: u32 = 1;
}

pub fn plugin<L: Layer>(app: &mut App) {
    app.add_plugins(Material2dPlugin::<QuadMaterial<L>>::default())
        .add_systems(Startup, spawn_layer::<L>);
    // A resized buffer is a new one, and must exist before the material binds it.
    app.sub_app_mut(RenderApp).add_systems(
        Render,
        (|| {})
            .after(prepare_assets::<GpuShaderBuffer>)
            .before(prepare_assets::<PreparedMaterial2d<QuadMaterial<L>>>),
    );
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub struct QuadMaterial<L: Layer> {
    #[storage(0, read_only, visibility(vertex, fragment))]
    quads: Handle<ShaderBuffer>,
    layer: PhantomData<L>,
}

impl<L: Layer> Material2d for QuadMaterial<L> {
    fn vertex_shader() -> ShaderRef {
        L::SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        L::SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }

    fn specialize(
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: Material2dKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let segments = ShaderDefVal::UInt("SEGMENTS".into(), L::SEGMENTS);
        descriptor.vertex.shader_defs.push(segments.clone());
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader_defs.push(segments);
            fragment.targets.iter_mut().flatten().for_each(|target| target.blend = Some(L::BLEND));
        }
        Ok(())
    }
}

/// How many quads a layer's mesh and buffer have room for.
#[derive(Component)]
pub struct Capacity(usize);

fn spawn_layer<L: Layer>(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut buffers: ResMut<Assets<ShaderBuffer>>,
    mut materials: ResMut<Assets<QuadMaterial<L>>>,
) {
    let mut buffer = ShaderBuffer::new(&[0; size_of::<Quad>()], RenderAssetUsages::default());
    buffer.buffer_description.usage |= BufferUsages::COPY_DST;
    commands.spawn((
        Name::new(L::short_type_path()),
        Mesh2d(meshes.add(corners(1, L::SEGMENTS))),
        MeshMaterial2d(
            materials.add(QuadMaterial::<L> { quads: buffers.add(buffer), layer: PhantomData }),
        ),
        Transform::from_xyz(0.0, 0.0, L::DEPTH),
        L::PASS.layer(),
        NoFrustumCulling,
        Capacity(1),
    ));
}

/// A mesh of `count` quads. Each vertex is its corner, with the index of its quad as z.
pub fn corners(count: usize, segments: u32) -> Mesh {
    let along = |joint: u32| 2.0 * joint as f32 / segments as f32 - 1.0;
    let positions: Vec<_> = itertools::iproduct!(0..count, 0..=segments, [-1.0, 1.0])
        .map(|(quad, joint, side)| [along(joint), side, quad as f32])
        .collect();
    let indices = itertools::iproduct!(0..count as u32, 0..segments, [0, 2, 1, 1, 2, 3])
        .map(|(quad, segment, corner)| 2 * (quad * (segments + 1) + segment) + corner);
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_indices(Indices::U32(indices.collect()))
}

/// Sets what one layer draws.
#[derive(SystemParam)]
pub struct Painter<'w, 's, L: Layer> {
    layer: Single<
        'w,
        's,
        (&'static Mesh2d, &'static MeshMaterial2d<QuadMaterial<L>>, &'static mut Capacity),
    >,
    meshes: ResMut<'w, Assets<Mesh>>,
    buffers: ResMut<'w, Assets<ShaderBuffer>>,
    materials: ResMut<'w, Assets<QuadMaterial<L>>>,
    bytes: Local<'s, Vec<u8>>,
    was_empty: Local<'s, bool>,
}

impl<L: Layer> Painter<'_, '_, L> {
    /// Adds a quad to the next [`Self::paint`].
    #[inline]
    pub fn add(&mut self, quad: Quad) {
        self.bytes.extend_from_slice(bytemuck::bytes_of(&quad));
    }

    /// Replaces the layer's quads with those added and then these. Spare room is filled with
    /// zeroes, which shaders draw as nothing.
    pub fn paint(&mut self, quads: impl IntoIterator<Item = Quad>) -> Result {
        quads.into_iter().for_each(|quad| self.add(quad));
        let (mesh, material, capacity) = &mut *self.layer;
        let count = self.bytes.len() / size_of::<Quad>();
        if std::mem::replace(&mut *self.was_empty, count == 0) && count == 0 {
            return Ok(());
        }

        if count > capacity.0 || count + 64 < capacity.0 / 2 {
            capacity.0 = count + count / 8 + 1;
            self.meshes.insert(&mesh.0, corners(capacity.0, L::SEGMENTS))?;
            // Touching the material makes it bind the resized buffer.
            self.materials.get_mut(&material.0).ok_or("a layer lost its material")?.into_inner();
        }
        self.bytes.resize(capacity.0 * size_of::<Quad>(), 0);
        let buffer = &self.materials.get(&material.0).ok_or("a layer lost its material")?.quads;
        let mut buffer = self.buffers.get_mut(buffer).ok_or("a layer lost its buffer")?;
        *self.bytes = buffer.data.replace(std::mem::take(&mut self.bytes)).unwrap_or_default();
        self.bytes.clear();
        Ok(())
    }
}
