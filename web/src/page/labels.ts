// The words that only the search page needs, and the choice of its language.
import { locale, type Translations } from "../ui/labels.js";

const ENGLISH = {
  directory: "Directory",
  category: "Category",
  categories: "All categories",
  pages: "{} page|{} pages",
};

export type PageWords = typeof ENGLISH;

export const PAGE_LABELS: Translations<PageWords> = {
  en: ENGLISH,
  ru: {
    directory: "Каталог",
    category: "Раздел",
    categories: "Все разделы",
    pages: "{} страница|{} страницы|{} страниц",
  },
  "zh-Hans": { directory: "目录", category: "分类", categories: "所有分类", pages: "{} 个页面" },
  "zh-Hant": { directory: "目錄", category: "分類", categories: "所有分類", pages: "{} 個頁面" },
};

/** The reader's first language that the site is in. Failing that English if the site has it, or the site's own. */
export function chooseLanguage(reader: readonly string[], site: string[]): string {
  const isOnSite = (lang: string) => site.some((its) => locale(its).language === locale(lang).language);
  return [...reader, "en"].find(isOnSite) ?? site[0] ?? "en";
}
