//! Finds TeX in a text, by the delimiters that MathJax and KaTeX look for.

/// Each opener with its closer. `$$` is tried before `$`.
const DELIMITERS: [[&str; 2]; 5] = [["\\(", "\\)"], ["\\[", "\\]"], ["$$", "$$"], ["$", "$"], ["\\begin{", "\\end{"]];
/// A closer is looked for no further than this, and for no more openers than this in a row.
const MAX_FORMULA_BYTES: usize = 4000;
const MAX_FALSE_OPENERS: usize = 20;
/// Of an environment.
const MAX_NAME_BYTES: usize = 40;

/// A text, cut around its first formula.
pub struct Split<'a> {
    pub before: &'a str,
    /// Without its delimiters.
    pub formula: &'a str,
    pub after: &'a str,
}

/// `is_marked` says that the markup calls the text a formula, which then needs no delimiters.
pub fn split(text: &str, is_marked: bool) -> Option<Split<'_>> {
    let mut openers = memchr::memchr2_iter(b'\\', b'$', text.as_bytes()).take(MAX_FALSE_OPENERS);
    let delimited = openers.find_map(|at| split_at(text, at).filter(|split| is_marked || is_surely_tex(split.formula)));
    delimited.or_else(|| (is_marked && has_markup(text)).then_some(Split { before: "", formula: text, after: "" }))
}

fn split_at(text: &str, at: usize) -> Option<Split<'_>> {
    let (before, rest) = text.split_at(at);
    let [opener, closer] = DELIMITERS.into_iter().find(|[opener, _]| rest.starts_with(opener))?;
    let inside = &rest[opener.len()..];
    let end = inside[..inside.floor_char_boundary(MAX_FORMULA_BYTES)].find(closer)?;
    let (formula, after) = (&inside[..end], &inside[end + closer.len()..]);
    match opener {
        // Pandoc's rule, by which prices and shell variables are no formulas.
        "$" if formula.trim() != formula
            || after.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '(' || c == '{') =>
        {
            None
        }
        "\\begin{" => {
            let after = &after[after[..after.floor_char_boundary(MAX_NAME_BYTES)].find('}')? + 1..];
            Some(Split { before, formula: &rest[..rest.len() - after.len()], after })
        }
        _ => Some(Split { before, formula, after }),
    }
}

/// Whether a formula looks other than its source. `n + 1` does not.
pub fn has_markup(formula: &str) -> bool {
    formula.contains(['\\', '^', '{'])
}

/// Without markup to say so, it takes a command or a power. Braces alone are common in other text between dollar signs.
fn is_surely_tex(formula: &str) -> bool {
    formula.as_bytes().windows(2).any(|pair| match pair {
        [b'\\', next] => next.is_ascii_alphabetic(),
        [b'^' | b'_', b'{'] => true,
        [b'^', next] => next.is_ascii_alphanumeric(),
        _ => false,
    })
}

/// The words of a formula, as in `\text{speed}`, and on request the names of its commands.
pub fn words(formula: &str, with_commands: bool) -> impl Iterator<Item = &str> {
    formula.split('\\').enumerate().flat_map(move |(number, piece)| {
        let has_command = number > 0 && !with_commands;
        let piece = if has_command { piece.trim_start_matches(|c: char| c.is_ascii_alphabetic()) } else { piece };
        piece.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1)
    })
}
