//! Runs a page's drawing instructions with the hayro library, and keeps the glyphs that they draw.

use hayro_interpret::font::{self, GlyphRun};
use hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro_interpret::hayro_syntax::object::{Dict, String as PdfString};
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{BezPath, Point, Rect, Vec2};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, RenderContent, SoftMask, TransformExt, interpret_page,
};

/// The font size, in the units that hayro gives a glyph's width in.
const EM: f64 = 1000.0;

pub struct Glyph {
    /// Empty if its font does not tell. A ligature has several characters.
    pub text: String,
    /// Its code, if it is of a bitmap font that does not name its characters.
    code: Option<u8>,
    pub start: Point,
    pub end: Point,
    /// The unit vector along its line.
    pub direction: Vec2,
    pub font_size: f64,
}

/// The glyphs on a page, in the order in which they are drawn. Those of comments and form fields are left out.
pub fn of_page<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>) -> Vec<Glyph> {
    let (width, height) = page.render_dimensions();
    let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
    let settings = InterpreterSettings { render_content: RenderContent::PAGE, ..InterpreterSettings::default() };
    let mut context = Context::new(page.initial_transform(true).to_kurbo(), bounds, cache, page.xref(), settings);
    let mut collector = Collector::default();
    interpret_page(page, &mut context, &mut collector);
    collector.glyphs.retain(|glyph| bounds.contains(glyph.start) || bounds.contains(glyph.end));
    decode_bitmap_glyphs(&mut collector.glyphs);
    collector.glyphs
}

/// Such fonts are in older TeX files, and have TeX's encodings. Those agree with ASCII in their letters. From 0xC0 on,
/// T1 has accented letters much as Latin-1 does, and T2A has the Russian alphabet. Only Russian uses that many of them.
fn decode_bitmap_glyphs(glyphs: &mut [Glyph]) {
    let count = |is_wanted: fn(&u8) -> bool| glyphs.iter().filter_map(|glyph| glyph.code).filter(is_wanted).count();
    let is_russian = count(|&code| code >= 0xC0) * 3 > count(u8::is_ascii_alphabetic);
    for glyph in glyphs {
        glyph.text = match glyph.code {
            Some(code @ (0x0B..=0x0F | 0x1B..=0x1F)) => {
                ["ff", "fi", "fl", "ffi", "ffl"][usize::from(code % 16 - 11)].into()
            }
            // The hyphen that breaks a word.
            Some(0x7F) => "-".into(),
            Some(0xBC) if is_russian => "ё".into(),
            Some(code @ 0xC0..) if is_russian => encoding_rs::WINDOWS_1251.decode(&[code]).0.into(),
            Some(code @ (b' '..=b'~' | 0xC0..)) => char::from(code).into(),
            _ => continue,
        };
    }
}

/// A string outside a page's content, such as the title. It is in PDFDocEncoding unless it has a byte order mark.
pub fn text_string(bytes: &[u8]) -> String {
    /// Where that differs from Latin-1: from 0x80 to 0xA0.
    const UPPER: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\u{FFFD}€";
    let decode = |&byte: &u8| byte.checked_sub(0x80).and_then(|at| UPPER.chars().nth(at.into())).unwrap_or(byte.into());
    match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding.decode(bytes).0.into(),
        None => bytes.iter().map(decode).collect(),
    }
}

#[derive(Default)]
struct Collector {
    glyphs: Vec<Glyph>,
    /// For each open span of marked content that has an `ActualText`: its first glyph, and that text.
    spans: Vec<Option<(usize, String)>>,
}

impl<'a> Device<'a> for Collector {
    /// Invisible glyphs count too, as that is how OCR lays its text over a scan.
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        for glyph in run.glyphs() {
            let transform = props.transform * glyph.transform();
            let width = match &**glyph {
                font::Glyph::Outline(glyph) => glyph.advance_width(),
                font::Glyph::Type3(glyph) => glyph.advance_width(),
            };
            let (along, width) = match run.writing_mode() {
                WritingMode::Horizontal => (Point::new(1.0, 0.0), width.map_or(EM / 2.0, f64::from)),
                WritingMode::Vertical => (Point::new(0.0, -1.0), EM),
            };
            let start = transform * Point::ZERO;
            let unit = transform * along - start;
            let mut code = None;
            let text = match glyph.as_unicode() {
                Some(BfString::Char(c)) => c.into(),
                Some(BfString::String(text)) => text,
                None if matches!(**glyph, font::Glyph::Type3(_)) => {
                    code = u8::try_from(glyph.char_code()).ok();
                    String::new()
                }
                None => String::new(),
            };
            let (end, font_size) = (start + unit * width, unit.length() * EM);
            self.glyphs.push(Glyph { text, code, start, end, direction: unit.normalize(), font_size });
        }
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        let actual_text = properties.and_then(|properties| properties.get::<PdfString>("ActualText"));
        self.spans.push(actual_text.map(|text| (self.glyphs.len(), text_string(&text))));
    }

    fn end_marked_content(&mut self) {
        let Some((first, text)) = self.spans.pop().flatten() else { return };
        let Some(end) = self.glyphs[first..].last().map(|last| last.end) else { return };
        self.glyphs.truncate(first + 1);
        let glyph = &mut self.glyphs[first];
        (glyph.text, glyph.code, glyph.end) = (text, None, end);
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {}
    fn pop_transparency_group(&mut self) {}
}
