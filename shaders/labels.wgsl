// Text, copied pixel for pixel from an atlas of coverage.

@group(1) @binding(0) var atlas: texture_2d<f32>;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) texel: vec2f,
    @location(1) rgba: vec4f,
}

@vertex
fn place(@location(0) pixel: vec2f, @location(1) texel: vec2f, @location(2) rgba: vec4f) -> Corner {
    let fraction = pixel / frame.pixels;
    return Corner(in_strip(vec4f(fraction.x * 2.0 - 1.0, 1.0 - fraction.y * 2.0, 0.5, 1.0)), texel, rgba);
}

@fragment
fn colour(corner: Corner) -> @location(0) vec4f {
    return vec4f(corner.rgba.rgb, corner.rgba.a * textureLoad(atlas, vec2u(corner.texel), 0).a);
}
