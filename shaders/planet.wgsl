// Unlit rectangles in the sky, at the far plane.

@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var filtering: sampler;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn place(@location(0) from_eye: vec3f, @location(1) uv: vec2f) -> Corner {
    let clip = frame.clip_from_offset * vec4f(from_eye, 0.0);
    return Corner(in_strip(vec4f(clip.xy, 0.0, clip.w)), uv);
}

@fragment
fn colour(corner: Corner) -> @location(0) vec4f {
    return exposed(textureSample(image, filtering, corner.uv));
}
