// The field as a plain sum over all bodies in every pixel. It costs pixels × bodies, so it serves
// only the star kernel, which has no near part to splat, and as the benchmark's baseline.
//
// The first quad holds the count in a.x and the kernel in a.y. The rest hold a body each: its
// centre, radius and hue.
#import emberpond::quads::{quads, from_clip}

struct Pixel {
    @builtin(position) clip: vec4<f32>,
    @location(0) point: vec2<f32>,
}

const SHARP: f32 = 1.0;
const STAR: f32 = 2.0;

@vertex
fn vertex(@location(0) corner: vec3<f32>) -> Pixel {
    let clip = select(vec2(0.0), corner.xy, corner.z == 0.0 && quads[0].a.x > 0.0);
    return Pixel(vec4(clip, 0.5, 1.0), from_clip(clip));
}

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4<f32> {
    let count = u32(quads[0].a.x);
    let kernel = quads[0].a.y;
    var sum = vec4(0.0);
    for (var index = 1u; index <= count; index++) {
        let body = quads[index].a;
        let offset = (pixel.point - body.xy) / body.z;
        let squared = select(dot(offset, offset), abs(offset.x * offset.y), kernel == STAR);
        let soft = 1.0 / max(squared, 0.03);
        sum += select(soft, soft * soft, kernel == SHARP) * vec4(1.0, body.w, offset);
    }
    return sum * min(1.0, 1000.0 / max(sum.x, 1.0));
}
