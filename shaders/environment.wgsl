// The level's quads: texel times baked light.

// The usual frame has no fog and the usual shading, and a software rasteriser pays for every branch.
override PLAIN: bool;
// Discarding costs the early depth test, so only textures with holes ask for it.
override CUTOUT: bool;
override ADDITIVE: bool;
// Negative where the texel's own alpha counts.
override FIXED_ALPHA: f32;

const SHADING_TEXTURE = 1u;
const SHADING_LIGHT = 2u;
const SHADING_OBJECT = 3u;

const GAME_NEAR = 2.0;
const GAME_FAR = 10000.0;
const GAME_FOG_START = 0.975;
const GAME_FOG_COLOUR = vec3f(0.25);

@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var filtering: sampler;

struct Corner {
    @builtin(position) @invariant clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) shade: vec3f,
    @location(2) offset: vec3f,
    @location(3) veil: f32,
}

// A vertex has a hue for its object where the game has an unused alpha; 0 is no object.
fn object_colour(hue: f32) -> vec3f {
    let wheel = 0.62 + 0.36 * cos(6.2831853 * (hue - vec3f(0.0, 1.0, 2.0) / 3.0));
    return select(wheel, vec3f(0.5), hue == 0.0);
}

@vertex
fn place(
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) shade: vec4f,
    @location(3) veil: f32,
) -> Corner {
    let offset = position - frame.eye;
    var light = shade.rgb;
    if !PLAIN && frame.shading == SHADING_TEXTURE {
        light = vec3f(1.0);
    } else if !PLAIN && frame.shading == SHADING_OBJECT {
        light = object_colour(shade.a) * (0.45 + dot(light, vec3f(0.2)));
    }
    return Corner(frame.clip_from_offset * vec4f(offset, 1.0), uv, light, offset, veil);
}

// The game's fog is linear in OpenGL's projected depth.
fn game_fog(offset: vec3f) -> f32 {
    let depth = dot(offset, frame.forward);
    let z = (GAME_FAR + GAME_NEAR - 2.0 * GAME_FAR * GAME_NEAR / depth) / (GAME_FAR - GAME_NEAR);
    return saturate((z - GAME_FOG_START) / (1.0 - GAME_FOG_START));
}

@fragment
fn colour(corner: Corner) -> @location(0) vec4f {
    let texel = textureSample(image, filtering, corner.uv);
    if CUTOUT && texel.a < 0.5 {
        discard;
    }
    var rgb = texel.rgb * corner.shade;
    if !PLAIN {
        if frame.shading >= SHADING_LIGHT {
            rgb = corner.shade;
        }
        if frame.game_fog != 0u && !ADDITIVE {
            rgb = mix(rgb, GAME_FOG_COLOUR, game_fog(corner.offset));
        }
        if frame.haze_end > 0.0 {
            let haze = smoothstep(0.2, 1.0, length(corner.offset) / frame.haze_end);
            rgb = mix(rgb, select(frame.background, vec3f(0.0), ADDITIVE), max(haze, corner.veil));
        }
    }
    return vec4f(rgb, select(FIXED_ALPHA, texel.a, FIXED_ALPHA < 0.0));
}
