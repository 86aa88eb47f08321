//! Draws the characters that the built-in fonts lack, such as Chinese and Japanese, with the browser's own fonts. That
//! keeps several megabytes out of the download. web/glyphs.js is the JavaScript half.

use egui::{ColorImage, FontFamily, GlyphBitmap, GlyphRasterizer, GlyphRasterizerRequest, RasterizedGlyph, vec2};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type DrawnGlyph;
    #[wasm_bindgen(method, getter)]
    fn pixels(this: &DrawnGlyph) -> Vec<u8>;
    #[wasm_bindgen(method, getter)]
    fn width(this: &DrawnGlyph) -> usize;
    #[wasm_bindgen(method, getter)]
    fn left(this: &DrawnGlyph) -> f32;
    #[wasm_bindgen(method, getter)]
    fn up(this: &DrawnGlyph) -> f32;
    #[wasm_bindgen(method, getter)]
    fn advance(this: &DrawnGlyph) -> f32;

    #[wasm_bindgen(js_namespace = host, js_name = drawGlyph)]
    fn draw_glyph(cluster: &str, pixels_per_em: f32, is_monospace: bool) -> Option<DrawnGlyph>;
}

pub fn add_system_fonts(ui: &egui::Context) {
    ui.add_glyph_rasterizer(GlyphRasterizer::new("the browser's fonts", rasterize));
}

fn rasterize(request: &GlyphRasterizerRequest) -> Option<RasterizedGlyph> {
    let glyph = draw_glyph(request.cluster, request.font_size_px, *request.family == FontFamily::Monospace)?;
    let pixels = glyph.pixels();
    let height = pixels.len() / (4 * glyph.width());
    let bitmap = GlyphBitmap {
        image: ColorImage::from_rgba_unmultiplied([glyph.width(), height], &pixels),
        offset_px: -vec2(glyph.left(), glyph.up()),
        is_color: egui::has_emoji_presentation(request.cluster),
    };
    Some(RasterizedGlyph { bitmap, advance_px: glyph.advance() })
}
