// The words of the interface. `{}` stands for a value, and `|` parts the plural forms.
import { locale } from "./language.js";

const ENGLISH = {
  search: "Search",
  placeholder: "Search this site",
  clear: "Clear the search",
  close: "Close",
  loading: "Searching…",
  count: "{} result|{} results",
  correction: "Showing results for “{}”",
  empty: "No results for “{}”",
  nothing: "No results",
  advice: "Check the spelling, or try other words.",
  reset: "Remove the filters",
  error: "Search could not be loaded",
  retry: "Try again",
  more: "Show more",
  sort: "Sort by",
  relevance: "Best match",
  asc: "{}, ascending",
  desc: "{}, descending",
  language: "Language",
  languages: "All languages",
  move: "Move",
  open: "Open",
  missing: "No page has “{}”",
  "other-languages": "Show {} in other languages",
  elsewhere: "Show {} from the whole site",
  unavailable: "The site has a problem, or the connection was lost.",
  timeout: "The site is taking too long to answer.",
  offline: "You are offline.",
  long: "The query is too long.",
  page: "Page {}",
  from: "from",
  to: "to",
  "field-date": "Date",
  "field-price": "Price",
  "field-author": "Author",
  "field-topic": "Topic",
  "field-auto_topic": "Subject",
};

type Words = typeof ENGLISH;
export type Translations<Set> = Record<"en" | "ru" | "zh-Hans" | "zh-Hant", Set>;
export interface Translate<Set = Words> {
  (name: keyof Set & string, value?: string | number): string;
  /** The language of the page, for dates and numbers. */
  lang: () => string;
}

export const LABELS: Translations<Words> = {
  en: ENGLISH,
  ru: {
    search: "Поиск",
    placeholder: "Поиск по сайту",
    clear: "Очистить запрос",
    close: "Закрыть",
    loading: "Идёт поиск…",
    count: "{} результат|{} результата|{} результатов",
    correction: "Показаны результаты по запросу «{}»",
    empty: "По запросу «{}» ничего не найдено",
    nothing: "Ничего не найдено",
    advice: "Проверьте написание или попробуйте другие слова.",
    reset: "Сбросить фильтры",
    error: "Не удалось загрузить поиск",
    retry: "Повторить",
    more: "Показать ещё",
    sort: "Сортировка",
    relevance: "По релевантности",
    asc: "{}, по возрастанию",
    desc: "{}, по убыванию",
    language: "Язык",
    languages: "Все языки",
    move: "Выбрать",
    open: "Открыть",
    missing: "Нигде не встречается: «{}»",
    "other-languages": "Показать {} на других языках",
    elsewhere: "Показать {} со всего сайта",
    unavailable: "На сайте неполадка, или связь прервалась.",
    timeout: "Сайт слишком долго не отвечает.",
    offline: "Нет подключения к сети.",
    long: "Запрос слишком длинный.",
    page: "Страница {}",
    from: "от",
    to: "до",
    "field-date": "Дата",
    "field-price": "Цена",
    "field-author": "Автор",
    "field-topic": "Тема",
    "field-auto_topic": "Тематика",
  },
  "zh-Hans": {
    search: "搜索",
    placeholder: "搜索本站",
    clear: "清除搜索内容",
    close: "关闭",
    loading: "正在搜索…",
    count: "{} 条结果",
    correction: "以下是“{}”的结果",
    empty: "没有找到与“{}”相关的结果",
    nothing: "没有结果",
    advice: "请检查输入，或换个词试试。",
    reset: "清除筛选条件",
    error: "无法加载搜索",
    retry: "重试",
    more: "显示更多",
    sort: "排序方式",
    relevance: "最相关",
    asc: "{}（升序）",
    desc: "{}（降序）",
    language: "语言",
    languages: "所有语言",
    move: "选择",
    open: "打开",
    missing: "没有页面包含“{}”",
    "other-languages": "显示其他语言的 {}",
    elsewhere: "显示全站的 {}",
    unavailable: "网站出现问题，或连接已中断。",
    timeout: "网站长时间没有响应。",
    offline: "网络未连接。",
    long: "搜索内容过长。",
    page: "第 {} 页",
    from: "从",
    to: "到",
    "field-date": "日期",
    "field-price": "价格",
    "field-author": "作者",
    "field-topic": "主题",
    "field-auto_topic": "话题",
  },
  "zh-Hant": {
    search: "搜尋",
    placeholder: "搜尋本站",
    clear: "清除搜尋內容",
    close: "關閉",
    loading: "正在搜尋…",
    count: "{} 筆結果",
    correction: "以下是「{}」的結果",
    empty: "找不到與「{}」相關的結果",
    nothing: "沒有結果",
    advice: "請檢查輸入，或換個詞試試。",
    reset: "清除篩選條件",
    error: "無法載入搜尋",
    retry: "重試",
    more: "顯示更多",
    sort: "排序方式",
    relevance: "最相關",
    asc: "{}（遞增）",
    desc: "{}（遞減）",
    language: "語言",
    languages: "所有語言",
    move: "選擇",
    open: "開啟",
    missing: "沒有頁面包含「{}」",
    "other-languages": "顯示其他語言的 {}",
    elsewhere: "顯示全站的 {}",
    unavailable: "網站發生問題，或連線已中斷。",
    timeout: "網站長時間沒有回應。",
    offline: "網路未連線。",
    long: "搜尋內容過長。",
    page: "第 {} 頁",
    from: "從",
    to: "到",
    "field-date": "日期",
    "field-price": "價格",
    "field-author": "作者",
    "field-topic": "主題",
    "field-auto_topic": "話題",
  },
};

/** The language of the built-in labels for a page in `lang`. */
export function labelLanguage(lang: string): keyof Translations<Words> {
  const { language, script } = locale(lang).maximize();
  if (language === "zh") return script === "Hant" ? "zh-Hant" : "zh-Hans";
  return language === "ru" ? "ru" : "en";
}

function pluralForm(label: string, count: number, lang: string): string {
  const rules = new Intl.PluralRules(lang);
  const { pluralCategories } = rules.resolvedOptions();
  const order = (["zero", "one", "two", "few", "many", "other"] as const).filter((c) => pluralCategories.includes(c));
  const forms = label.split("|");
  return forms[Math.min(order.indexOf(rules.select(count)), forms.length - 1)] ?? label;
}

/** Both callbacks are asked each time, so labels follow a change of language. */
export function translator<Set extends Record<string, string>>(
  translations: Translations<Set>,
  lang: () => string,
  replaced?: (name: string) => string | null,
): Translate<Set> {
  const translate = (name: keyof Set & string, value: string | number = "") => {
    const [own, builtIn] = [replaced?.(name), labelLanguage(lang())];
    const label = own || translations[builtIn][name] || "";
    if (typeof value === "string") return label.replace("{}", () => value);
    const tag = own ? locale(lang()).baseName : builtIn;
    return pluralForm(label, value, tag).replace("{}", value.toLocaleString(tag));
  };
  return Object.assign(translate, { lang });
}
