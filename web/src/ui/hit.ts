// Shows one hit: the page, and under it its further sections.
import type { Hit, Place } from "../types.js";
import { type Child, fragment, h, icon, safeUrl } from "./dom.js";
import { headingMarker, readExcerpt, showMarked, withShortLead } from "./excerpt.js";
import { showFields, showThumbnail } from "./fields.js";
import { locale, lookUp } from "./language.js";
import { languageName } from "./refinements.js";
import type { Context } from "./state.js";
import type { RenderHit } from "./template.js";
import { withTextFragment } from "./text-fragment.js";
import { withoutValues } from "./values.js";

export interface HitLooks {
  /** The names of the fields to show. `image` is the thumbnail. */
  fields: string[];
  render?: RenderHit;
  /** The reader's language, whose pages come first. */
  prefer?: string;
  /** The hits that are shown with this one. */
  beside?: Hit[];
}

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
export function row(href: string | undefined, symbol: Child, ...lines: Child[]): HTMLElement {
  return h("a", { class: "row", href }, symbol, h("span", { class: "lines" }, ...lines), icon("enter"));
}

/** The link to a place. */
function hrefOf(place: Place): string | undefined {
  const url = safeUrl(place.url);
  // A PDF viewer reads the whole fragment as the page to open.
  return url && (/^#page=\d+$/.test(url.hash) ? url.href : withTextFragment(url, readExcerpt(place)));
}

/** The owner's drawing of a hit, inside its link. If it has a link without an address or to `#`, that is the hit's. */
function ownRow(drawing: Child, href: string | undefined): [Node, HTMLElement] {
  const content = fragment(drawing);
  const blank = content.querySelector<HTMLElement>('a:not([href]), a[href=""], a[href="#"]');
  const link = blank ?? content.querySelector("a");
  if (!link) {
    const wrapper = h("a", { class: "row", href }, h("span", { class: "lines" }, content));
    return [wrapper, wrapper];
  }
  link.classList.add("row");
  // The owner may have taken the address from the hit as it is.
  const address = blank ? href : safeUrl(link.getAttribute("href") as string)?.href;
  if (address) link.setAttribute("href", address);
  else link.removeAttribute("href");
  return [content, link];
}

/** A link to the hit's page in the reader's language, unless that is a hit too. */
function translationRow(hit: Hit, { prefer, beside = [] }: HitLooks, t: Context["t"]): Child {
  const offered = Object.keys(hit.meta ?? {}).flatMap((name) => /^translation-(.+)/.exec(name)?.[1] ?? []);
  const language = prefer && lookUp(locale(prefer).maximize().baseName, offered);
  const url = language && safeUrl(hit.meta[`translation-${language}`] as string, safeUrl(hit.url))?.href;
  if (!url || beside.some((other) => safeUrl(other.url)?.href.split("#")[0] === url)) return;
  return row(url, icon("section"), line("section", t("translation", languageName(language))));
}

/** `position` counts from 1. */
export function showHit(
  { t, select }: Context,
  hit: Hit,
  position: number,
  query: string,
  looks: HitLooks,
): HTMLElement {
  // Rows that no heading tells apart would only look like repeats.
  const seen = new Set([null, hit.title, hit.section]);
  const more = hit.more?.filter(({ section }) => !seen.has(section) && seen.add(section)) ?? [];
  const marker = headingMarker(query, [hit, ...more]);
  const mark = (text: string) => showMarked(marker(text));
  const sectionOf = ({ url, section }: Place): Child[] => {
    // The builder names a PDF's pages in English.
    const page = /#page=(\d+)$/.exec(url)?.[1];
    if (page && section === `Page ${page}`) return [t("page", page)];
    return section && section !== hit.title ? mark(section) : [];
  };
  const optionalLine = (kind: string, children: Child[]) => children.some(Boolean) && line(kind, ...children);
  const reported = (link: HTMLElement) => {
    const listener = (event: MouseEvent) =>
      event.button < 2 && link.hasAttribute("href") && select(event, hit, position);
    for (const type of ["click", "auxclick"] as const) link.addEventListener(type, listener);
    return link;
  };

  const { rest, matched } = withoutValues(readExcerpt(hit), hit);
  const title = () => mark(hit.title || pathOf(hit.url));
  const excerpt = () => showMarked(withShortLead(rest, LEAD.page));
  const drawing = looks.render?.(hit, {
    title: fragment(...title()),
    excerpt: fragment(...excerpt()),
    section: fragment(...sectionOf(hit)),
    path: fragment(pathOf(hit.url)),
  });
  if (drawing) {
    const [content, link] = ownRow(drawing, hrefOf(hit));
    reported(link);
    return h("li", { class: "hit" }, content);
  }

  const pageRow = row(
    hrefOf(hit),
    showThumbnail(hit, looks.fields) || icon("page"),
    h("span", { class: "top" }, line("title", ...title()), " ", line("path", pathOf(hit.url))),
    optionalLine("section", sectionOf(hit)),
    optionalLine("excerpt", excerpt()),
    showFields(hit, [...looks.fields, ...matched], t, mark),
  );
  const sectionRow = (place: Place) => {
    const text = showMarked(withShortLead(readExcerpt(place), LEAD.section));
    return row(
      hrefOf(place),
      icon("section"),
      optionalLine("section", sectionOf(place)),
      optionalLine("excerpt", text),
    );
  };
  return h("li", { class: "hit" }, ...[pageRow, ...more.map(sectionRow)].map(reported), translationRow(hit, looks, t));
}
