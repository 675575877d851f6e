// Makes nodes. Strings only ever become text, so nothing from a page or a query is read as markup.

export type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | number | false | undefined | ((event: never) => void)>;

/** A function among the attributes listens to the event of that name. Each class is also a `::part`. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value as EventListener);
    else if (value !== false && value !== undefined) element.setAttribute(name, `${value}`);
  }
  if (attributes.class) element.setAttribute("part", `${attributes.class}`);
  fill(element, ...children);
  return element;
}

export function fill(parent: ParentNode, ...children: Child[]): void {
  parent.replaceChildren(...(children.filter(Boolean) as (Node | string)[]));
}

export function fragment(...children: Child[]): DocumentFragment {
  const all = new DocumentFragment();
  fill(all, ...children);
  return all;
}

export function button(attributes: Attributes, ...children: Child[]): HTMLButtonElement {
  return h("button", { type: "button", ...attributes }, ...children);
}

/** `url` as a whole URL, unless following it could run code. */
export function safeUrl(url: string, base: URL | string = location.href): URL | undefined {
  try {
    const whole = new URL(url, base);
    return /^(https?|file):$/.test(whole.protocol) ? whole : undefined;
  } catch {
    return undefined;
  }
}

/** Whether a click on a link leaves this page, as against opening another tab. */
export function isPlainClick(event: MouseEvent): boolean {
  return !(event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
}

const ICONS = {
  search: "M14.5 9a5.5 5.5 0 1 1-11 0 5.5 5.5 0 0 1 11 0M13 13l4 4",
  clear: "M6 6l8 8M14 6l-8 8",
  page: "M11.5 2.5H4.5v15h11v-11zv4h4M7.5 11h5M7.5 14h3",
  section: "M8.5 4l-2 12M13.5 4l-2 12M4.5 8h12M3.5 12h12",
  enter: "M16 5v7H4M7.5 8.5 4 12l3.5 3.5",
  warning: "M10 3l8 14H2zM10 8.5v3.5M10 14.5v.01",
  folder: "M2.5 4.5h5l2 2h8v9h-15z",
};

export function icon(name: keyof typeof ICONS): SVGElement {
  const make = (tag: string) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [svg, path] = [make("svg"), make("path")];
  svg.setAttribute("viewBox", "0 0 20 20");
  svg.setAttribute("aria-hidden", "true");
  svg.classList.add(`icon-${name}`);
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

/** A constructed sheet, which a strict Content-Security-Policy allows. */
export function styleSheet(css: string): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}
