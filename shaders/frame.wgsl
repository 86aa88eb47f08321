// What every shader knows about the frame. It is put in front of each of the others.
// Colours are stored 8-bit values throughout: the game never converted from or to sRGB.

struct Frame {
    // Takes a point's offset from the eye. Depth runs from 1 at the near plane to 0 at the far one.
    clip_from_offset: mat4x4f,
    eye: vec3f,
    shading: u32,
    forward: vec3f,
    game_fog: u32,
    background: vec3f,
    // Where streaming's fog is complete; 0 for none.
    haze_end: f32,
    // Overlays multiply their depth by x and add y, to win against the surfaces that they lie on.
    overlay_lift: vec2f,
    pixels: vec2f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
