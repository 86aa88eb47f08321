// Places a corner that is given in the pixels of the picture. Labels and sprites share it.

struct Corner {
    @builtin(position) clip: vec4f,
    // A label gives it in texels, and a sprite as a fraction of its image.
    @location(0) uv: vec2f,
    @location(1) rgba: vec4f,
}

@vertex
fn place(@location(0) pixel: vec2f, @location(1) uv: vec2f, @location(2) rgba: vec4f) -> Corner {
    let fraction = pixel / frame.pixels;
    return Corner(in_strip(vec4f(fraction.x * 2.0 - 1.0, 1.0 - fraction.y * 2.0, 0.5, 1.0)), uv, rgba);
}
