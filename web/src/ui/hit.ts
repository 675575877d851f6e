// Shows one hit: the page, and under it its further sections.
import type { Hit, Place } from "../types.js";
import { type Child, h, icon, safeUrl } from "./dom.js";
import { headingMarker, readExcerpt, showMarked, withShortLead } from "./excerpt.js";
import { withTextFragment } from "./text-fragment.js";

/** Columns before the first mark, in the few lines of a page and in the one line of a section. */
const LEAD = { page: 64, section: 18 };

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** Such as `guide › install`, with the host only if it is another one. */
export function pathOf(address: string): string {
  const url = safeUrl(address);
  if (!url) return address;
  const folder = url.protocol === "file:" ? new URL(".", location.href).pathname : "/";
  const path = url.pathname.slice(url.pathname.startsWith(folder) ? folder.length : 0);
  const parts = path.replace(/(^|\/)index\.html?$|\.html?$/, "").split("/");
  return [url.host !== location.host && url.host, ...parts.map(decoded)].filter(Boolean).join(" › ") || "/";
}

/** A line of a site's text, which may run the other way than the interface. */
export function line(kind: string, ...children: Child[]): HTMLElement {
  return h("span", { class: kind, dir: "auto" }, ...children);
}

/** A row that the arrow keys stop at. Without `href` it is only text. */
export function row(href: string | undefined, symbol: SVGElement, ...lines: Child[]): HTMLElement {
  return h("a", { class: "row", href }, symbol, h("span", { class: "lines" }, ...lines), icon("enter"));
}

export function showHit(hit: Hit, query: string): HTMLElement {
  // Rows that no heading tells apart would only look like repeats.
  const seen = new Set([null, hit.title, hit.section]);
  const more = hit.more?.filter(({ section }) => !seen.has(section) && seen.add(section)) ?? [];
  const mark = headingMarker(query, [hit, ...more]);
  const show = (place: Place, kind: keyof typeof LEAD, ...above: Child[]) => {
    const [url, excerpt] = [safeUrl(place.url), readExcerpt(place)];
    return row(
      // A PDF viewer reads the whole fragment as the page to open.
      url && (/^#page=\d+$/.test(url.hash) ? url.href : withTextFragment(url, excerpt)),
      icon(kind),
      ...above,
      place.section && place.section !== hit.title && line("section", ...showMarked(mark(place.section))),
      excerpt.text && line("excerpt", ...showMarked(withShortLead(excerpt, LEAD[kind]))),
    );
  };
  const title = line("title", ...showMarked(mark(hit.title || pathOf(hit.url))));
  const top = h("span", { class: "top" }, title, " ", line("path", pathOf(hit.url)));
  return h("li", {}, show(hit, "page", top), ...more.map((place) => show(place, "section")));
}
