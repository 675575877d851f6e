import type { Index } from "../types.js";
import type { Child } from "./dom.js";
import type { Translate } from "./labels.js";

/** What the reader has asked for. An empty string means no choice. */
export interface State {
  query: string;
  filters: [name: string, value: string][];
  /** Such as `date:desc`. */
  sort: string;
  category: string;
  language: string;
}

export const BLANK: State = { query: "", filters: [], sort: "", category: "", language: "" };

/** What is needed to answer a state and to offer changes to it. */
export interface Context {
  index: Index;
  state: State;
  t: Translate;
  change: (changes: Partial<State>) => void;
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
  remedy?: Child;
}
