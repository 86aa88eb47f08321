// A rectangle over the picture: a cutscene's bar, fade, portrait or words. Exposure leaves it alone.

@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var filtering: sampler;

@fragment
fn colour(corner: Corner) -> @location(0) vec4f {
    return textureSample(image, filtering, corner.uv) * corner.rgba;
}
