// What quads and meshes share: texture filtering, the ways of shading, and fog.

// Set for a frame with no fog and the usual shading. It removes branches, which a software rasteriser pays for.
override PLAIN: bool;
// Filters anisotropically without the sampler's help. Mesa's software one can spend minutes on an edge-on triangle.
override OWN_ANISOTROPY: bool;
override ADDITIVE: bool;
// Discarding costs the early depth test, so only textures with holes ask for it.
override CUTOUT: bool;
// The alpha of every pixel, or a negative number where the texel's own alpha counts.
override FIXED_ALPHA: f32;

const SHADING_TEXTURE = 1u;
const SHADING_LIGHT = 2u;
const SHADING_OBJECT = 3u;

@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var filtering: sampler;

fn texel_at(uv: vec2f) -> vec4f {
    if !OWN_ANISOTROPY {
        return textureSample(image, filtering, uv);
    }
    const TAPS = 6;
    let size = vec2f(textureDimensions(image));
    let across = dpdx(uv);
    let down = dpdy(uv);
    let is_wide = length(across * size) > length(down * size);
    let major = select(down, across, is_wide);
    let minor = select(across, down, is_wide);
    // Each tap is as wide as the footprint's short side, and together they cover its long one.
    let width = max(length(minor * size), length(major * size) / f32(TAPS));
    let spread = saturate(1.0 - max(width, 1.0) / max(length(major * size), 1e-6));
    var sum = vec4f(0.0);
    for (var tap = 0; tap < TAPS; tap++) {
        let along = (f32(tap) / f32(TAPS - 1) - 0.5) * spread;
        sum += textureSampleLevel(image, filtering, uv + major * along, log2(max(width, 1.0)));
    }
    return sum / f32(TAPS);
}

// The shade that the view's shading mode gives. `hue` is that of the surface's object, or 0 if it has none.
fn shade_for_mode(light: vec3f, hue: f32) -> vec3f {
    if !PLAIN && frame.shading == SHADING_TEXTURE {
        return vec3f(1.0);
    }
    if !PLAIN && frame.shading == SHADING_OBJECT {
        let wheel = 0.62 + 0.36 * cos(6.2831853 * (hue - vec3f(0.0, 1.0, 2.0) / 3.0));
        return select(wheel, vec3f(0.5), hue == 0.0) * (0.45 + dot(light, vec3f(0.2)));
    }
    return light;
}

// The exposure is applied to each vertex, since a software rasteriser is slow to read a uniform for each pixel.
fn shade_for_view(light: vec3f, hue: f32) -> vec3f {
    return shade_for_mode(light, hue) * frame.gain;
}

fn as_seen(texel: vec3f, shade: vec3f, offset: vec3f, fog_fade: f32) -> vec3f {
    var rgb = texel * shade;
    if !PLAIN {
        if frame.shading >= SHADING_LIGHT {
            rgb = shade;
        }
        if frame.has_fog != 0u && !ADDITIVE {
            rgb = mix(rgb, frame.fog_colour, fog_at(offset));
        }
        if frame.haze_end > 0.0 {
            rgb = mix(rgb, select(frame.background, vec3f(0.0), ADDITIVE), haze_at(offset, fog_fade));
        }
    }
    return rgb;
}
