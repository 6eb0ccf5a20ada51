// Soft round lights, added to the light: halos, motes, and the glow of sparks and bursts.
//
// a: centre, radius, and how tightly the light gathers at the centre
// b: colour, unused
#import emberpond::quads::{quad_of, to_clip, pixel, bell}

struct Glow {
    @builtin(position) clip: vec4<f32>,
    @location(0) offset: vec2<f32>,
    @location(1) @interpolate(flat) light: vec4<f32>,
}

@vertex
fn vertex(@location(0) corner: vec3<f32>) -> Glow {
    let quad = quad_of(corner);
    // A light of less than a few pixels would flicker as it moved, so it is spread and dimmed.
    let radius = max(quad.a.z, 2.5 * pixel() * sign(quad.a.z));
    let spread = quad.a.z / max(radius, 1e-30);
    let light = vec4(quad.b.rgb * spread * spread, quad.a.w);
    return Glow(to_clip(quad.a.xy + corner.xy * radius), corner.xy, light);
}

@fragment
fn fragment(glow: Glow) -> @location(0) vec4<f32> {
    let squared = dot(glow.offset, glow.offset);
    return vec4(glow.light.rgb * (bell(squared) / (1.0 + glow.light.w * squared)), 0.0);
}
