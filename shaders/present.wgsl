// Copies the finished picture into the window, with one triangle that covers the viewport.

// Set where the window only offers an sRGB surface, whose encoding must then be undone in advance.
override TO_LINEAR: bool;

@group(0) @binding(0) var picture: texture_2d<f32>;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) texel: vec2f,
}

@vertex
fn place(@builtin(vertex_index) index: u32) -> Corner {
    let fraction = vec2f(vec2u(index & 1u, index >> 1u)) * 2.0;
    let clip = vec4f(fraction.x * 2.0 - 1.0, 1.0 - fraction.y * 2.0, 0.0, 1.0);
    return Corner(clip, fraction * vec2f(textureDimensions(picture)));
}

@fragment
fn colour(corner: Corner) -> @location(0) vec4f {
    let stored = textureLoad(picture, vec2u(corner.texel), 0).rgb;
    if TO_LINEAR {
        return vec4f(select(pow((stored + 0.055) / 1.055, vec3f(2.4)), stored / 12.92, stored <= vec3f(0.04045)), 1.0);
    }
    return vec4f(stored, 1.0);
}
