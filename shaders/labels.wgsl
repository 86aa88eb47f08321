// Text, copied pixel for pixel from an atlas of coverage.

@group(1) @binding(0) var atlas: texture_2d<f32>;

@fragment
fn colour(corner: Corner) -> @location(0) vec4f {
    return vec4f(corner.rgba.rgb, corner.rgba.a * textureLoad(atlas, vec2u(corner.uv), 0).a);
}
