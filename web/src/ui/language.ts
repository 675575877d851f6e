// Language tags, and the language of the page that the box is on.

/** Pages write `zh_CN`, nothing, or worse. */
export function locale(lang: string): Intl.Locale {
  try {
    return new Intl.Locale(lang.replaceAll("_", "-"));
  } catch {
    return new Intl.Locale("en");
  }
}

/** The lookup of RFC 4647, as the engine does it: the longest of `languages` that `tag` starts with. Chinese goes by its script. */
export function lookUp(tag: string, languages: string[]): string | undefined {
  const wanted = `${tag.toLowerCase().replaceAll("_", "-")}-`;
  const script = (tag: string) => /^zh[-_]./i.test(tag) && locale(tag).maximize().script;
  return languages.findLast(
    (known) => wanted.startsWith(`${known}-`) || (script(known) && script(known) === script(tag)),
  );
}

const SAMPLE_LENGTH = 2000;

/** By the script of its text. It tells apart only the languages that there are labels in. */
function guessLanguage(): string {
  const blocks = [...document.querySelectorAll("h1, h2, p")].slice(0, 20).map((block) => block.textContent);
  const text = `${document.title} ${blocks.join(" ")}`.slice(0, SAMPLE_LENGTH);
  const count = (letters: RegExp) => text.match(letters)?.length ?? 0;
  const latin = count(/[a-z]/gi);
  // Other languages in these scripts have letters that Russian or Chinese lacks.
  if (count(/[\u0452-\u04ff\u3040-\u30ff]/g)) return "";
  if (count(/[а-яё]/gi) * 2 > latin) return "ru";
  return count(/\p{sc=Han}/gu) * 6 > latin ? "zh" : "";
}

let guessed: string | undefined;

/** The nearest `lang`, or else a guess. */
export function languageAt(element: Element): string {
  const named = element.closest("[lang]")?.getAttribute("lang") || document.documentElement.lang;
  if (named) return named;
  if (guessed === undefined || document.readyState === "loading") guessed = guessLanguage();
  return guessed;
}
