// Whether a hit links to the section that holds its word.
import { wordsOf } from "./words.mjs";

/** Words that start alike may share a stem, and then a hit may rightly choose either. */
const STEM_LETTERS = 4;

/** For each section that has an anchor, its longest word that is like no other section's. */
function tellingWords(page) {
  const shown = wordsOf(page.text);
  const words = page.sections.map((section) => [...wordsOf(section.text)]);
  return page.sections.flatMap(({ anchors }, i) => {
    const elsewhere = page.sections.filter((_, j) => j !== i).map(({ text }) => text).join(" ").toLowerCase();
    const [word] = words[i]
      .filter((word) => shown.has(word) && /^\p{L}+$/u.test(word) && !elsewhere.includes(word.slice(0, STEM_LETTERS)))
      .sort((a, b) => b.length - a.length);
    // The page's top needs no anchor.
    return i > 0 && word && anchors.length ? [{ word, page, anchors }] : [];
  });
}

/** Each section that can be tested, as {word, page, anchors, linked, isRight}. */
export async function checkAnchors(pages, find) {
  const sections = [];
  for (const section of pages.flatMap(tellingWords)) {
    const linked = (await find(section.word, (page) => page === section.page))?.anchor;
    sections.push({ ...section, linked, isRight: section.anchors.includes(linked) });
  }
  return sections;
}
