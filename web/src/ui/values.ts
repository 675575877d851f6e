// A record's fields are searched as text, so its excerpt may hold bare values, such as "green · 9 · T-104".
// This takes them out, so that they can be shown with their names.
import type { Hit } from "../types.js";
import type { Marked, Span } from "./excerpt.js";

/** A longer value is prose, such as a description, and makes a good excerpt. */
const MAX_VALUE_LENGTH = 60;
/** A page has these by itself, and their text is its own. */
const AUTOMATIC_FIELDS = ["title", "image_alt", "image_from"];
/** The engine puts " · " between two blocks, unless the first ends a sentence. */
const BLOCK_START = "(?<=^|[.!?。！？·] )";
const BLOCK_END = "(?: · |(?<=[.!?。！？]) |$)";

/** The rest of the excerpt, and the names of the fields in which the query was marked. */
export function withoutValues(excerpt: Marked, { meta = {} }: Hit): { rest: Marked; matched: string[] } {
  const names = new Map<string, string>();
  for (const [name, list] of Object.entries(meta)) {
    if (AUTOMATIC_FIELDS.includes(name)) continue;
    // A list is joined by commas, and so may be the parts of a sentence.
    const items = /[.!?。]$/.test(list) ? [] : list.split(", ");
    for (const value of [list, ...items]) if (value && value.length <= MAX_VALUE_LENGTH) names.set(value, name);
  }
  if (!names.size) return { rest: excerpt, matched: [] };
  const values = [...names.keys()].map((value) => value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const blocks = [...excerpt.text.matchAll(new RegExp(`${BLOCK_START}(${values.join("|")})${BLOCK_END}`, "g"))];

  let { text, marks } = excerpt;
  const matched: string[] = [];
  for (const { index, 0: block, 1: value = "" } of blocks.reverse()) {
    const after = index + block.length;
    const outside = marks.filter(([start, end]) => end <= index || start >= after);
    if (outside.length < marks.length) matched.unshift(names.get(value) as string);
    marks = outside.map(
      ([start, end]): Span => (start < index ? [start, end] : [start - block.length, end - block.length]),
    );
    text = text.slice(0, index) + text.slice(after);
  }
  return { rest: { text: text.replace(/ (· )?$/, ""), marks }, matched };
}
