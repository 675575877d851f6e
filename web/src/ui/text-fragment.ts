// Has the browser scroll to a match and highlight it, on any page: `#section:~:text=before-,match,-after`.
// The browser goes to the first directive that it finds on the page, or else to the section. It looks for each from the
// page's top, so a directive needs enough context to pass by a table of contents. But none of its parts may cross from
// one block or line into the next, and an excerpt does not show where lines end. So there are several, the surest first.
import type { Excerpt, Span } from "./excerpt.js";

/** How far context reaches on each side, in stretches without a space. */
interface Reach {
  before: number;
  after: number;
}

const MAX_WORDS = 6;
const WIDE: Reach = { before: MAX_WORDS, after: MAX_WORDS };
/** For a match near the end of a line, or near its start. */
const LOPSIDED: Reach[] = [
  { before: 4, after: 1 },
  { before: 1, after: 4 },
  { before: 2, after: 2 },
  { before: 2, after: 1 },
  { before: 1, after: 2 },
];
const NARROW: Reach = { before: 1, after: 1 };
const MAX_MARKS = 3;
/** Where a block may end: at the engine's dot between blocks, at text that it left out, and after a sentence. */
const BREAK = /\s*(?:(?<!\S)·(?!\S)|…)\s*|(?<=(?<!\d)\.|[!?])\s+|(?<=[。！？])\s*(?=\S)/;
/** Many themes end a heading with one of these, as a link to it. Excerpts lack them. */
const PERMALINK_SIGNS = ["¶", "#"];

let segmenter: Intl.Segmenter | undefined;

function directive(before: string, match: string, after: string): string {
  const encode = (text: string) => encodeURIComponent(text.trim().toWellFormed()).replaceAll("-", "%2D");
  const [prefix, suffix] = [encode(before), encode(after)];
  return `text=${prefix && `${prefix}-,`}${encode(match)}${suffix && `,-${suffix}`}`;
}

/** The words of a text as the browser sees them, in Chinese too. A directive must begin and end at their edges. */
function wordsOf(text: string): Span[] {
  segmenter ??= new Intl.Segmenter(undefined, { granularity: "word" });
  const words = [...segmenter.segment(text)].filter(({ isWordLike }) => isWordLike);
  return words.map(({ index, segment }) => [index, index + segment.length]);
}

function head(text: string, reach = MAX_WORDS): string {
  const near = text.trim().split(" ", reach).join(" ");
  return near.slice(0, wordsOf(near)[MAX_WORDS - 1]?.[1]);
}

function tail(text: string, reach = MAX_WORDS): string {
  const near = text.trim().split(" ").slice(-reach).join(" ");
  return near.slice(wordsOf(near).at(-MAX_WORDS)?.[0]);
}

/** A match, the rest of its sentence or block on each side, and the sentences or blocks next to that. */
class Surroundings {
  readonly #above: string;
  readonly #left: string;
  readonly #match: string;
  readonly #right: string;
  readonly #below: string;

  constructor(before: string, match: string, after: string) {
    [this.#left = "", this.#above = ""] = before.split(BREAK).reverse();
    [this.#right = "", this.#below = ""] = after.split(BREAK);
    this.#match = match;
  }

  /** A heading or a cell is often repeated elsewhere, and only the blocks next to it tell which one is meant. */
  asShortBlock(): string[] {
    if (wordsOf(this.#left + this.#right).length > MAX_WORDS) return [];
    const [above, whole, below] = [tail(this.#above), this.#left + this.#match + this.#right, head(this.#below)];
    return [above && directive(above, whole, below), below && directive("", whole, below)];
  }

  /** The blocks next to it in an excerpt may be far from it on the page, as those of a menu are. */
  alone(): string {
    return directive(tail(this.#left, 1), this.#match, head(this.#right, 1));
  }

  inContext({ before, after }: Reach): string {
    const [left, right] = [this.#left.trim() || this.#above, this.#right.trim() || this.#below];
    return directive(tail(left, before), this.#match, head(right, after));
  }
}

function directives({ heading = "", text, marks }: Excerpt, hasAnchor: boolean): string[] {
  const lead = text.split(BREAK).find(Boolean) ?? "";
  // What follows a heading tells it from its copy in a table of contents.
  const afterHeading = heading ? [head(lead), head(lead, 1), ...PERMALINK_SIGNS].filter(Boolean) : [];
  const places = marks.slice(0, MAX_MARKS).map(([start, end]) => {
    const before = `${heading} · ${text.slice(0, start).replace(/^· /, "")}`;
    return new Surroundings(before, text.slice(start, end), text.slice(end));
  });
  return [
    ...afterHeading.map((after) => directive("", heading, after)),
    ...places.flatMap((place) => [...place.asShortBlock(), place.inContext(WIDE)]),
    ...LOPSIDED.map((reach) => places[0]?.inContext(reach) ?? ""),
    ...places.map((place) => place.inContext(NARROW)),
    // Any place with the word is better than the page's top, but not better than its section.
    hasAnchor ? "" : (places[0]?.alone() ?? ""),
  ].filter(Boolean);
}

export function withTextFragment(url: URL, excerpt: Excerpt): string {
  // A PDF viewer, or a browser without text fragments, would take it for a part of the anchor.
  if (!document.fragmentDirective || /\.pdf$/i.test(url.pathname)) return url.href;
  const all = [...new Set(directives(excerpt, url.hash !== ""))].join("&");
  return all ? `${url.href}${url.href.includes("#") ? "" : "#"}:~:${all}` : url.href;
}
