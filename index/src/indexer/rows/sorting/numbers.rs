//! Reads numbers as shops write them: `$1,200.00`, `от 1 200,50 ₽`, `1.2万元`.

use super::{chinese, regex};
use findling_core::text::primary_subtag;
use regex::Regex;
use std::sync::LazyLock;

#[derive(Clone, Copy, PartialEq)]
pub enum DecimalMark {
    Point,
    Comma,
}

/// These write `1.200,50`, and the others of the comma `1 200,50`.
const GROUP_BY_POINT: &str = "ca da de el es hr id it nl pt ro sl sr tr vi";
const GROUP_BY_SPACE: &str = "be bg cs et fi fr hu kk lt lv nb nn no pl ru sk sv uk";
/// What multiplies the number in front of it. Grams and millilitres are the units of their kinds.
const MULTIPLIERS: [(&str, f64); 5] = [
    ("k thousand тыс тысяч тысячи тысяча 千 千克 kg кг 公斤 l л 升", 1e3),
    ("万 萬", 1e4),
    ("million mln млн миллион миллиона миллионов 百万 百萬", 1e6),
    ("亿 億", 1e8),
    ("billion bn млрд", 1e9),
];

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let hedge = r"(?:(?:from|only|about|price|starting|starts|at|up to|as low as|от|до|около|цена|约|約|售价|价格|[~≈<>≤≥]):? ?)*";
    let codes = "aed|aud|brl|byn|cad|chf|cny|czk|dkk|eur|gbp|hkd|huf|idr|ils|inr|jpy|krw|kzt|mxn|myr|nok|nzd|php|pln|rmb|ron|\
        rub|sek|sgd|thb|try|twd|uah|usd|vnd|zar|rp|rs|kr|zł|руб|人民币";
    let currency = format!(r"(?:(?:[a-z]{{0,3}} ?\p{{Sc}}|(?:{codes})\.?) ?)?");
    let digits = r"(?:[0-9]+(?:[.,'’][0-9]+| [0-9]{3}(?-u:\b))*|[.,][0-9]+)";
    // A range counts from its start.
    let rest = r"(?: ?(?:-|~|—|to|до|至|到) ?[^0-9]{0,4}[0-9][0-9.,'’ ]*)?(?<unit>[^0-9]{0,20}|[^0-9]{1,12}(?:/|per |за )[0-9]+[^0-9]{1,6})";
    regex(&format!(
        r"^{hedge}(?<sign>[-+]?)(?<currency>{currency})(?<minus>-?)(?<digits>{digits})(?<early>[^0-9-~]{{0,4}}?){rest}$"
    ))
});

/// What a value comes to with each decimal mark, if it can be read so.
pub struct Number {
    with_point: Option<f64>,
    with_comma: Option<f64>,
    has_comma: bool,
    /// A price has no three decimals.
    is_money: bool,
}

/// `text` is in small letters.
pub fn read(text: &str) -> Option<Number> {
    if text.contains('e')
        && let Some(number) = text.parse().ok().filter(|number: &f64| number.is_finite())
    {
        return Some(Number { with_point: Some(number), with_comma: Some(number), has_comma: false, is_money: false });
    }
    let text = chinese::with_digits(text);
    let found = NUMBER.captures(&text)?;
    let unit = [&found["early"], &found["unit"]].concat();
    let is_money =
        !found["currency"].is_empty() || unit.contains(['$', '€', '£', '¥', '₽', '元']) || unit.contains("руб");
    // Elsewhere `m` is metres.
    let scale = match unit.trim() {
        "m" if is_money => 1e6,
        "b" if is_money => 1e9,
        unit => multiplier(unit),
    };
    let is_money = is_money && scale == 1.0;
    let factor = if &found["sign"] == "-" || &found["minus"] == "-" { -scale } else { scale };
    let [with_point, with_comma] = ['.', ','].map(|mark| Some(parse(&found["digits"], mark)? * factor));
    with_point.or(with_comma).map(|_| Number {
        with_point,
        with_comma,
        has_comma: found["digits"].contains(','),
        is_money,
    })
}

fn multiplier(unit: &str) -> f64 {
    let word = unit.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let is_meant = |name: &str| word == name || (name >= "\u{2E80}" && word.starts_with(name));
    MULTIPLIERS.iter().rfind(|(names, _)| names.split(' ').any(is_meant)).map_or(1.0, |&(_, factor)| factor)
}

/// `None` unless the other separators part groups of three digits. India's `1,20,000` has groups of two as well.
fn parse(digits: &str, mark: char) -> Option<f64> {
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    let groups: Vec<&str> = whole.split(|c: char| !c.is_ascii_digit()).collect();
    let is_grouped = match groups[..] {
        [first, ref middle @ .., last] => {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && last.len() == 3
                && middle.iter().all(|group| group.len() == 3 || (group.len() == 2 && whole.contains(',')))
        }
        _ => true,
    };
    is_grouped.then(|| format!("0{}.{fraction}", groups.concat()).parse().ok())?
}

/// The mark that a field's plain cases such as `9,50` show, unless they disagree.
pub fn shown_mark<'a>(numbers: impl Iterator<Item = &'a Number> + Clone) -> Option<DecimalMark> {
    let needs_point = numbers.clone().any(|number| number.with_comma.is_none());
    let needs_comma = numbers.into_iter().any(|number| number.with_point.is_none());
    (needs_point != needs_comma).then_some(if needs_point { DecimalMark::Point } else { DecimalMark::Comma })
}

impl Number {
    /// Where `mark` does not tell what `1,200` or `1.200` means, the page's language does.
    pub fn size(&self, mark: Option<DecimalMark>, lang: &str) -> f64 {
        let is_in = |languages: &str| languages.split(' ').any(|language| language == primary_subtag(lang));
        let has_decimal_comma = is_in(GROUP_BY_POINT) || (is_in(GROUP_BY_SPACE) && self.has_comma != self.is_money);
        let preferred = match mark.map_or(has_decimal_comma, |mark| mark == DecimalMark::Comma) {
            true => self.with_comma.or(self.with_point),
            false => self.with_point.or(self.with_comma),
        };
        preferred.unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::read;

    #[test]
    fn numbers_are_read_as_people_write_them() {
        let cases = [
            ("$1,200.50", "en", 1200.5),
            ("us$ 1,200", "", 1200.0),
            ("-$5", "en", -5.0),
            ("from £.99", "en", 0.99),
            ("$10 - $20", "en", 10.0),
            ("$1.2k", "en", 1200.0),
            ("₹1,20,000", "en", 120_000.0),
            ("chf 1'200.-", "de", 1200.0),
            ("9.50 usd per 100 g", "en", 9.5),
            ("от 1 200,50 ₽", "ru", 1200.5),
            ("1,200", "ru", 1.2),
            ("1.200", "ru", 1.2),
            ("1,5 тыс. руб.", "ru", 1500.0),
            ("1.200 ₽", "ru", 1200.0),
            ("$1.2m", "en", 1_200_000.0),
            ("1.200 €", "de", 1200.0),
            ("1.200e0", "de", 1.2),
            ("0,125", "en", 0.125),
            ("1.5 kg", "en", 1500.0),
            ("￥1,200元起", "zh", 1200.0),
            ("1.2万元", "zh", 12_000.0),
            ("两千零五十元", "zh", 2050.0),
        ];
        for (text, lang, size) in cases {
            assert_eq!(read(text).map(|number| number.size(None, lang)), Some(size), "{text}");
        }
        for text in ["on request", "1.2.10", "room 101", "tx4471", "nan", "面议", "唯一", "978-0-596-00108-7"] {
            assert!(read(text).is_none(), "{text}");
        }
    }
}
