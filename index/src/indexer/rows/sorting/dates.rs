//! Reads dates and times as people write them in English, Russian and Chinese.

use super::{chinese, regex, time_zones};
use chrono::{Month, NaiveDate, NaiveTime, Weekday};
use findling_core::text::primary_subtag;
use regex::{Captures, Regex};
use std::sync::LazyLock;

const MAX_DATE_BYTES: usize = 100;
/// As they stand in a date. Alone they end in another letter, or lack the last.
const RUSSIAN_MONTHS: &str = "января февраля марта апреля мая июня июля августа сентября октября ноября декабря";
const FILLERS: &str = "st nd rd th of at on the t г го е ое ье год года в по 年 月 日 号 號 \
    пн вт ср чт пт сб вс понедельник вторник среда четверг пятница суббота воскресенье";
/// A year of two digits below this is in the 2000s, as in POSIX.
const CENTURY_TURN: u32 = 69;

#[derive(Clone, Copy, PartialEq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

impl DateOrder {
    /// `None` for no language, and for those that write the year first.
    pub fn of_language(lang: &str) -> Option<Self> {
        match (primary_subtag(lang), lang.rsplit(['-', '_']).next()) {
            ("en", Some("en" | "us" | "ph")) => Some(Self::MonthFirst),
            ("en", Some("ca")) | ("" | "zh" | "ja" | "ko" | "hu", _) => None,
            _ => Some(Self::DayFirst),
        }
    }
}

/// Seconds since 1970 with each order of day and month, if it can be read so. Most forms mean one thing.
#[derive(Clone, Copy)]
pub struct Date {
    day_first: Option<f64>,
    month_first: Option<f64>,
    pub has_unknown_zone: bool,
}

impl Date {
    pub fn fits(&self, order: DateOrder) -> bool {
        if order == DateOrder::DayFirst { self.day_first } else { self.month_first }.is_some()
    }

    pub fn is_ambiguous(&self) -> bool {
        self.day_first.zip(self.month_first).is_some_and(|(one, other)| one != other)
    }

    pub fn time(&self, order: DateOrder) -> f64 {
        let preferred = if order == DateOrder::DayFirst { self.day_first } else { self.month_first };
        preferred.or(self.day_first).or(self.month_first).unwrap_or_default()
    }
}

static TIME: LazyLock<Regex> = LazyLock::new(|| {
    let before = r"(?:^|[t ,日号號])(?:(?<part>凌晨|早上|上午|中午|下午|晚上) ?)?";
    let minutes =
        r"[:时時点點](?:(?<m>[0-9]{1,2})分?(?::?(?<s>[0-9]{2}(?:[.,][0-9]+)?)秒?)?)?(?: ?(?<half>[ap])\.?m\.?)?";
    let offset = r"(?: ?(?:utc|gmt)? ?(?<sign>[+-])(?<zh>[0-9]{1,2}):?(?<zm>[0-9]{2})?)?";
    regex(&format!(r"{before}(?<h>[0-9]{{1,2}})(?:{minutes}| ?(?<bare_half>[ap])\.?m\.?){offset}"))
});
/// The name of a zone after its offset, and a Chinese day of the week.
static REMARK: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\([a-z ]{6,}\)|\[[a-z/_]+\]|(?:星期|周|週)[一二三四五六日天]"));
static TOKEN: LazyLock<Regex> = LazyLock::new(|| regex(r"[0-9]+|[^0-9\s,./()«»@|·-]+"));
/// `04/03/21`, but not the version `1.2.10`.
static SHORT_YEAR: LazyLock<Regex> = LazyLock::new(|| regex(r"^(?:\d\d?/\d\d?/|\d\d[.-]\d\d[.-])\d\d(?:$|[\s,])"));

/// `2023`, `20231225` and `5.1.23` are dates only among other dates.
pub fn read_bare(text: &str) -> Option<Date> {
    let is_digits = text.starts_with(['1', '2']) && text.bytes().all(|byte| byte.is_ascii_digit());
    match (text.len(), text.rsplit_once('.')) {
        (4, _) if is_digits => read(&format!("{text}-01-01"), ""),
        (8, _) if is_digits => read(&format!("{}-{}-{}", &text[..4], &text[4..6], &text[6..]), ""),
        (..=7, Some((start, year))) if year.len() == 2 && start.contains('.') => read(&format!("{start}.20{year}"), ""),
        _ => None,
    }
}

/// `text` and `lang` are in small letters.
pub fn read(text: &str, lang: &str) -> Option<Date> {
    if text.len() > MAX_DATE_BYTES
        || text.parse::<f64>().is_ok_and(|_| text.find('.') != Some(2) || !text.starts_with('0'))
    {
        return None;
    }
    let text = REMARK.replace_all(text, " ");
    let text = chinese::with_digits(&text);
    if text.bytes().filter(u8::is_ascii_digit).count() < 3 {
        return None;
    }
    let clock = TIME.captures(&text);
    let range = clock.as_ref().map_or(0..0, |clock| clock.get_match().range());
    let (mut numbers, mut named, mut zone, mut has_unknown_zone) = (Vec::new(), None, 0.0, false);
    for token in TOKEN.find_iter(&text[..range.start]).chain(TOKEN.find_iter(&text[range.end..])).map(|it| it.as_str())
    {
        if let Ok(number) = token.parse::<u32>() {
            numbers.push(number);
        } else if FILLERS.split_whitespace().any(|filler| filler == token) || token.parse::<Weekday>().is_ok() {
            continue;
        } else if let Some(month) = month(token).filter(|_| named.is_none()) {
            named = Some(month);
        } else if let Some(hours) = time_zones::hours_ahead(token, lang) {
            zone = hours;
        } else {
            has_unknown_zone = true;
            clock.as_ref().filter(|_| token.len() <= 5 && token.is_ascii())?;
        }
    }
    // An offset outranks the name of a zone.
    let offset = clock.as_ref().and_then(hours_ahead);
    let seconds = clock.as_ref().map_or(0.0, seconds_of_day) - offset.unwrap_or(zone) * 3600.0;
    let time = |(year, month, day): (u32, u32, u32)| {
        Some(
            NaiveDate::from_ymd_opt(year as i32, month, day)?.and_time(NaiveTime::MIN).and_utc().timestamp() as f64
                + seconds,
        )
    };
    let [day_first, month_first] = readings(&text, &numbers, named, lang)?.map(time);
    day_first.or(month_first).map(|_| Date {
        day_first,
        month_first,
        has_unknown_zone: has_unknown_zone && offset.is_none(),
    })
}

/// Year, month and day, with the day first and with the month first.
fn readings(text: &str, numbers: &[u32], named: Option<u32>, lang: &str) -> Option<[(u32, u32, u32); 2]> {
    let whole = |year: u32| year + if year < CENTURY_TURN { 2000 } else { 1900 };
    let (year, first, second) = match (named, numbers) {
        (Some(month), &[year @ 1000..=9999]) => return Some([(year, month, 1); 2]),
        (Some(month), &[day, year @ 1000..=9999] | &[year @ 1000..=9999, day]) => return Some([(year, month, day); 2]),
        (Some(month), &[day, year @ ..100]) => return Some([(whole(year), month, day); 2]),
        (None, &[year @ 1000..=9999]) if text.contains('年') || text.contains("год") => {
            return Some([(year, 1, 1); 2]);
        }
        // Prices and ranges have two numbers as well.
        (None, &[year @ 1000..=2999, month] | &[month, year @ 1000..=2999])
            if text.contains('月') || text.len() <= 7 =>
        {
            return (!text.contains([' ', ',']) || text.contains('月')).then_some([(year, month, 1); 2]);
        }
        (None, &[year @ 1000..=9999, month, day]) => return Some([(year, month, day); 2]),
        (None, &[first, second, year @ 1000..=9999]) => (year, first, second),
        (None, &[year, month, day])
            if SHORT_YEAR.is_match(text) && matches!(primary_subtag(lang), "zh" | "ja" | "ko") =>
        {
            return Some([(whole(year), month, day); 2]);
        }
        (None, &[first, second, year]) if SHORT_YEAR.is_match(text) => (whole(year), first, second),
        _ => return None,
    };
    // With points between, the day comes first in every language.
    let has_points =
        text.trim_start_matches(|c: char| !c.is_ascii_digit()).trim_start_matches(char::is_numeric).starts_with('.');
    Some(if has_points && second <= 12 {
        [(year, second, first); 2]
    } else {
        [(year, second, first), (year, first, second)]
    })
}

fn part<'a>(clock: &Captures<'a>, name: &str) -> &'a str {
    clock.name(name).map_or("", |part| part.as_str())
}

fn number(clock: &Captures, name: &str) -> f64 {
    part(clock, name).replace(',', ".").parse().unwrap_or(0.0)
}

fn seconds_of_day(clock: &Captures) -> f64 {
    let hour = number(clock, "h");
    let hour = match ["half", "bare_half", "part"].map(|name| part(clock, name)).concat().as_str() {
        "a" | "凌晨" | "上午" => hour % 12.0,
        "p" | "下午" | "晚上" => hour % 12.0 + 12.0,
        "中午" if hour < 10.0 => hour + 12.0,
        _ => hour,
    };
    (hour * 60.0 + number(clock, "m")) * 60.0 + number(clock, "s")
}

fn hours_ahead(clock: &Captures) -> Option<f64> {
    let hours = number(clock, "zh") + number(clock, "zm") / 60.0;
    clock.name("sign").map(|sign| if sign.as_str() == "-" { -hours } else { hours })
}

fn month(word: &str) -> Option<u32> {
    let english = if word == "sept" { Ok(Month::September) } else { word.parse() };
    let russian = word.replace(['ь', 'й'], "я");
    let is_meant = |name: &str| russian.chars().count() >= 3 && name.starts_with(&russian);
    let found = (1..).zip(RUSSIAN_MONTHS.split(' ')).find(|(_, name)| is_meant(name)).map(|(number, _)| number);
    english.ok().map(|month| month.number_from_month()).or(found)
}

#[cfg(test)]
mod tests {
    use super::{DateOrder, read};

    #[test]
    fn one_moment_in_many_forms() {
        let time = |text, lang| read(text, lang).map(|date| date.time(DateOrder::MonthFirst));
        for (text, lang) in [
            ("2024-03-05t04:00:00.000z", ""),
            ("2024-03-05t12:00+0800", ""),
            ("mon, 04 mar 2024 20:00:00 pst", ""),
            ("mon mar 4 20:00:00 pst 2024", ""),
            ("mon mar 04 2024 20:00:00 gmt-0800 (pacific standard time)", ""),
            ("march 4th, 2024 at 11 p.m. est", "en"),
            ("3/4/24 10:00 pm cst", "en-us"),
            ("2024-03-05 12:00:00 +0800 cst", ""),
            ("вторник, 5 марта 2024 г., 07:00 мск", "ru"),
            ("05.03.24 07:00 (мск)", "ru"),
            ("2024年3月5日 星期二 下午12:00 cst", "zh"),
            ("二〇二四年三月五日12点 北京时间", "zh"),
            ("24/03/05 04:00", "zh"),
        ] {
            assert_eq!(time(text, lang), Some(1_709_611_200.0), "{text}");
        }
        for text in ["tba", "2024", "1200.05", "1 200", "1200,5", "$1200.10", "1.2.10", "марка 2000", "2024-13-01"]
        {
            assert_eq!(time(text, "en"), None, "{text}");
        }
    }
}
