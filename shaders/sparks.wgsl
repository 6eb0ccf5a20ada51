// A spark and its trail, as one ribbon along the path it has just flown. The path is worked out
// backwards from its velocity, so the trail is the same at any frame rate.
//
// a: position, velocity
// b: colour, radius
// c: seconds of trail, drag, downward acceleration, and bits: a byte each for the brightness of the
//    white core and for the glitter, then one for an even trail and one for steady glitter
#import emberpond::quads::{quad_of, to_clip, pixel, bell}

struct Spark {
    @builtin(position) clip: vec4<f32>,
    // Behind the head and to the side, in half widths, then the share of the way to the tail.
    @location(0) place: vec3<f32>,
    // The point in the sky, in grains of glitter.
    @location(1) grain: vec2<f32>,
    @location(2) @interpolate(flat) light: vec4<f32>,
    // Glitter, evenness and steadiness.
    @location(3) @interpolate(flat) finish: vec3<f32>,
}

// Half the ribbon's width, in radii of the spark.
const WIDTH: f32 = 3.0;
// How much wider than that glitter has spread by the tail.
const SPREAD: f32 = 1.2;
// The first segment is the cap in front of the head.
const JOINTS: f32 = f32(#{SEGMENTS});

@vertex
fn vertex(@location(0) corner: vec3<f32>) -> Spark {
    let quad = quad_of(corner);
    let fields = (vec4(u32(quad.c.w)) >> vec4(0u, 8u, 16u, 17u)) & vec4(255u, 255u, 1u, 1u);
    let extras = vec4<f32>(fields) / vec4(63.0, 63.0, 1.0, 1.0);
    let joint = (corner.x + 1.0) * 0.5 * JOINTS - 1.0;
    let share = max(joint, 0.0) / (JOINTS - 1.0);

    // The same motion as `drift` in `sparks.rs`, for a negative time.
    let time = -share * quad.c.x;
    let drag = max(quad.c.y, 0.02);
    let coasting = (1.0 - exp(min(-drag * time, 10.0))) / drag;
    let gravity = vec2(0.0, -quad.c.z);
    let moved = quad.a.zw * coasting + gravity * (time - coasting) / drag;
    let velocity = quad.a.zw + (gravity - quad.a.zw * drag) * coasting;
    let forward = normalize(velocity + vec2(0.0, 1e-12));

    // A spark of less than a few pixels would flicker as it moved, so it is spread and dimmed.
    let width = max(quad.b.w * WIDTH, 2.2 * pixel() * sign(quad.b.w));
    let dimming = mix(0.4, 1.0, quad.b.w * WIDTH / max(width, 1e-30));
    let side = corner.y * (1.0 + SPREAD * extras.y * share);
    let overhang = min(joint, 0.0) + share;
    let point = quad.a.xy + moved + (vec2(-forward.y, forward.x) * side - forward * overhang) * width;
    let behind = length(moved) / max(width, 1e-30) + overhang;
    // The grid is turned, so that no rows show.
    let grain = mat2x2(0.85, 0.53, -0.53, 0.85) * point / max(min(0.55 * width, 5.0 * pixel()), 2.6 * pixel());
    return Spark(to_clip(point), vec3(behind, side, share), grain, vec4(quad.b.rgb, extras.x) * dimming, extras.yzw);
}

// Specks that keep their places in the sky, and twinkle as the trail passes over them.
fn glitter(spark: Spark) -> f32 {
    let cell = floor(spark.grain);
    var bits = bitcast<vec2<u32>>(vec2<i32>(cell));
    bits = (bits ^ (bits.yx * 0x9e3779b9u)) * 0x85ebca6bu;
    let lot = vec2<f32>(((bits ^ (bits >> vec2(15u))) * 0xc2b2ae35u) >> vec2(16u)) / 65536.0;
    let offset = (spark.grain - cell - 0.3 - 0.4 * fract(lot * 37.0)) * (1.9 + lot.y);
    let across = spark.place.y / (1.0 + SPREAD * spark.finish.x * spark.place.z);
    let chosen = step(lot.x, 0.5 * spark.finish.x * (1.0 - across * across));
    let twinkle = mix(abs(2.0 * fract(5.0 * spark.place.z + lot.y) - 1.0), 0.5, spark.finish.z);
    return chosen * bell(dot(offset, offset)) * twinkle * saturate(spark.place.x * 0.5);
}

@fragment
fn fragment(spark: Spark) -> @location(0) vec4<f32> {
    let head = dot(spark.place.xy, spark.place.xy);
    let left = mix(1.0 - spark.place.z, 0.85 - 0.5 * spark.place.z, spark.finish.y);
    let from_line = vec2(min(spark.place.x, 0.0), spark.place.y) / (0.22 + 0.26 * left);
    let trail = bell(dot(from_line, from_line)) * left * left * (0.9 - 0.35 * spark.finish.x);
    let aura = bell(head) * (1.0 - spark.finish.y);
    // A trail cools as it ages, and deepens in colour.
    let cooled = spark.light.rgb * mix(normalize(spark.light.rgb + 1e-6), vec3(1.0), left);
    var colour = cooled * trail + spark.light.rgb * 0.75 * aura * aura + spark.light.w * bell(head * 6.0);
    if spark.finish.x > 0.0 {
        let warmth = dot(spark.light.rgb, vec3(0.2));
        colour += (spark.light.rgb + warmth) * 2.2 * glitter(spark) * (1.0 - spark.place.z);
    }
    return vec4(min(colour, vec3(1.0)), 0.0);
}
