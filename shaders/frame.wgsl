// What every shader knows about the frame. It is put in front of each of the others.
// Colours are stored 8-bit values throughout: the game never converted from or to sRGB.

struct Frame {
    // Takes a point's offset from the eye. Depth runs from 1 at the near plane to 0 at the far one.
    clip_from_offset: mat4x4f,
    eye: vec3f,
    shading: u32,
    forward: vec3f,
    has_fog: u32,
    background: vec3f,
    // Where streaming's fog is complete; 0 for none.
    haze_end: f32,
    // Overlays multiply their depth by x and add y, to win against the surfaces that they lie on.
    overlay_lift: vec2f,
    pixels: vec2f,
    fog_colour: vec3f,
    ambient: f32,
    // The fog is linear in the depth that OpenGL projects between these planes, from x to y of its range.
    fog_planes: vec2f,
    fog_range: vec2f,
    // Towards each light, and as long as it is strong.
    first_light: vec3f,
    strip_scale: f32,
    second_light: vec3f,
    strip_shift: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;

// A large picture is drawn in strips. This takes a position in the whole to one in the strip at hand.
fn in_strip(clip: vec4f) -> vec4f {
    return vec4f(clip.x, clip.y * frame.strip_scale + clip.w * frame.strip_shift, clip.zw);
}
