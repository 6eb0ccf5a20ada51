// Adds the near part of each body's kernel to the field. See `src/view/field/mod.rs`.
//
// a: centre, radius, reach in radii
// b: hue, 1 if sharp, gain, unused
// c: stretch along a direction, and the cosine and sine parts of a three-lobed ripple
#import emberpond::quads::{quad_of, to_clip}

struct Splat {
    @builtin(position) clip: vec4<f32>,
    // From the body's centre, in radii.
    @location(0) offset: vec2<f32>,
    // Hue, sharpness, gain, and one over the squared reach.
    @location(1) @interpolate(flat) kernel: vec4<f32>,
    @location(2) @interpolate(flat) ripple: vec2<f32>,
}

// Keeps the value at a body's centre within what a half float can add up.
const CORE: f32 = 0.03;

@vertex
fn vertex(@location(0) corner: vec3<f32>) -> Splat {
    let quad = quad_of(corner);
    let offset = corner.xy * quad.a.w;
    let stretch = quad.c.xy;
    let stretched = offset + vec2(dot(stretch, offset), stretch.y * offset.x - stretch.x * offset.y);
    let kernel = vec4(quad.b.xyz, 1.0 / max(quad.a.w * quad.a.w, 1.0));
    return Splat(to_clip(quad.a.xy + stretched * quad.a.z), offset, kernel, quad.c.zw);
}

@fragment
fn fragment(splat: Splat) -> @location(0) vec4<f32> {
    let p = splat.offset;
    let squared = dot(p, p);
    let lobes = p * vec2(p.x * p.x - 3.0 * p.y * p.y, 3.0 * p.x * p.x - p.y * p.y);
    let rippled = squared + dot(lobes, splat.ripple);
    let soft = 1.0 / max(rippled, CORE);

    // The kernel less its smooth part, which `far.rs` supplies where it is wanted.
    let s = min(squared * splat.kernel.w, 1.0);
    let sharpening = mix(1.0, (1.0 + 2.0 * s) * soft, splat.kernel.y);
    let value = (1.0 - s) * (1.0 - s) * soft * sharpening * splat.kernel.z;
    return value * vec4(1.0, splat.kernel.x, p);
}
