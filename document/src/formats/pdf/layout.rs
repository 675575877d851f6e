//! Joins a page's glyphs into words, lines and paragraphs. A PDF has none of these, only positions. The glyphs keep the
//! order in which they are drawn, as programs draw one column after the other.
//!
//! All distances are in *ems*, which are multiples of the font size.

use super::glyphs::Glyph;
use crate::formats::text::is_unspaced;
use foldhash::HashSet;
use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};
use unicode_normalization::UnicodeNormalization;

/// A smaller gap is kerning.
const MIN_SPACE: f64 = 0.13;
/// Justifying a line of Chinese spreads its characters by up to this.
const MIN_SPACE_IN_CHINESE: f64 = 0.9;
/// Letters that all stand further apart are words of one letter, and not a heading that is spaced out.
const MAX_LETTER_SPACING: f64 = 0.4;
/// A subscript or superscript is nearer to the baseline.
const MIN_LINE_DISTANCE: f64 = 0.55;
/// A paragraph starts where two lines are this many times further apart than is usual on the page.
const PARAGRAPH_SPACING: f64 = 1.25;
const MAX_USUAL_LINE_DISTANCE: f64 = 2.5;

/// Accents that TeX draws as glyphs of their own, and the combining marks for them.
const ACCENTS: &str = "´ˆ˜¨¯˘˙˚˝ˇ¸˛`";
const MARKS: &str = "\u{301}\u{302}\u{303}\u{308}\u{304}\u{306}\u{307}\u{30A}\u{30B}\u{30C}\u{327}\u{328}\u{300}";

/// The text of a page, with a blank line between paragraphs.
pub fn text(mut glyphs: Vec<Glyph>) -> String {
    // Bold type is faked by drawing a glyph twice, and so is outlined type.
    let mut drawn = HashSet::default();
    glyphs.retain(|glyph| drawn.insert((glyph.text.clone(), glyph.start.x as i32, glyph.start.y as i32)));
    glyphs.dedup_by(|next, glyph| {
        let is_repeat = next.text == glyph.text && next.start.distance(glyph.start) < 0.1 * glyph.font_size;
        is_repeat || merge_accent(glyph, next)
    });
    let lines: Vec<&[Glyph]> = glyphs.chunk_by(is_on_same_line).collect();
    let distances: Vec<f64> = lines.windows(2).map(|pair| line_distance(&pair[0][0], &pair[1][0])).collect();
    let mut near: Vec<f64> =
        distances.iter().copied().filter(|it| (0.0..MAX_USUAL_LINE_DISTANCE).contains(it)).collect();
    near.sort_by(f64::total_cmp);
    let within_paragraph = 0.0..near.get(near.len() / 2).map_or(0.0, |median| median * PARAGRAPH_SPACING);

    let mut text = String::new();
    for (index, line) in lines.iter().enumerate() {
        let line = line_text(line);
        match index.checked_sub(1).map(|above| within_paragraph.contains(&distances[above])) {
            None => {}
            Some(true) if is_hyphenated(&text, &line) => drop(text.pop()),
            Some(true) => text.push('\n'),
            Some(false) => text.push_str("\n\n"),
        }
        text.push_str(line.trim());
    }
    text
}

fn em(a: &Glyph, b: &Glyph) -> f64 {
    a.font_size.max(b.font_size)
}

/// Negative if `next` is higher on the page.
fn line_distance(glyph: &Glyph, next: &Glyph) -> f64 {
    glyph.direction.cross(next.start - glyph.start) / em(glyph, next)
}

fn gap(glyph: &Glyph, next: &Glyph) -> f64 {
    glyph.direction.dot(next.start - glyph.end) / em(glyph, next)
}

fn is_on_same_line(glyph: &Glyph, next: &Glyph) -> bool {
    glyph.direction.dot(next.direction) > 0.9 && line_distance(glyph, next).abs() < MIN_LINE_DISTANCE
}

/// If one of two glyphs is an accent on the other, makes `glyph` the accented letter and returns true.
fn merge_accent(glyph: &mut Glyph, next: &mut Glyph) -> bool {
    let mark = |glyph: &Glyph| MARKS.chars().nth(ACCENTS.chars().position(|accent| glyph.text.chars().eq([accent]))?);
    let middle = |glyph: &Glyph| glyph.start.midpoint(glyph.end);
    if middle(glyph).distance(middle(next)) > 0.3 * em(glyph, next) || gap(glyph, next) > -0.1 {
        return false;
    }
    let Some(combining) = mark(glyph).or(mark(next)) else { return false };
    if mark(glyph).is_some() {
        std::mem::swap(glyph, next);
    }
    glyph.text = glyph.text.replace('ı', "i").chars().chain([combining]).nfc().collect();
    true
}

/// Whether the hyphen that ends `text` only breaks a word, which `next_line` finishes.
fn is_hyphenated(text: &str, next_line: &str) -> bool {
    text.strip_suffix(['-', '\u{AD}', '\u{2010}']).is_some_and(|start| start.ends_with(char::is_alphabetic))
        && next_line.starts_with(char::is_lowercase)
}

fn line_text(line: &[Glyph]) -> String {
    let mut line = Vec::from_iter(line);
    let has_right_to_left = line.iter().any(|glyph| glyph.text.contains(is_right_to_left));
    if has_right_to_left {
        let direction = line[0].direction;
        let position = |glyph: &Glyph| direction.dot(glyph.start.to_vec2());
        line.sort_by(|a, b| position(a).total_cmp(&position(b)));
    }
    let gaps: Vec<f64> = line.windows(2).map(|pair| gap(pair[0], pair[1])).collect();
    let least = gaps.iter().copied().fold(f64::INFINITY, f64::min);
    let letter_spacing = if gaps.len() > 2 && (0.0..MAX_LETTER_SPACING).contains(&least) { least } else { 0.0 };
    let mut parts = vec![line[0].text.as_str()];
    for (pair, gap) in line.windows(2).zip(gaps) {
        let is_chinese = pair[0].text.ends_with(is_unspaced) && pair[1].text.starts_with(is_unspaced);
        let min_space = if is_chinese { MIN_SPACE_IN_CHINESE } else { MIN_SPACE + letter_spacing };
        // A long step back leads to another cell or label.
        parts.extend((gap > min_space || gap < -1.5).then_some(" "));
        parts.push(&pair[1].text);
    }
    if has_right_to_left {
        parts = in_reading_order(&parts);
    }
    let mut text = String::new();
    for c in parts.into_iter().flat_map(str::chars) {
        match c {
            // Fonts name their ligatures and Arabic letter forms, and often the radical in place of a Chinese character.
            '\u{2F00}'..='\u{2FDF}' | '\u{FB00}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}' => text.extend(c.nfkc()),
            _ if c.is_whitespace() => text.extend((!text.ends_with(' ')).then_some(' ')),
            _ => text.extend((!c.is_control() && c != '\u{FFFD}').then_some(c)),
        }
    }
    text
}

fn is_right_to_left(c: char) -> bool {
    c >= '\u{590}' && matches!(bidi_class(c), BidiClass::R | BidiClass::AL)
}

/// Takes the glyphs' texts from left to right. Unicode's bidirectional algorithm nearly undoes itself.
fn in_reading_order<'a>(parts: &[&'a str]) -> Vec<&'a str> {
    let line: String = parts.iter().map(|part| part.chars().next().unwrap_or(' ')).collect();
    let is_mostly_rtl = line.matches(is_right_to_left).count() * 2 >= line.matches(char::is_alphabetic).count();
    let bidi = ParagraphBidiInfo::new(&line, Some(if is_mostly_rtl { Level::rtl() } else { Level::ltr() }));
    let order = ParagraphBidiInfo::reorder_visual(&bidi.reordered_levels_per_char(0..line.len()));
    order.into_iter().map(|index| parts[index]).collect()
}
