//! What the header of a table calls its columns.

use findling_core::text::primary_subtag;

#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    Language(&'static str),
    /// Terms in any language. Headings that translate each other have the same name here.
    Terms(&'static str),
    Query,
    Address,
    Grade,
    Category,
    /// For people, such as notes or row numbers.
    Remark,
}

use Column::*;

/// The first that has a word of the heading wins, so "Page title" is a remark.
const HEADINGS: &[(Column, &str)] = &[
    (
        Remark,
        "id no nr number index row note notes comment comments remark remarks title description definition \
        context example status date owner author unnamed номер примечание комментарий описание определение название \
        序号 编号 备注 说明 定义 标题",
    ),
    (Category, "category categories topic section group категория раздел рубрика тема 分类 类别 类目"),
    (Grade, "grade relevance rel score rating label judgment judgement оценка релевантность 评分 相关性 相关度 等级"),
    (
        Address,
        "url urls uri link links address page pages path file site sites website seed document doc relevant \
        expected result адрес ссылка страница сайт 网址 链接 页面 地址 网站",
    ),
    (Query, "query queries q question search запрос вопрос 查询 搜索词 问题"),
    (Language("zh"), "zh cn chinese китайский 中文 汉语 简体中文"),
    (Language("ru"), "ru russian русский 俄文 俄语"),
    (Language("en"), "en english английский 英文 英语"),
    (Language("de"), "de german deutsch немецкий 德语"),
    (Language("fr"), "fr french français французский 法语"),
    (Language("es"), "es spanish español испанский 西班牙语"),
    (Language("it"), "it italian italiano итальянский 意大利语"),
    (Language("pt"), "pt portuguese português португальский 葡萄牙语"),
    (Language("ja"), "ja japanese 日本語 японский 日语 日文"),
    (Language("ko"), "ko korean 한국어 корейский 韩语 韩文"),
    (Terms("term"), "term terms термин термины 术语 词条"),
    (Terms("word"), "word words слово слова 词 词语"),
    (Terms("synonym"), "synonym synonyms синоним синонимы 同义词"),
    (Terms("translation"), "translation translations перевод 译文 翻译"),
    (Terms("equivalent"), "equivalent equivalents alias aliases variant variants abbreviation"),
    (Terms("source"), "source original источник оригинал 原文"),
    (Terms("target"), "target цель 目标"),
    (Remark, "name имя 名称"),
];

/// Words that may stand in a heading and say nothing of the column.
const FILLERS: &str = "right correct best start text simplified traditional language язык";

/// What a heading such as `English`, `zh-CN`, `Synonym 2` or `Page_URL` says, if it holds no other words.
pub fn named(heading: &str) -> Option<Column> {
    let heading = heading.to_lowercase();
    let is_tag = primary_subtag(&heading).len() == 2 && !heading.contains(' ');
    let heading = if is_tag { primary_subtag(&heading) } else { &heading };
    if ["#", "№"].contains(&heading) {
        return Some(Remark);
    }
    let has = |names: &str, word: &str| names.split(' ').any(|name| name == word);
    let words = heading.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty() && !has(FILLERS, word));
    let entries = words.map(|word| HEADINGS.iter().position(|(_, names)| has(names, word)));
    // `None`, a word that is not known, is the least.
    Some(HEADINGS[entries.min()??].0)
}

/// The columns of `header` that are of this kind.
pub fn find(header: &[String], kind: Column) -> impl Iterator<Item = usize> {
    (0..header.len()).filter(move |&column| named(&header[column]) == Some(kind))
}
