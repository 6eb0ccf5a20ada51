// A spark and its trail, as one ribbon along the path it has just flown. The path is worked out
// backwards from its velocity, so the trail is the same at any frame rate.
//
// a: position, velocity
// b: colour, radius
// c: seconds of trail, drag, downward acceleration, brightness of the white core
#import emberpond::quads::{quad_of, to_clip, pixel, bell}

struct Spark {
    @builtin(position) clip: vec4<f32>,
    // Behind the head and to the side, in half widths, then the share of the way to the tail.
    @location(0) place: vec3<f32>,
    @location(1) @interpolate(flat) light: vec4<f32>,
}

// Half the ribbon's width, in radii of the spark.
const WIDTH: f32 = 3.0;
// Matches the layer's `SEGMENTS`. The first segment is the cap in front of the head.
const SEGMENTS: f32 = 6.0;

@vertex
fn vertex(@location(0) corner: vec3<f32>) -> Spark {
    let quad = quad_of(corner);
    let joint = (corner.x + 1.0) * 0.5 * SEGMENTS - 1.0;
    let share = max(joint, 0.0) / (SEGMENTS - 1.0);

    // The same motion as `drift` in `sparks.rs`, for a negative time.
    let time = -share * quad.c.x;
    let drag = max(quad.c.y, 0.02);
    let coasting = (1.0 - exp(min(-drag * time, 20.0))) / drag;
    let gravity = vec2(0.0, -quad.c.z);
    let moved = quad.a.zw * coasting + gravity * (time - coasting) / drag;
    let velocity = quad.a.zw + (gravity - quad.a.zw * drag) * coasting;
    let forward = normalize(velocity + vec2(0.0, 1e-12));

    let width = max(quad.b.w * WIDTH, 2.2 * pixel() * sign(quad.b.w));
    let overhang = min(joint, 0.0) + share;
    let point = quad.a.xy + moved + (vec2(-forward.y, forward.x) * corner.y - forward * overhang) * width;
    let behind = length(moved) / max(width, 1e-30) + overhang;
    return Spark(to_clip(point), vec3(behind, corner.y, share), vec4(quad.b.rgb, quad.c.w));
}

@fragment
fn fragment(spark: Spark) -> @location(0) vec4<f32> {
    let head = dot(spark.place.xy, spark.place.xy);
    let left = 1.0 - spark.place.z;
    let from_line = vec2(min(spark.place.x, 0.0), spark.place.y) / (0.2 + 0.28 * left);
    let trail = bell(dot(from_line, from_line)) * left * left;
    let aura = bell(head);
    let colour = spark.light.rgb * (0.85 * trail + 0.75 * aura * aura) + spark.light.w * bell(head * 6.0);
    return vec4(min(colour, vec3(1.0)), 0.0);
}
