// The backdrop: deep water with slow veils of light. It is drawn small, into the light.
//
// a: the view's centre and half its size, in arena heights
// b: the water's colour, and the time
// c: the veils' colour, unused
#import emberpond::quads::quad_of

struct Water {
    @builtin(position) clip: vec4<f32>,
    @location(0) screen: vec2<f32>,
    @location(1) point: vec2<f32>,
    @location(2) @interpolate(flat) deep: vec4<f32>,
    @location(3) @interpolate(flat) veil: vec3<f32>,
}

// The water lies far behind the pond, so it moves this much as fast when the view pans.
const PARALLAX: f32 = 0.3;

@vertex
fn vertex(@location(0) corner: vec3<f32>) -> Water {
    let quad = quad_of(corner);
    let screen = select(vec2(0.0), corner.xy, corner.z == 0.0);
    let point = quad.a.xy * PARALLAX + screen * quad.a.zw / max(quad.a.z, quad.a.w);
    return Water(vec4(screen, 0.5, 1.0), screen, point, quad.b, quad.c.rgb);
}

@fragment
fn fragment(water: Water) -> @location(0) vec4<f32> {
    let time = water.deep.w;
    var p = water.point * 2.4;
    p += 0.55 * sin(1.3 * p.yx + time * vec2(0.11, -0.09) + vec2(0.0, 1.7));
    let cloud = 0.5 + 0.25 * (sin(p.x + 0.6) + sin(1.2 * p.y + 2.1));
    p += 0.35 * sin(2.9 * p.yx + time * vec2(-0.17, 0.13));
    let ridge = 1.0 - abs(sin(1.1 * p.x + 1.6 * p.y));
    let wisps = ridge * ridge * ridge * cloud;

    let vignette = 1.0 - 0.36 * dot(water.screen, water.screen);
    let above = 0.75 + 0.3 * water.screen.y;
    let colour = water.deep.rgb * (above + 0.35 * wisps) + water.veil * cloud * cloud * (0.7 + 0.45 * wisps);
    return vec4(colour * vignette, 0.0);
}
