// Sprites, lines, flares and decals. Each instance is a quad, and all their images are in one atlas.
// The colour comes out multiplied by its alpha, so that added and blended quads can share a draw.

// Set for a frame with no fog.
override PLAIN: bool;

@group(1) @binding(0) var atlas: texture_2d<f32>;
@group(1) @binding(1) var filtering: sampler;

struct Instance {
    @location(0) a: vec3f,
    @location(1) b: vec3f,
    @location(2) c: vec3f,
    @location(3) d: vec3f,
    @location(4) uv_ab: vec4f,
    @location(5) uv_cd: vec4f,
    @location(6) colour_a: vec4f,
    @location(7) colour_b: vec4f,
    @location(8) colour_c: vec4f,
    @location(9) colour_d: vec4f,
    // The image's corner and size in the atlas, in texels.
    @location(10) area: vec4u,
    // The image's last mip level, and the quad's fog fade in 255ths.
    @location(11) levels: vec2u,
    // Whether it hides what is behind it, takes the fog's colour, and loses alpha to the fog.
    @location(12) traits: vec4f,
}

struct Corner {
    @builtin(position) clip: vec4f,
    // From the image's own corner.
    @location(0) texel: vec2f,
    @location(1) tint: vec4f,
    @location(2) offset: vec3f,
    @location(3) @interpolate(flat) area: vec4f,
    @location(4) @interpolate(flat) levels: vec2f,
    @location(5) @interpolate(flat) traits: vec3f,
}

// The strip runs a, b, d, c.
@vertex
fn place(@builtin(vertex_index) index: u32, quad: Instance) -> Corner {
    let is_right = (index & 1u) != 0u;
    let is_top = (index & 2u) != 0u;
    let position = select(select(quad.a, quad.b, is_right), select(quad.d, quad.c, is_right), is_top);
    let uv = select(
        select(quad.uv_ab.xy, quad.uv_ab.zw, is_right),
        select(quad.uv_cd.zw, quad.uv_cd.xy, is_right),
        is_top,
    );
    let tint = select(
        select(quad.colour_a, quad.colour_b, is_right),
        select(quad.colour_d, quad.colour_c, is_right),
        is_top,
    );
    let offset = position - frame.eye;
    let clip = in_strip(frame.clip_from_offset * vec4f(offset, 1.0));
    let area = vec4f(quad.area);
    let levels = vec2f(quad.levels) * vec2f(1.0, 1.0 / 255.0);
    return Corner(clip, uv * area.zw, exposed(tint), offset, area, levels, quad.traits.xyz);
}

// Filters trilinearly, and keeps far enough from the image's edges that no neighbour shows.
fn texel_at(corner: Corner) -> vec4f {
    let across = dpdx(corner.texel);
    let down = dpdy(corner.texel);
    let footprint = max(max(dot(across, across), dot(down, down)), 1.0);
    let level = min(0.5 * log2(footprint), corner.levels.x);
    let coarsest = exp2(ceil(level));
    let within = clamp(corner.texel, vec2f(0.5 * coarsest), (floor(corner.area.zw / coarsest) - 0.5) * coarsest);
    return textureSampleLevel(atlas, filtering, (corner.area.xy + within) / vec2f(textureDimensions(atlas)), level);
}

@fragment
fn colour(corner: Corner) -> @location(0) vec4f {
    var rgba = texel_at(corner) * corner.tint;
    if !PLAIN {
        let fog = select(0.0, fog_at(corner.offset), frame.has_fog != 0u);
        let left = (1.0 - fog * corner.traits.z) * (1.0 - haze_at(corner.offset, corner.levels.y));
        rgba = vec4f(mix(rgba.rgb, frame.fog_colour, fog * corner.traits.y), rgba.a * left);
    }
    return vec4f(saturate(rgba.rgb), corner.traits.x) * rgba.a;
}
