//! Chinese numerals.

use std::borrow::Cow;
use std::sync::LazyLock;

const DIGITS: [&str; 10] = ["〇零", "一", "二两兩", "三", "四", "五", "六", "七", "八", "九"];

/// Numerals before a unit of time or money. Elsewhere they are as likely to be part of a word.
static NUMERAL: LazyLock<regex::Regex> = LazyLock::new(|| {
    super::regex("([〇零一二两兩三四五六七八九十][〇零一二两兩三四五六七八九十百千万萬]*)(年|月|日|号|號|元|块|塊|$)")
});

/// Writes `二〇二四年三月十五日` as `2024年3月15日`, and `三百元` as `300元`.
pub fn with_digits(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    NUMERAL.replace_all(text, |found: &regex::Captures| format!("{}{}", value(&found[1]), &found[2]))
}

fn value(numeral: &str) -> f64 {
    let (mut total, mut digits) = (0.0, 0.0f64);
    for c in numeral.chars() {
        let times = |unit: f64| digits.max(1.0) * unit;
        (total, digits) = match c {
            '十' => (total + times(10.0), 0.0),
            '百' => (total + times(100.0), 0.0),
            '千' => (total + times(1000.0), 0.0),
            '万' | '萬' => ((total + digits) * 1e4, 0.0),
            _ => (total, digits * 10.0 + DIGITS.iter().position(|forms| forms.contains(c)).unwrap_or(0) as f64),
        };
    }
    total + digits
}
