// Draws the merged field over the water. See `src/view/field/material.rs`.

struct Flare {
    // In pixels: where it is, then one over the square of its reach.
    place: vec3<f32>,
    colour: vec3<f32>,
}

// Lengths are pixels, with y down.
struct Pond {
    palette: array<vec4<f32>, 5>,
    flares: array<Flare, 2>,
    pixel_to_uv: vec2<f32>,
    arena_centre: vec2<f32>,
    arena_half_size: vec2<f32>,
    // Turns a pixel into the far field's texture coordinates: a scale, then an offset.
    pixel_to_far: vec4<f32>,
    // How near a side a skin starts to flatten against it.
    squash: f32,
    scale_factor: f32,
    sharp: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> pond: Pond;
// The sum, then the sums of hue and of the offset from each centre, weighted by it.
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var field_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var linear: sampler;
// The light in the glow style, and the far field in the raw style.
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var wide_texture: texture_2d<f32>;

// Toward the lamp: up and to the left.
const LAMP: vec2<f32> = vec2(-0.6, 0.8);
const WALL: vec3<f32> = vec3(0.16, 0.34, 0.5);

@vertex
fn vertex(@location(0) corner: vec3<f32>) -> @builtin(position) vec4<f32> {
    return vec4(corner.xy, 0.5, 1.0);
}

#ifdef RAW

@fragment
fn fragment(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let near = textureSampleLevel(field_texture, linear, pixel.xy * pond.pixel_to_uv, 0.0).r;
    let far_uv = pixel.xy * pond.pixel_to_far.xy + pond.pixel_to_far.zw;
    let level = saturate(near + textureSampleLevel(wide_texture, linear, far_uv, 0.0).r);
    // The target encodes to sRGB, so decoding here leaves the level as it is.
    let decoded = select(pow((level + 0.055) / 1.055, 2.4), level / 12.92, level <= 0.04045);
    return vec4(vec3(decoded), 1.0);
}

#else

// Hues mix before they become colours, so a neck runs along the palette and never through grey.
fn tint(hue: f32) -> vec3<f32> {
    let steps = saturate(vec4(4.0 * hue) - vec4(0.0, 1.0, 2.0, 3.0));
    var colour = mix(pond.palette[0].rgb, pond.palette[1].rgb, steps.x);
    colour = mix(colour, pond.palette[2].rgb, steps.y);
    colour = mix(colour, pond.palette[3].rgb, steps.z);
    return mix(colour, pond.palette[4].rgb, steps.w);
}

fn flare_light(flare: Flare, pixel: vec2<f32>, slope: vec2<f32>) -> vec3<f32> {
    let toward = (flare.place.xy - pixel) * vec2(1.0, -1.0);
    let squared = dot(toward, toward) + 1.0;
    let facing = max(dot(slope, toward) * inverseSqrt(squared), 0.0);
    return flare.colour * (facing * facing / (1.0 + squared * flare.place.z));
}

// `rim` is 0 at a centre and 1 on the outline, `slope` the way the surface faces, and `depth` the
// pixels from the outline.
fn flesh(colour: vec3<f32>, water: vec3<f32>, rim: f32, slope: vec2<f32>, depth: f32, pixel: vec2<f32>) -> vec3<f32> {
    let edge = rim * rim * rim;
    let thin = saturate(1.0 - depth / (2.2 * pond.scale_factor));
    let membrane = edge * edge * edge * edge * 0.55 + thin * edge * 0.6;
    let lit = dot(slope, LAMP);
    // Light that passes through a drop gathers on its far side.
    let caustic = max(-lit, 0.0) * rim * (1.0 - edge);

    // A curved window of light, with a hot spot in its middle.
    let from_highlight = slope - 0.7 * LAMP;
    let across = dot(from_highlight, vec2(LAMP.y, -LAMP.x));
    let along = dot(from_highlight, LAMP) + 0.74 * across * across;
    let sheen = saturate(1.0 - 4.5 * across * across - 70.0 * along * along) * saturate(rim * 4.0 - 1.0);
    let glint = saturate(1.0 - 34.0 * across * across - 520.0 * along * along) * sheen;
    let flares = flare_light(pond.flares[0], pixel, slope) + flare_light(pond.flares[1], pixel, slope);

    // Flesh is deeper in colour where it is thick.
    let deep = colour * (0.5 + 0.5 * colour) + vec3(0.0, 0.01, 0.06);
    return water * 0.6
        + deep * (0.06 + 0.26 * rim * rim)
        + colour * (0.55 * caustic + membrane + 0.3 * sheen * sheen)
        + vec3(0.8, 0.92, 1.0) * (1.1 * glint * glint + 0.05 * sheen * sheen + thin * edge * (0.09 + 0.16 * max(lit, 0.0)))
        + flares * (0.25 + edge);
}

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let pixel = position.xy;
    let uv = pixel * pond.pixel_to_uv;
    let field = textureSampleLevel(field_texture, linear, uv, 0.0);
    let light = textureSampleLevel(wide_texture, linear, uv, 0.0).rgb;

    let to_sides = pond.arena_half_size - abs(pixel - pond.arena_centre);
    let inside = min(to_sides.x, to_sides.y);
    let wall = saturate(1.0 - abs(inside + pond.scale_factor) / (1.2 * pond.scale_factor));
    var colour = light * select(0.4, 1.0, inside > 0.0) + wall * (0.22 * WALL + 2.5 * light);

    let free = 1.0 - saturate(inside / pond.squash);
    let sum = max(field.r * (1.0 - free * free * free), 1e-3);
    let rim = mix(1.0 / sum, inverseSqrt(sum), pond.sharp);
    let depth = (1.0 - rim) * inverseSqrt(dpdx(rim) * dpdx(rim) + dpdy(rim) * dpdy(rim) + 1e-12);
    if sum > 0.02 {
        let mean = field.gba / field.r;
        let hue = tint(mean.x);
        let nearness = min(sum, 1.0);
        let halo = hue * mix(hue, vec3(1.0), 0.3 + 0.7 * nearness) * (0.05 * (nearness - 0.02) + 0.2 * nearness * nearness * nearness);
        let cover = saturate(depth + 0.5) * step(0.4, sum);
        let body = flesh(hue, colour, min(rim, 1.0), mean.yz * inverseSqrt(max(dot(mean.yz, mean.yz), 1.0)), depth, pixel);
        colour = mix(colour + halo, body, cover);
    }

    // Bright colours roll off toward white, and noise of one output level hides the bands.
    let excess = max(colour - 1.0, vec3(0.0));
    colour += 0.25 * (excess.r + excess.g + excess.b);
    colour *= inverseSqrt(1.0 + 0.6 * colour * colour);
    let noise = fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715)))) - 0.5;
    return vec4(colour + noise * (0.0075 * sqrt(colour) + 0.0002), 1.0);
}

#endif
