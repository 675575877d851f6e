// The words that the interface needs before it has results. `{}` stands for a value, and `|` parts the plural forms.
import { locale } from "./language.js";

const ENGLISH = {
  search: "Search",
  placeholder: "Search this site",
  clear: "Clear the search",
  close: "Close",
  loading: "Searching…",
  error: "Search could not be loaded",
  retry: "Try again",
  more: "Show more",
  move: "Move",
  open: "Open",
  unavailable: "The site has a problem, or the connection was lost.",
  timeout: "The site is taking too long to answer.",
  offline: "You are offline.",
  long: "The query is too long.",
};

export type Words = typeof ENGLISH;
export type Translations<Set> = Record<"en" | "ru" | "zh-Hans" | "zh-Hant", Set>;
export interface Translate<Set = Words> {
  (name: keyof Set & string, value?: string | number): string;
  /** The language of the page, for dates and numbers. */
  lang: () => string;
  /** The owner's own text for a label. */
  replaced?: (name: string) => string | null;
}

export const LABELS: Translations<Words> = {
  en: ENGLISH,
  ru: {
    search: "Поиск",
    placeholder: "Поиск по сайту",
    clear: "Очистить запрос",
    close: "Закрыть",
    loading: "Идёт поиск…",
    error: "Не удалось загрузить поиск",
    retry: "Повторить",
    more: "Показать ещё",
    move: "Выбрать",
    open: "Открыть",
    unavailable: "На сайте неполадка, или связь прервалась.",
    timeout: "Сайт слишком долго не отвечает.",
    offline: "Нет подключения к сети.",
    long: "Запрос слишком длинный.",
  },
  "zh-Hans": {
    search: "搜索",
    placeholder: "搜索本站",
    clear: "清除搜索内容",
    close: "关闭",
    loading: "正在搜索…",
    error: "无法加载搜索",
    retry: "重试",
    more: "显示更多",
    move: "选择",
    open: "打开",
    unavailable: "网站出现问题，或连接已中断。",
    timeout: "网站长时间没有响应。",
    offline: "网络未连接。",
    long: "搜索内容过长。",
  },
  "zh-Hant": {
    search: "搜尋",
    placeholder: "搜尋本站",
    clear: "清除搜尋內容",
    close: "關閉",
    loading: "正在搜尋…",
    error: "無法載入搜尋",
    retry: "重試",
    more: "顯示更多",
    move: "選擇",
    open: "開啟",
    unavailable: "網站發生問題，或連線已中斷。",
    timeout: "網站長時間沒有回應。",
    offline: "網路未連線。",
    long: "搜尋內容過長。",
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
  return Object.assign(translate, { lang, replaced });
}
