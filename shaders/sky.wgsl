// The faces of a cube around the eye, at the far plane. Each draw call covers one face's six vertices.

@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var filtering: sampler;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    // The sky can fill the screen, and a software rasteriser is slow to read a uniform for each pixel.
    @location(1) @interpolate(flat, either) gain: f32,
}

@vertex
fn place(@builtin(vertex_index) index: u32) -> Corner {
    var corners = array(vec2f(0, 0), vec2f(1, 0), vec2f(1, 1), vec2f(0, 0), vec2f(1, 1), vec2f(0, 1));
    let uv = corners[index % 6u];
    let u = uv.x * 2.0 - 1.0;
    let v = uv.y * 2.0 - 1.0;
    // The faces are in the order +y, -x, +x, -z, +z, -y.
    var directions = array(
        vec3f(u, 1, -v), vec3f(-1, -v, -u), vec3f(1, -v, u), vec3f(u, -v, -1), vec3f(-u, -v, 1), vec3f(u, -1, v),
    );
    let clip = frame.clip_from_offset * vec4f(directions[index / 6u], 0.0);
    return Corner(in_strip(vec4f(clip.xy, 0.0, clip.w)), uv, frame.gain);
}

@fragment
fn colour(corner: Corner) -> @location(0) vec4f {
    return vec4f(textureSample(image, filtering, corner.uv).rgb * corner.gain, 1.0);
}
