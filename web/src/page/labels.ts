// The words that only the search page needs, and the choice of its language.
import type { Translations } from "../ui/labels.js";
import { locale } from "../ui/language.js";

const ENGLISH = {
  directory: "Directory",
  category: "Category",
  categories: "All categories",
  pages: "{} page|{} pages",
  save: "Save for offline",
  saving: "Saving…",
  saved: "Saved for offline",
  update: "Update the copy",
  remove: "Remove the copy",
  unsaved: "Could not save. Try again later.",
  full: "Could not save: this device has too little room.",
};

export type PageWords = typeof ENGLISH;

export const PAGE_LABELS: Translations<PageWords> = {
  en: ENGLISH,
  ru: {
    directory: "Каталог",
    category: "Раздел",
    categories: "Все разделы",
    pages: "{} страница|{} страницы|{} страниц",
    save: "Сохранить для работы без сети",
    saving: "Сохранение…",
    saved: "Поиск сохранён и работает без сети",
    update: "Обновить копию",
    remove: "Удалить копию",
    unsaved: "Не удалось сохранить. Попробуйте позже.",
    full: "Не удалось сохранить: на устройстве мало места.",
  },
  "zh-Hans": {
    directory: "目录",
    category: "分类",
    categories: "所有分类",
    pages: "{} 个页面",
    save: "保存以供离线使用",
    saving: "正在保存…",
    saved: "已保存，可离线搜索",
    update: "更新副本",
    remove: "删除副本",
    unsaved: "无法保存，请稍后重试。",
    full: "无法保存：设备空间不足。",
  },
  "zh-Hant": {
    directory: "目錄",
    category: "分類",
    categories: "所有分類",
    pages: "{} 個頁面",
    save: "儲存以供離線使用",
    saving: "正在儲存…",
    saved: "已儲存，可離線搜尋",
    update: "更新副本",
    remove: "刪除副本",
    unsaved: "無法儲存，請稍後再試。",
    full: "無法儲存：裝置空間不足。",
  },
};

/** The reader's first language that the site is in. Failing that English if the site has it, or the site's own. */
export function chooseLanguage(reader: readonly string[], site: string[]): string {
  const isOnSite = (lang: string) => site.some((its) => locale(its).language === locale(lang).language);
  return [...reader, "en"].find(isOnSite) ?? site[0] ?? "en";
}
