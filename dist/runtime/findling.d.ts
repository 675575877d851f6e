/** Bounds on a field of numbers or dates. A date such as `"2024-05"` stands for the whole of its period, in UTC. */
export type Range = Partial<Record<"gte" | "gt" | "lte" | "lt", number | string | Date>>;

/** What one field must have. Of a plain list of values, a page needs one. */
export type Condition = string | Operators | Condition[];

export interface Operators extends Range {
  any?: Condition;
  all?: Condition;
  /** Keeps the pages that would not pass what it is given. So for a list, those with none of its values. */
  not?: Condition;
  /** The opposite of `any`. */
  none?: Condition;
}

/** Conditions by the names of their fields, or such objects under `any`, `all`, `not` or `none`. */
export type Filters = { [name: string]: Condition | Filters | Filters[] };

export interface SearchOptions {
  /** How many hits to return. The default is 10. */
  limit?: number;
  /** How many hits to pass over first. */
  offset?: number;
  /**
   * A page must meet the condition for each name: `{ topic: ["Brewing", "History"], tag: { not: "old" }, price: { lte: 20 } }`.
   * An unknown name or operator is an error.
   */
  filters?: Filters;
  /** Orders by a sort field instead of by score: `{ date: "desc" }`. */
  sort?: Record<string, "asc" | "desc">;
  /** Keeps the pages in this category of the directory, or below it. */
  category?: string;
  /** Keeps the pages in this language. A tag such as `en-US` is shortened until it is one of `index.languages`. */
  language?: string;
  /** Puts the pages in this language before the others. */
  prefer?: string;
  /** How many further matching sections to give in each hit's `more`. Each may cost a request. */
  sections?: number;
  /** Adds the factors of the score to each hit. */
  explain?: boolean;
}

/** A place on a page that matches. */
export interface Place {
  url: string;
  /** Escaped HTML whose only tag is `<mark>`. All other strings are plain text. */
  excerpt: string;
  /** The heading above the excerpt, or null when the hit is the page as a whole. */
  section: string | null;
}

export interface Hit extends Place {
  title: string;
  /** The next best sections of the page, if `sections` asked for them. */
  more?: Place[];
  score: number;
  /** The page's fields, and its `title`. */
  meta: Record<string, string>;
  explain?: Record<string, number>;
}

export interface Results {
  total: number;
  /** Present when `total` and the facets' counts are estimates, which takes over 1,000 results on a large site. */
  estimated?: true;
  hits: Hit[];
  /** The query that was searched instead of the one given, or null. */
  correction: string | null;
  /** The words of the query, after any correction, that no page has. The results are those of the other words. */
  missing: string[];
  /** With `--semantic`: for each word of the query, the terms of like meaning that stood in for it, and on how many hits. */
  related?: Record<string, Record<string, number>>;
  /** For each filter, how many results each of its values would give. */
  facets: Record<string, Record<string, number>>;
}

/** What a call rejects with when it cannot be answered. */
export interface SearchError extends Error {
  /** The first two mean that a file of the bundle could not be fetched, or is not what the builder wrote. */
  code:
    | "unavailable"
    | "damaged"
    | "queryTooLong"
    | "unknownFilter"
    | "unknownSort"
    | "badOption"
    | "unknownPage"
    | "notBuilt";
}

/** One level of the directory. Both lists are in alphabetical order. */
export interface Listing {
  /** `path` is the parent's, a slash and a name. `pages` counts all levels below. */
  categories: { path: string; title: string; pages: number }[];
  /** How many pages lie at this very level. */
  total: number;
  pages: { url: string; title: string }[];
}

/** Counted in files. */
export interface Progress {
  done: number;
  total: number;
}

export interface OpenOptions {
  /** The bundle's folder, for when a bundler has moved the script away from it. */
  bundle?: string | URL;
  /** What the URLs of a folder's pages are joined to. The default is the folder above the bundle. */
  root?: string;
}

export interface Index {
  /** The languages of the pages, such as `["en", "ru", "zh"]`. */
  readonly languages: string[];
  /** The sort fields to offer to readers. A field of records such as `sku` is left out, but sorts all the same. */
  readonly sorts: string[];
  /** Those of `sorts` that hold numbers, and so take a range. */
  readonly numbers: string[];
  /** Those that hold dates. */
  readonly dates: string[];
  search(query: string, options?: SearchOptions): Promise<Results>;
  /** Lists a category of the directory, by default the top one. `limit` (50) and `offset` apply to `pages`. */
  browse(category?: string, options?: { limit?: number; offset?: number }): Promise<Listing>;
  /**
   * The pages most like the one at `url`, a path or a whole address: `limit` (5) of them, and at most 10. It needs a
   * bundle that was built with `similar = true`.
   */
  similar(url: string | URL, options?: { limit?: number }): Promise<Hit[]>;
  /** Saves the newest bundle in the browser, so that search and the search page work with no network. */
  download(options?: { onProgress?: (progress: Progress) => void }): Promise<void>;
  /** Calls `listener` whenever the index has switched to a newly deployed bundle. Returns a function that ends this. */
  onUpdate(listener: () => void): () => void;
}

export function open(options?: OpenOptions): Promise<Index>;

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
