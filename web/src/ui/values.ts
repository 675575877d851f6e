// A record's fields are searched as text, so its excerpt may end in a row of bare values, such as "green · 9 · T-104".
// This takes them out, so that they can be shown with their names.
import type { Hit } from "../types.js";
import type { Marked } from "./excerpt.js";

/** What may stand between two values, and at either end of an excerpt. */
const GAP = /^[\s·•|.;…]*/;
/** Where a value may start: at the start, or after the end of a sentence or a block. */
const START = /^|(?<=[.!?;:·•|] |[。！？…] ?)/g;

/** The rest of the excerpt, and the names of the fields in which the query was marked. */
export function withoutValues({ text, marks }: Marked, { meta = {} }: Hit): { rest: Marked; matched: string[] } {
  const values = Object.entries(meta).flatMap(([name, list]) =>
    [list, ...list.split(", ")].map((value) => ({ name, value })),
  );
  values.sort((a, b) => b.value.length - a.value.length);

  /** The fields with a mark, if all from `at` on is values. */
  const readValues = (at: number): string[] | undefined => {
    const matched: string[] = [];
    for (let count = 0; ; count++) {
      at += GAP.exec(text.slice(at))?.[0].length ?? 0;
      const tail = text.slice(at);
      if (!tail) return count ? matched : undefined;
      // The last one may be cut short.
      const isCut = (value: string) => count > 0 && tail.endsWith("…") && value.startsWith(tail.slice(0, -1).trim());
      const found = values.find(({ value }) => value && (tail.startsWith(value) || isCut(value)));
      if (!found) return undefined;
      const [from, to] = [at, at + found.value.length];
      if (marks.some(([start, end]) => start < to && end > from)) matched.push(found.name);
      at = to;
    }
  };
  for (const { index = 0 } of values.length ? text.matchAll(START) : []) {
    const matched = readValues(index);
    if (!matched) continue;
    const kept = text.slice(0, index).replace(/[\s·•|]+$/, "");
    return { rest: { text: kept, marks: marks.filter(([, end]) => end <= kept.length) }, matched };
  }
  return { rest: { text, marks }, matched: [] };
}
