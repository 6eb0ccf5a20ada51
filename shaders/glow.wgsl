// Soft round lights, added to the light: halos, motes, smoke, and the glow of sparks and bursts.
//
// a: centre, radius, and how tightly the light gathers at the centre
// b: colour, and for smoke a number that picks its shape
#import emberpond::quads::{quad_of, to_clip, pixel, bell}

struct Glow {
    @builtin(position) clip: vec4<f32>,
    @location(0) offset: vec2<f32>,
    @location(1) @interpolate(flat) light: vec4<f32>,
    @location(2) @interpolate(flat) twist: f32,
}

@vertex
fn vertex(@location(0) corner: vec3<f32>) -> Glow {
    let quad = quad_of(corner);
    // A light of less than a few pixels would flicker as it moved, so it is spread and dimmed.
    let radius = max(quad.a.z, 2.5 * pixel() * sign(quad.a.z));
    let spread = quad.a.z / max(radius, 1e-30);
    let light = vec4(quad.b.rgb * spread * spread, quad.a.w);
    return Glow(to_clip(quad.a.xy + corner.xy * radius), corner.xy, light, quad.b.w);
}

@fragment
fn fragment(glow: Glow) -> @location(0) vec4<f32> {
    let squared = dot(glow.offset, glow.offset);
    var brightness = bell(squared) / (1.0 + glow.light.w * squared);
    if glow.twist > 0.0 {
        var p = 2.6 * glow.offset + glow.twist * vec2(1.0, 1.7);
        p += 0.9 * sin(1.4 * p.yx);
        p += 0.45 * sin(3.1 * p.yx);
        let billow = 0.5 + 0.5 * sin(p.x) * sin(p.y);
        brightness *= 2.4 * billow * billow;
    }
    return vec4(glow.light.rgb * brightness, 0.0);
}
