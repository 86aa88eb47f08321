// A rectangle over the picture: a cutscene's bar, fade, portrait or words. Exposure leaves it alone.

@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var filtering: sampler;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) rgba: vec4f,
}

@vertex
fn place(@location(0) pixel: vec2f, @location(1) uv: vec2f, @location(2) rgba: vec4f) -> Corner {
    let fraction = pixel / frame.pixels;
    return Corner(in_strip(vec4f(fraction.x * 2.0 - 1.0, 1.0 - fraction.y * 2.0, 0.5, 1.0)), uv, rgba);
}

@fragment
fn colour(corner: Corner) -> @location(0) vec4f {
    return textureSample(image, filtering, corner.uv) * corner.rgba;
}
