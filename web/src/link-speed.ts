// Learns how fast the reader's link is, and from that how many bytes are worth spending to spare a request.

/** What one more request costs in headers; and in the browser's time, with those of later rounds that it may spare. */
const REQUEST_BYTES = 128;
const REQUEST_MS = 8;
/** The next keystroke often needs the passage beside this one's. On a fast link it is cheap to bring that along. */
const FAST_BYTES_PER_MS = 200;
const READ_AHEAD_BYTES = 1500;
const SLOW_ROUND_MS = 150;

export class LinkSpeed {
  /** The best that recent round trips have done. */
  #bytesPerMs = 0;
  /** A reader who searches only once gains nothing from extra bytes. */
  isTrusted = false;

  note(bytes: number, ms: number): void {
    const speed = bytes / (ms + 1);
    // A small answer that came quickly does not show that the link is narrow.
    this.#bytesPerMs = ms > SLOW_ROUND_MS ? (this.#bytesPerMs + speed) / 2 : Math.max(this.#bytesPerMs, speed);
  }

  /** Blocks that are nearer than this come in one request. */
  get maxGap(): number {
    return Math.max(REQUEST_BYTES, this.isTrusted ? REQUEST_MS * this.#bytesPerMs : 0);
  }

  /** How many bytes to fetch on either side of a block. */
  get readAhead(): number {
    return this.isTrusted && this.#bytesPerMs > FAST_BYTES_PER_MS ? READ_AHEAD_BYTES : 0;
  }
}
