// What every layer of instanced quads shares. See `src/view/quads.rs`.
#define_import_path emberpond::quads

#import bevy_sprite::mesh2d_view_bindings::view

// Each layer gives the twelve numbers its own meaning.
struct Quad {
    a: vec4<f32>,
    b: vec4<f32>,
    c: vec4<f32>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<storage, read> quads: array<Quad>;

// A vertex is its corner, from -1 to 1 in x and y, and the index of its quad in z.
fn quad_of(corner: vec3<f32>) -> Quad {
    return quads[u32(corner.z)];
}

// Places a point that is given in world lengths from the centre of the view.
fn to_clip(point: vec2<f32>) -> vec4<f32> {
    return vec4(point * vec2(view.clip_from_view[0].x, view.clip_from_view[1].y), 0.5, 1.0);
}

fn from_clip(point: vec2<f32>) -> vec2<f32> {
    return point / vec2(view.clip_from_view[0].x, view.clip_from_view[1].y);
}

// The side of one pixel of the target, in world lengths.
fn pixel() -> f32 {
    return 2.0 / (view.clip_from_view[1].y * view.viewport.w);
}

// A bell that is 1 at the centre and exactly 0 from a squared distance of 1 on.
fn bell(squared: f32) -> f32 {
    let rest = max(1.0 - squared, 0.0);
    return rest * rest;
}
