// What every shader of the scene knows about the frame. This file is put in front of each of them.
// Colours are stored 8-bit values throughout: the game never converted from or to sRGB.

struct Frame {
    // Takes a point's offset from the eye to clip space. Depth runs from 1 at the near plane to 0 at the far one.
    clip_from_offset: mat4x4f,
    eye: vec3f,
    shading: u32,
    forward: vec3f,
    has_fog: u32,
    background: vec3f,
    // The distance at which streaming's fog is complete, or 0 without streaming.
    haze_end: f32,
    // Overlays multiply their depth by x and add y, to win against the surfaces that they lie on.
    overlay_lift: vec2f,
    pixels: vec2f,
    fog_colour: vec3f,
    ambient: f32,
    // The fog is linear in the depth that OpenGL projects between these two planes. It starts at the depth
    // `fog_range.x` and is complete at `fog_range.y`.
    fog_planes: vec2f,
    fog_range: vec2f,
    // Each light's vector points towards the light, and its length is the light's strength.
    first_light: vec3f,
    strip_scale: f32,
    second_light: vec3f,
    strip_shift: f32,
    // What the exposure multiplies the level's colours by. `background` and `fog_colour` have been multiplied already.
    gain: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;

// Overlays and labels do not pass through this, so they keep their colours.
fn exposed(rgba: vec4f) -> vec4f {
    return vec4f(rgba.rgb * frame.gain, rgba.a);
}

// A large picture is drawn in strips. This takes a position in the whole to one in the strip at hand.
fn in_strip(clip: vec4f) -> vec4f {
    return vec4f(clip.x, clip.y * frame.strip_scale + clip.w * frame.strip_shift, clip.zw);
}

// The share that the fog takes at an offset from the eye.
fn fog_at(offset: vec3f) -> f32 {
    let near = frame.fog_planes.x;
    let far = frame.fog_planes.y;
    let projected = (far + near - 2.0 * far * near / dot(offset, frame.forward)) / (far - near);
    return saturate((projected - frame.fog_range.x) / (frame.fog_range.y - frame.fog_range.x));
}

// The same for streaming's fog, into which the surface's room has sunk by `fog_fade`.
fn haze_at(offset: vec3f, fog_fade: f32) -> f32 {
    let haze = smoothstep(0.2, 1.0, length(offset) / max(frame.haze_end, 1.0));
    return select(0.0, max(haze, fog_fade), frame.haze_end > 0.0);
}
