// The words to search for. They are cut by rules of their own, so that a fault in Findling's cannot hide.
import { createHash } from "node:crypto";

const SEED = process.env.BENCH_SEED ?? "1";
const RARE_PAGES = 3;
const PER_PAGE = 20;
const LEAST_LETTERS = 3;
const HAN_RUN = 3;
const CONTEXT = 40;

const HAN = /\p{Script=Han}+/gu;
/** As in Unicode's word boundaries, `don't`, `a_b` and `v1.2` are one word each. */
const WORD = /[\p{L}\p{M}\p{N}]+(?:(?:['’_]+|(?<=\d)[.,](?=\d))[\p{L}\p{M}\p{N}]+)*/gu;

/** Words in lower case, but not bare numbers; and every short run of Chinese characters. */
export function wordsOf(text) {
  const words = (text.toLowerCase().replace(HAN, " ").match(WORD) ?? []).filter((word) => word.length >= LEAST_LETTERS && /\p{L}/u.test(word));
  const runs = (text.match(HAN) ?? []).flatMap((run) => [...run].map((_, i, all) => all.slice(i, i + HAN_RUN)));
  return new Set([...words, ...runs.filter((run) => run.length === HAN_RUN).map((run) => run.join(""))]);
}

/** `innerText` runs elements together that only their margins part, such as a row of tags. No reader sees a word there. */
function shownWords(page) {
  const withinElements = wordsOf(page.sections.map(({ text }) => text).join(" "));
  return [...wordsOf(page.text)].filter((word) => withinElements.has(word));
}

/** A sample of each page's rare words, as {word, page}. */
export function sampleRareWords(pages) {
  const words = pages.map(shownWords);
  const shownOn = new Map();
  for (const [i, page] of pages.entries()) {
    for (const word of words[i]) shownOn.set(word, (shownOn.get(word) ?? new Set()).add(page.name));
  }
  return pages.flatMap((page, i) => words[i]
    .filter((word) => shownOn.get(word).size <= RARE_PAGES)
    .map((word) => ({ word, page, lot: createHash("sha256").update(`${SEED} ${page.path} ${word}`).digest().readUIntBE(0, 6) }))
    .sort((a, b) => a.lot - b.lot)
    .slice(0, PER_PAGE));
}

/** The text around the first place where `word` stands by itself, or else within a run of Chinese. */
export function contextOf(word, text) {
  const lower = text.toLowerCase();
  const at = [...lower.replace(HAN, (run) => " ".repeat(run.length)).matchAll(WORD)].find(([found]) => found === word)?.index ?? lower.indexOf(word);
  return text.slice(Math.max(0, at - CONTEXT), at + word.length + CONTEXT).replace(/\s+/g, " ").trim();
}
