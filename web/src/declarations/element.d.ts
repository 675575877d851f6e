// The types of `<findling-search>` and `<findling-related>`. The build appends them to those of the API, in findling.d.ts.

/** The attributes of `<findling-search>`. */
export interface FindlingSearchAttributes {
  mode?: "inline" | "dialog";
  api?: string;
  category?: string;
  language?: string;
  prefer?: string;
  sections?: number | string;
  fields?: string;
  theme?: "light" | "dark";
  shortcuts?: "on" | "off";
  placeholder?: string;
  [label: `label-${string}`]: string | undefined;
}

/** The attributes of `<findling-related>`. */
export interface FindlingRelatedAttributes {
  url?: string;
  limit?: number | string;
  heading?: string;
  excerpts?: boolean | "";
}

/** Draws a hit. A string is shown as text, and nothing leaves the hit as the box draws it. */
export type RenderHit = (
  hit: Hit,
  parts: Record<"title" | "excerpt" | "section" | "path", DocumentFragment>,
) => Node | string | null | undefined;

export interface FindlingSearchElement extends HTMLElement {
  open(query?: string): void;
  close(): void;
  renderHit?: RenderHit;
}

/** What the reader asked for, and how many results that gave. */
export interface QueryDetail {
  query: string;
  total: number;
  correction: string | null;
  missing: string[];
}

export interface SelectDetail {
  query: string;
  hit: Hit;
  /** From 1. */
  position: number;
  /** Where the link leads. */
  url: string;
}

interface Properties extends FindlingSearchAttributes {
  class?: string;
  renderHit?: RenderHit;
  "onfindling-query"?: (event: CustomEvent<QueryDetail>) => void;
  "onfindling-empty"?: (event: CustomEvent<QueryDetail>) => void;
  "onfindling-select"?: (event: CustomEvent<SelectDetail>) => void;
}

/** With all that a framework lets an HTML element have. */
type InJsx<Elements, Own = Properties> = Own & (Elements extends { span: infer Common } ? Common : unknown);

declare global {
  interface HTMLElementTagNameMap {
    "findling-search": FindlingSearchElement;
  }
  interface GlobalEventHandlersEventMap {
    "findling-query": CustomEvent<QueryDetail>;
    "findling-empty": CustomEvent<QueryDetail>;
    "findling-select": CustomEvent<SelectDetail>;
  }
  namespace JSX {
    interface IntrinsicElements {
      "findling-search": InJsx<Pick<IntrinsicElements, "span" & keyof IntrinsicElements>>;
      "findling-related": InJsx<Pick<IntrinsicElements, "span" & keyof IntrinsicElements>, FindlingRelatedAttributes>;
    }
  }
}

// These frameworks have a JSX namespace of their own. In a .d.ts file, TypeScript passes over one that is not installed.
declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "findling-search": InJsx<Pick<IntrinsicElements, "span" & keyof IntrinsicElements>>;
      "findling-related": InJsx<Pick<IntrinsicElements, "span" & keyof IntrinsicElements>, FindlingRelatedAttributes>;
    }
  }
}

declare module "preact" {
  namespace JSX {
    interface IntrinsicElements {
      "findling-search": InJsx<Pick<IntrinsicElements, "span" & keyof IntrinsicElements>>;
      "findling-related": InJsx<Pick<IntrinsicElements, "span" & keyof IntrinsicElements>, FindlingRelatedAttributes>;
    }
  }
}
