// Instances of meshes: texel times a vertex's colour, times the light that it gets from its normal.

// The texel's alpha then says how much of the reflection map is added.
override REFLECTS: bool;

@group(2) @binding(0) var reflection: texture_2d<f32>;
@group(2) @binding(1) var reflection_filtering: sampler;

struct Instance {
    // The rows of a matrix that takes a point to its offset from the eye.
    @location(3) x: vec4f,
    @location(4) y: vec4f,
    @location(5) z: vec4f,
    // The instance's own shade. Its alpha is 1 where the world's light is used instead.
    @location(6) shade: vec4f,
    // The opacity, the fog fade, the object's hue, and whether the texel's alpha counts.
    @location(7) traits: vec4f,
    // The instance's three lamps, each a colour and the direction towards the lamp.
    @location(8) first_colour: vec4f,
    @location(9) first_towards: vec4f,
    @location(10) second_colour: vec4f,
    @location(11) second_towards: vec4f,
    @location(12) third_colour: vec4f,
    @location(13) third_towards: vec4f,
}

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(14) colour: vec4f,
}

struct Corner {
    @builtin(position) @invariant clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) shade: vec3f,
    @location(2) offset: vec3f,
    @location(3) mirrored_uv: vec2f,
    @location(4) traits: vec4f,
}

fn lamplight(facing: vec3f, instance: Instance) -> vec3f {
    let towards = mat3x3f(instance.first_towards.xyz, instance.second_towards.xyz, instance.third_towards.xyz);
    let colours = mat3x3f(instance.first_colour.rgb, instance.second_colour.rgb, instance.third_colour.rgb);
    return colours * max(facing * towards, vec3f(0.0));
}

@vertex
fn place(vertex: Vertex, instance: Instance) -> Corner {
    let rows = mat3x4f(instance.x, instance.y, instance.z);
    let offset = vec4f(vertex.position, 1.0) * rows;
    let scaled = vec4f(vertex.normal, 0.0) * rows;
    let facing = scaled / max(length(scaled), 1e-12);
    let lit = frame.ambient + max(dot(facing, frame.first_light), 0.0) + max(dot(facing, frame.second_light), 0.0);
    let light = mix(instance.shade.rgb, vec3f(min(lit, 1.0)), instance.shade.a) + lamplight(facing, instance);
    let shade = shade_for_view(saturate(light * vertex.colour.rgb), instance.traits.z);
    // As in the game, the line of sight is not normalised before it is mirrored.
    let mirrored = reflect(offset, facing);
    let mirrored_uv = 0.5 + 0.5 * mirrored.xy / length(mirrored + vec3f(0.0, 0.0, 1.0));
    let clip = in_strip(frame.clip_from_offset * vec4f(offset, 1.0));
    return Corner(clip, vertex.uv, shade, offset, mirrored_uv, instance.traits);
}

@fragment
fn colour(corner: Corner) -> @location(0) vec4f {
    var texel = texel_at(corner.uv);
    if REFLECTS {
        texel += vec4f(textureSample(reflection, reflection_filtering, corner.mirrored_uv).rgb * texel.a, 0.0);
    }
    if CUTOUT && texel.a < 0.5 {
        discard;
    }
    let rgb = as_seen(texel.rgb, corner.shade, corner.offset, corner.traits.y);
    let alpha = corner.traits.x * mix(1.0, texel.a, corner.traits.w);
    return vec4f(rgb, select(FIXED_ALPHA, alpha, FIXED_ALPHA < 0.0));
}
