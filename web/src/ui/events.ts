// Tells the page what its reader looks for. Nothing is sent anywhere.
import type { Hit } from "../types.js";
import type { Outcome } from "./state.js";

/** A query counts once its answer has stood for this long, so that the steps of typing it do not. */
const SETTLE_MS = 1000;

export class Reporter {
  readonly #target: EventTarget;
  #timer?: number;
  #outcome?: Outcome;
  #reported = "";

  constructor(target: EventTarget) {
    this.#target = target;
  }

  /** Takes the answer that is now in view, or nothing while there is none. `isOld` if the reader has come back to it. */
  note(outcome?: Outcome, isOld = false): void {
    clearTimeout(this.#timer);
    this.#outcome = outcome;
    if (isOld) this.#reported = JSON.stringify(outcome);
    if (outcome) this.#timer = setTimeout(() => this.settle(), SETTLE_MS);
  }

  /** Reports the answer in view now, as the reader is done with it. */
  settle(): void {
    const [outcome, text] = [this.#outcome, JSON.stringify(this.#outcome)];
    if (!outcome?.query || text === this.#reported) return;
    this.#reported = text;
    this.#send("query", outcome);
    if (!outcome.total) this.#send("empty", outcome);
  }

  /** Returns false if the page will follow the link itself. */
  select(detail: { query: string; hit: Hit; position: number; url: string }): boolean {
    this.settle();
    return this.#send("select", detail, true);
  }

  #send(name: string, detail: object, cancelable = false): boolean {
    const options = { detail, cancelable, bubbles: true, composed: true };
    return this.#target.dispatchEvent(new CustomEvent(`findling-${name}`, options));
  }
}
