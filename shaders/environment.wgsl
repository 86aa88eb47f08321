// The level's quads: texel times baked light.

struct Corner {
    @builtin(position) @invariant clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) shade: vec3f,
    @location(2) offset: vec3f,
    @location(3) fog_fade: f32,
}

// The alpha of `shade`, which the game does not use, holds the hue of the vertex's object.
@vertex
fn place(
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) shade: vec4f,
    @location(3) fog_fade: f32,
) -> Corner {
    let offset = position - frame.eye;
    let clip = in_strip(frame.clip_from_offset * vec4f(offset, 1.0));
    return Corner(clip, uv, shade_for_view(shade.rgb, shade.a), offset, fog_fade);
}

@fragment
fn colour(corner: Corner) -> @location(0) vec4f {
    let texel = texel_at(corner.uv);
    if CUTOUT && texel.a < 0.5 {
        discard;
    }
    let rgb = as_seen(texel.rgb, corner.shade, corner.offset, corner.fog_fade);
    return vec4f(rgb, select(FIXED_ALPHA, texel.a, FIXED_ALPHA < 0.0));
}
