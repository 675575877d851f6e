// Text with marked stretches: read from an excerpt, found in a title, and shown.
import type { Place } from "../types.js";
import { type Child, h } from "./dom.js";

export type Span = [start: number, end: number];

export interface Marked {
  text: string;
  marks: Span[];
}

export interface Excerpt extends Marked {
  /** The section's heading, if the excerpt began with it. It is not part of `text`. */
  heading?: string;
}

const ENTITIES: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'" };

export function readExcerpt({ excerpt, section }: Place): Excerpt {
  let text = "";
  const marks: Span[] = [];
  for (const [number, escaped] of excerpt.split(/<\/?mark>/).entries()) {
    const start = text.length;
    text += escaped.replace(/&#?\w+;/g, (entity) => ENTITIES[entity] ?? entity);
    if (number % 2) marks.push([start, text.length]);
  }
  if (!section || !text.startsWith(section) || text[section.length]?.trim()) return { text, marks };
  const cut = section.length + (text.startsWith(" · ", section.length) ? 3 : 1);
  const later = marks.filter(([start]) => start >= cut).map(([start, end]): Span => [start - cut, end - cut]);
  return { heading: section, text: text.slice(cut), marks: later };
}

/** Marks the query in titles and headings: its words as typed, and the forms that the engine marked in `places`. */
export function headingMarker(query: string, places: Place[]): (text: string) => Marked {
  const marked = places.flatMap(({ excerpt }) => excerpt.match(/(?<=<mark>)[^<&]+/g) ?? []);
  const typed = query.replace(/(^|\s)(-|\w+:)\S+/g, " ");
  const words = [...new Set(`${typed} ${marked.join(" ")}`.match(/[\p{L}\p{M}\p{N}_]+/gu))];
  const patterns = words.sort((a, b) => b.length - a.length).slice(0, 32);
  if (!patterns.length) return (text) => ({ text, marks: [] });
  const pattern = new RegExp(patterns.join("|"), "gi");
  // Scripts with letter case have spaces, and there a match starts a word. A short one also ends it.
  const isCased = (letter = "") => letter.toLowerCase() !== letter.toUpperCase();
  return (text) => {
    const found = [...text.matchAll(pattern)].map(({ index, 0: word }): Span => [index, index + word.length]);
    const isInWord = (at: number) => isCased(text[at - 1]) && isCased(text[at]);
    return { text, marks: found.filter(([start, end]) => !isInWord(start) && (end - start > 2 || !isInWord(end))) };
  };
}

/** Cuts what stands more than `columns` before the first mark, so that a clipped excerpt still shows it. */
export function withShortLead({ text, marks }: Marked, columns: number): Marked {
  const isWide = (at: number) => text.charAt(at) >= "\u2e80";
  const first = marks[0]?.[0] ?? 0;
  let from = first;
  for (let used = 0; from > 0 && used < columns; from--) used += isWide(from) ? 2 : 1;
  if (from === 0) return { text, marks };
  while (from < first && text[from - 1] !== " " && !/\p{sc=Han}/u.test(text.charAt(from))) from++;
  return { text: `…${text.slice(from)}`, marks: marks.map(([start, end]) => [start - from + 1, end - from + 1]) };
}

export function showMarked({ text, marks }: Marked): Child[] {
  const parts = marks.flatMap(([start, end], number) => [
    text.slice(marks[number - 1]?.[1] ?? 0, start),
    h("mark", { part: "mark" }, text.slice(start, end)),
  ]);
  return [...parts, text.slice(marks.at(-1)?.[1] ?? 0)];
}
