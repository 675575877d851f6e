// Has the browser scroll to a match and highlight it, on any page: `#section:~:text=before-,match,-after`.
// The browser goes to the first directive that it finds on the page, or else to the section.
import type { Excerpt, Span } from "./excerpt.js";

const MAX_MARKS = 4;

let segmenter: Intl.Segmenter | undefined;

function directive(before: string, match: string, after: string): string {
  const encode = (text: string) => encodeURIComponent(text.trim().toWellFormed()).replaceAll("-", "%2D");
  const [prefix, suffix] = [encode(before), encode(after)];
  return `text=${prefix && `${prefix}-,`}${encode(match)}${suffix && `,-${suffix}`}`;
}

function directives({ heading, text, marks }: Excerpt): string[] {
  // Context must begin and end where the browser sees the edge of a word, in Chinese too.
  segmenter ??= new Intl.Segmenter(undefined, { granularity: "word" });
  const words = [...segmenter.segment(text)]
    .filter(({ isWordLike }) => isWordLike)
    .map(({ index, segment }): Span => [index, index + segment.length]);

  const inContext = ([start, end]: Span, reach: number) => {
    const from = words.filter((word) => word[0] < start).slice(-reach)[0]?.[0] ?? start;
    const to = words.filter((word) => word[1] > end).slice(0, reach);
    // Neither side may run across paragraphs, which are likely to part where a sentence ends.
    const before = text.slice(from, start).replace(/^.*[.:!?。]\s+(?=\S)/s, "");
    const after = text.slice(end, to.at(-1)?.[1] ?? end).replace(/(?<=\S)\s*\n.*|(?<=[.:!?。])\s.*/s, "");
    return directive(before, text.slice(start, end), after);
  };
  return [
    // The word after a heading tells it from its copy in a table of contents.
    ...(heading && words[0] ? [directive("", heading, text.slice(0, words[0][1]))] : []),
    // Wide context finds the very place. Narrow context still matches in lists and tables.
    ...marks.slice(0, 1).map((mark) => inContext(mark, 4)),
    ...marks.slice(0, MAX_MARKS).map((mark) => inContext(mark, 1)),
  ];
}

export function withTextFragment(url: URL, excerpt: Excerpt): string {
  // A PDF viewer, or a browser without text fragments, would take it for a part of the anchor.
  if (!document.fragmentDirective || /\.pdf$/i.test(url.pathname)) return url.href;
  const all = [...new Set(directives(excerpt))].join("&");
  return all ? `${url.href}${url.href.includes("#") ? "" : "#"}:~:${all}` : url.href;
}
