// The words of the interface. `{}` stands for a value, and `|` parts the plural forms.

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
};

type Words = typeof ENGLISH;
export type Translations<Set> = Record<"en" | "ru" | "zh-Hans" | "zh-Hant", Set>;
export type Translate<Set = Words> = (name: keyof Set & string, value?: string | number) => string;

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
  },
};

/** Pages write `zh_CN`, nothing, or worse. */
export function locale(lang: string): Intl.Locale {
  try {
    return new Intl.Locale(lang.replaceAll("_", "-"));
  } catch {
    return new Intl.Locale("en");
  }
}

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
  return (name, value = "") => {
    const [own, builtIn] = [replaced?.(name), labelLanguage(lang())];
    const label = own || (translations[builtIn][name] as string);
    if (typeof value === "string") return label.replace("{}", () => value);
    const tag = own ? locale(lang()).baseName : builtIn;
    return pluralForm(label, value, tag).replace("{}", value.toLocaleString(tag));
  };
}
