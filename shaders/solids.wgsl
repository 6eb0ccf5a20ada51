// What is drawn crisply over the field: balls, the insides and tails of cells, and wall segments.
//
// a: centre, radius, kind
// b: colour, and a phase for cells
// c: half a segment or tail as a vector; for cells, the nucleus's offset in radii, and the brightness
//    of a ring and of spines
#import emberpond::quads::{quad_of, to_clip, pixel, bell}

struct Solid {
    @builtin(position) clip: vec4<f32>,
    // From the centre, in radii.
    @location(0) offset: vec2<f32>,
    @location(1) @interpolate(flat) colour: vec3<f32>,
    // The kind, then the radius in pixels, then the cosine and sine of the phase.
    @location(2) @interpolate(flat) shape: vec4<f32>,
    @location(3) @interpolate(flat) extra: vec4<f32>,
}

const BALL: f32 = 0.0;
const CELL: f32 = 1.0;
const WALL: f32 = 2.0;
const TAIL: f32 = 3.0;
const LAMP: vec3<f32> = vec3(-0.42, 0.56, 0.71);

@vertex
fn vertex(@location(0) corner: vec3<f32>) -> Solid {
    let quad = quad_of(corner);
    let radius = max(quad.a.z, 0.7 * pixel() * sign(quad.a.z));
    let pixels = max(radius / pixel(), 1e-3);
    var offset = corner.xy * (1.0 + 1.0 / pixels);
    var point = offset * radius;
    var extra = quad.c;
    if quad.a.w >= WALL {
        let half_length = length(quad.c.xy);
        let along = quad.c.xy / half_length;
        extra.x = half_length / radius;
        offset.x += corner.x * extra.x;
        point = (along * offset.x + vec2(-along.y, along.x) * offset.y) * radius;
    }
    let shape = vec4(quad.a.w, pixels, cos(quad.b.w), sin(quad.b.w));
    return Solid(to_clip(quad.a.xy + point), offset, quad.b.rgb, shape, extra);
}

fn ball(solid: Solid) -> vec4<f32> {
    let squared = dot(solid.offset, solid.offset);
    let cover = saturate((1.0 - sqrt(squared)) * solid.shape.y + 0.5);
    let normal = vec3(solid.offset, sqrt(max(1.0 - squared, 0.0)));
    let lit = dot(normal, LAMP);
    let diffuse = saturate(0.15 + 0.85 * lit);
    let grazing = 1.0 - normal.z;
    let bounce = grazing * grazing * (0.15 + 0.9 * saturate(-lit));
    let gloss = saturate(1.0 - 22.0 * (1.0 - lit));
    let sheen = saturate(1.0 - 2.5 * (1.0 - lit));
    let colour = solid.colour * (0.07 + 0.8 * diffuse * diffuse + bounce) + 0.7 * gloss * gloss + 0.07 * sheen * sheen;
    return vec4(colour, 1.0) * cover;
}

fn speck(point: vec2<f32>, centre: vec2<f32>, radius: f32) -> f32 {
    let offset = (point - centre) / radius;
    return bell(dot(offset, offset));
}

// A nucleus with a few specks circling it, and for swallowed prey a membrane of its own.
fn cell(solid: Solid) -> vec4<f32> {
    let from_nucleus = solid.offset - solid.extra.xy;
    let turn = solid.shape.zw;
    let p = vec2(dot(from_nucleus, turn), dot(from_nucleus, vec2(-turn.y, turn.x)));
    let away = length(p * vec2(1.0, 1.12)) / 0.27;
    let nucleus = saturate((1.0 - away) * solid.shape.y * 0.2 + 0.5) * (0.3 + 0.3 * away * away * away);
    let core = speck(p, vec2(0.05, 0.03), 0.15);
    let aura = 0.1 * speck(p, vec2(0.0), 0.7);
    let specks = speck(p, vec2(0.47, 0.1), 0.075) + 0.6 * speck(p, vec2(-0.24, 0.46), 0.06)
        + 0.8 * speck(p, vec2(-0.36, -0.33), 0.09) + 0.5 * speck(p, vec2(0.22, -0.52), 0.05);

    let radius = length(solid.offset);
    let within = saturate((1.0 - radius) * solid.shape.y + 0.5) * solid.extra.z;
    let rim = radius * radius * radius * radius;
    // Seven spines, from the real part of a seventh power.
    let unit = p.x * inverseSqrt(dot(p, p) + 1e-6);
    let squared = unit * unit;
    let wave = unit * (((64.0 * squared - 112.0) * squared + 56.0) * squared - 7.0);
    let spine_end = 0.9 + (0.9 + 1.0 * solid.extra.w) * pow(saturate(0.5 + 0.5 * wave), 5.0);
    let spines = saturate((spine_end - away) * 1.6) * step(0.9, away) * solid.extra.w;
    let glow = nucleus + aura + 0.9 * spines + 0.5 * core + 0.4 * specks + within * (0.1 + 0.6 * rim * rim);
    return vec4(solid.colour * glow + (0.45 * core * core + 0.05 * specks) * max(solid.colour.r, max(solid.colour.g, solid.colour.b)), 0.55 * within);
}

fn wall(solid: Solid) -> vec4<f32> {
    let away = length(vec2(max(abs(solid.offset.x) - solid.extra.x, 0.0), solid.offset.y));
    let core = saturate((0.22 - away) * solid.shape.y + 0.5);
    return vec4(solid.colour * (core + 0.12 * bell(away * away)), core);
}

// A wave that runs down it, and grows toward the tip.
fn tail(solid: Solid) -> vec4<f32> {
    let along = 0.5 + 0.5 * solid.offset.x / solid.extra.x;
    let angle = 7.0 * along;
    let swing = 0.8 * sqrt(saturate(along)) * (sin(angle) * solid.shape.z - cos(angle) * solid.shape.w);
    let width = max(0.24 * (1.0 - 0.6 * along), 1.5 / solid.shape.y);
    let away = (solid.offset.y - swing) / width;
    let ends = saturate(along * 12.0) * saturate(1.0 - along);
    return vec4(solid.colour * 0.75 * bell(away * away) * ends, 0.0);
}

@fragment
fn fragment(solid: Solid) -> @location(0) vec4<f32> {
    if solid.shape.x == BALL {
        return ball(solid);
    } else if solid.shape.x == CELL {
        return cell(solid);
    } else if solid.shape.x == TAIL {
        return tail(solid);
    }
    return wall(solid);
}
