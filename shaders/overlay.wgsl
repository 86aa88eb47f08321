// Tints, outlines and markers, in flat colours.

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) rgba: vec4f,
}

@vertex
fn place(@location(0) position: vec3f, @location(1) rgba: vec4f) -> Corner {
    var clip = frame.clip_from_offset * vec4f(position - frame.eye, 1.0);
    clip.z = clip.z * frame.overlay_lift.x + frame.overlay_lift.y;
    return Corner(in_strip(clip), rgba);
}

@fragment
fn colour(corner: Corner) -> @location(0) vec4f {
    return corner.rgba;
}
