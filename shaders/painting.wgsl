// The tiles of a painted background. Neighbours in the atlas are unrelated, so nothing is filtered.

@group(1) @binding(0) var atlas: texture_2d<f32>;

struct Corner {
    @builtin(position) clip: vec4f,
    // The texel is taken at the centroid, or a multisampled edge would reach into the next tile.
    @location(0) @interpolate(perspective, centroid) texel: vec2f,
    @location(1) opacity: f32,
}

@vertex
fn place(@location(0) clip: vec4f, @location(1) texel: vec2f, @location(2) opacity: f32) -> Corner {
    return Corner(in_strip(clip), texel, opacity);
}

@fragment
fn colour(corner: Corner) -> @location(0) vec4f {
    return exposed(textureLoad(atlas, vec2u(corner.texel), 0)) * vec4f(1.0, 1.0, 1.0, corner.opacity);
}
