// Tints, outlines and markers, in flat colours that may fade with the distance from the eye.

// The opacity of the dark rim that sets a line off from a background of any colour.
const RIM_OPACITY = 0.4;

struct Corner {
    @builtin(position) @invariant clip: vec4f,
    @location(0) rgba: vec4f,
    @location(1) offset: vec3f,
    // The distance at which the colour is gone, and the one at which it is full.
    @location(2) fade: vec2f,
    // The quotient of these runs from -1 to 1 across a line, evenly on the screen. WebGL2 has no `linear` varyings.
    @location(3) across: vec2f,
}

@vertex
fn place(
    @location(0) position: vec3f,
    @location(1) rgba: vec4f,
    @location(2) fade: vec2f,
    @location(3) across: f32,
) -> Corner {
    let offset = position - frame.eye;
    var clip = frame.clip_from_offset * vec4f(offset, 1.0);
    clip.z = clip.z * frame.overlay_lift.x + frame.overlay_lift.y;
    return Corner(in_strip(clip), rgba, offset, fade, vec2f(across, 1.0) * clip.w);
}

// A plan has no eye to be near to, so there the depth below the cut counts.
fn distance_to(offset: vec3f) -> f32 {
    let is_plan = frame.clip_from_offset[3].w == 1.0;
    return select(length(offset), dot(offset, frame.forward), is_plan);
}

@fragment
fn colour(corner: Corner) -> @location(0) vec4f {
    let along = saturate((distance_to(corner.offset) - corner.fade.x) / (corner.fade.y - corner.fade.x));
    // From its edge inwards, a line ramps up to its rim over one pixel, and on to its own colour over the next. That
    // smooths it without multisampling.
    let across = corner.across.x / corner.across.y;
    let pixels_inside = (1.0 - abs(across)) / max(length(vec2f(dpdx(across), dpdy(across))), 1e-6);
    let core = saturate(pixels_inside - 1.0);
    let coverage = mix(RIM_OPACITY * saturate(pixels_inside), 1.0, core);
    let alpha = corner.rgba.a * smoothstep(0.0, 1.0, along) * coverage;
    return vec4f(corner.rgba.rgb * core / max(coverage, 1e-6), alpha);
}
