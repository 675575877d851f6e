import type { Hit, Index } from "../types.js";
import type { Child } from "./dom.js";
import type { TranslateResults } from "./result-labels.js";

export type Bound = [name: string, operator: "gte" | "lte", value: string];

/** What the reader has asked for. An empty string means no choice. */
export interface State {
  query: string;
  filters: [name: string, value: string][];
  bounds: Bound[];
  /** Such as `date:desc`. */
  sort: string;
  category: string;
  language: string;
}

export const BLANK: State = { query: "", filters: [], bounds: [], sort: "", category: "", language: "" };

/** What is needed to answer a state and to offer changes to it. */
export interface Context {
  index: Index;
  state: State;
  t: TranslateResults;
  /** The same function for as long as its panel lives. */
  change: (changes: Partial<State>) => void;
  /** The reader has clicked a link to the hit at this position, from 1. */
  select: (event: MouseEvent, hit: Hit, position: number) => void;
}

/** What a panel knows of it. The labels come with the code that draws results. */
export type PanelContext = Omit<Context, "t">;

/** Which items of a list to load. Without a limit, as many as usual. */
export interface Slice {
  offset: number;
  limit?: number;
}

/** The `detail` of the events about a query. */
export interface Outcome {
  query: string;
  total: number;
  correction: string | null;
  missing: string[];
}

/** An answer, ready to be shown. Of a further batch, only `items` is used. */
export interface Batch {
  heading?: Child;
  /** It is shown at the top, and announced. */
  summary: string;
  menus?: Child[];
  /** What stands between the summary and the list. */
  above?: Child[];
  items: HTMLElement[];
  total: number;
  /** If there is nothing to show: what to do about it. */
  remedies?: Child[];
  outcome?: Outcome;
}

/** Where a reader is in a list, so that Back can return there. */
export interface Position {
  /** How many items are shown. */
  shown: number;
  /** The index of the link that was followed or has focus, or -1. */
  row: number;
  scrollTop: number;
}
