// The input and the answers to it. The element and the search page each put these two parts in place.
import type { Hit, Index } from "../types.js";
import { button, h, icon } from "./dom.js";
import { Reporter } from "./events.js";
import type { Translate } from "./labels.js";
import { errorNotice, explain, notice } from "./notices.js";
import { Output } from "./output.js";
import { type Batch, BLANK, type PanelContext, type Position, type Slice, type State } from "./state.js";

/** Keys that come closer together than this make one search. */
export const PAUSE_MS = 50;
/** No list is asked for with fewer items. */
const FIRST_ITEMS = 10;

export interface PanelOptions {
  /** It is called again after it has failed. */
  open: () => Promise<Index>;
  /** Resolves if the index arrives even though `open` has given up on it. */
  arrival?: Promise<unknown>;
  t: Translate;
  load: (context: PanelContext, slice: Slice) => Promise<Batch>;
  /** What sends the events. */
  target: EventTarget;
  /** Whether there is nothing to answer. */
  isIdle?: (state: State) => boolean;
  /** The reader has made these changes. */
  onChange: (changes: Partial<State>) => void;
  /** The reader is about to follow this link to a hit, in this tab or another. */
  onSelect?: (link: HTMLAnchorElement, event: MouseEvent) => void;
}

export class Panel {
  state = BLANK;
  /** Resolves when the latest state is answered: to true, unless it was replaced or failed. */
  answered = Promise.resolve(false);
  readonly input = h("input", {
    type: "search",
    part: "input",
    dir: "auto",
    autocomplete: "off",
    autocapitalize: "off",
    autocorrect: "off",
    spellcheck: "false",
    enterkeyhint: "search",
    focus: () => this.#open().catch(() => {}),
    input: (event: InputEvent) => this.#type(event.isComposing),
    compositionend: () => this.#type(false),
  });
  readonly output = new Output(this.input);
  readonly #clear = button({ class: "clear", click: () => this.clear() }, icon("clear"));
  readonly field = h("div", { class: "field" }, icon("search"), this.input, this.#clear, this.output.status);
  readonly reporter: Reporter;
  readonly #options: PanelOptions;
  #index?: Promise<Index>;
  #isComposing = false;
  /** Counts requests. Only the answer to the last is shown. */
  #latest = 0;

  constructor(options: PanelOptions) {
    this.#options = options;
    this.reporter = new Reporter(options.target);
    this.relabel();
    options.arrival?.then(() => void (this.#index || this.#refresh()));
  }

  relabel(): void {
    const { t } = this.#options;
    this.input.placeholder = t("placeholder");
    this.input.ariaLabel = t("search");
    this.#clear.ariaLabel = t("clear");
  }

  /** Shows a state and then its answer. With a `position`, the reader has seen that before, and returns there. */
  show(state: State, pause = 0, position?: Position): void {
    const { output } = this;
    const { t, isIdle } = this.#options;
    this.state = state;
    this.reporter.note();
    if (this.input.value !== state.query) this.input.value = state.query;
    if (isIdle?.(state)) {
      this.#latest++;
      this.answered = Promise.resolve(false);
      this.#setBusy(false);
      output.draw("");
      return;
    }
    if (!output.element.firstChild) output.element.append(h("p", { class: "waiting" }, t("loading")));
    const draw = (batch: Batch) => {
      // What an input method shows on the way to a word is not expected to match.
      if (this.#isComposing && batch.remedies) return;
      this.#drawBatch(batch);
      if (position) output.returnTo(position);
      if (!this.#isComposing) this.reporter.note(batch.outcome, !!position);
    };
    const retry = () => this.show(state, 0, position);
    const limit = position && position.shown > FIRST_ITEMS ? position.shown : undefined;
    this.#ask({ offset: 0, limit }, pause, draw, (error) => output.draw(t("error"), errorNotice(error, t, retry)));
  }

  readonly change = (changes: Partial<State>, pause = 0): void => {
    this.show({ ...this.state, ...changes }, pause);
    this.#options.onChange(changes);
  };

  clear(): void {
    this.reporter.settle();
    this.change({ query: "", filters: [], bounds: [] });
    this.input.focus();
  }

  #type(isComposing: boolean): void {
    this.#isComposing = isComposing;
    this.change({ query: this.input.value }, PAUSE_MS);
  }

  /** Answers the same state anew, unless the reader's next step is being answered anyway. */
  #refresh(): void {
    const { output } = this;
    if (output.isBusy) void this.answered.then(() => this.#refresh());
    else this.show(this.state, 0, output.rows().length ? output.position() : undefined);
  }

  /** The index outlives a box that an app has removed, and must not keep that alive or searching. */
  static #follow(index: Index, held: WeakRef<Panel>): void {
    const stop = index.onUpdate?.(() => {
      const panel = held.deref();
      if (!panel) stop();
      else if (panel.input.isConnected) panel.#refresh();
    });
  }

  #open(): Promise<Index> {
    this.#index ??= this.#options.open().then(
      (index) => {
        // The results in view may lead to pages that a new deployment has deleted.
        Panel.#follow(index, new WeakRef(this));
        return index;
      },
      (error) => {
        this.#index = undefined;
        throw error;
      },
    );
    return this.#index;
  }

  readonly #select = (event: MouseEvent, hit: Hit, position: number): void => {
    const link = event.currentTarget as HTMLAnchorElement;
    this.#options.onSelect?.(link, event);
    if (!this.reporter.select({ query: this.state.query.trim(), hit, position, url: link.href }))
      event.preventDefault();
  };

  #ask(slice: Slice, pause: number, draw: (batch: Batch) => void, fail: (error: unknown) => void): void {
    const request = ++this.#latest;
    const { load } = this.#options;
    const answer = async () => {
      try {
        await new Promise((resume) => setTimeout(resume, pause));
        const index = await this.#open();
        if (request !== this.#latest) return false;
        const batch = await load({ index, state: this.state, change: this.change, select: this.#select }, slice);
        if (request === this.#latest) draw(batch);
        return request === this.#latest;
      } catch (error) {
        if (request === this.#latest) fail(error);
        return false;
      } finally {
        if (request === this.#latest) this.#setBusy(false);
      }
    };
    this.#setBusy(true);
    this.answered = answer();
  }

  #setBusy(isBusy: boolean): void {
    this.field.classList.toggle("busy", isBusy);
    this.output.isBusy = isBusy;
  }

  #drawBatch({ heading, summary, menus = [], above = [], items, total, remedies }: Batch): void {
    const list = h("ol", { class: "list", role: "list" }, ...items);
    const bar = h(
      "div",
      { class: "bar" },
      heading,
      !remedies && h("p", { class: "summary", dir: "auto" }, summary),
      ...menus,
    );
    const body = remedies ? notice(icon("search"), summary, ...remedies) : items.length > 0 && list;
    this.output.draw(summary, bar, ...above, body, items.length < total && this.#moreButton(list));
  }

  #moreButton(list: HTMLElement): HTMLElement {
    const { t } = this.#options;
    const failure = h("p", { class: "failure", dir: "auto" });
    const append = (batch: Batch) => {
      failure.remove();
      more.textContent = t("more");
      list.append(...batch.items);
      batch.items[0]?.querySelector("a")?.focus();
      if (!batch.items.length || list.children.length >= batch.total) more.remove();
    };
    const fail = (error: unknown) => {
      failure.textContent = `${t("error")}. ${explain(error, t)}`;
      this.output.status.textContent = t("error");
      more.textContent = t("retry");
      more.before(failure);
      more.scrollIntoView({ block: "nearest" });
    };
    // While another state is being answered, this list is on its way out.
    const click = () => this.output.isBusy || this.#ask({ offset: list.children.length }, 0, append, fail);
    const more = button({ class: "action more", click }, t("more"));
    return more;
  }
}
