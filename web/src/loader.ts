// Runs a call of the engine to its end, by loading the blocks that it asks for.
import type { Call, Engine } from "../generated/engine.js";
import { link } from "./engine.js";
import { LinkSpeed } from "./link-speed.js";
import { type Block, KeptStretches, type Stretch, stretches, widened } from "./stretches.js";

/** Where the bytes of a bundle come from. */
export interface Storage {
  /** It may give fewer bytes if the file is too short. */
  read(file: string, start: number, end: number): Promise<Uint8Array>;
  /** Called after a failure, when nothing that was read can be trusted. */
  reset?(): void;
}

/** Fetched bytes that the engine keeps between searches. Decoded, they take about three times that. */
const CACHE_BYTES = 8e6;

export class Loader {
  readonly #engine: Engine;
  readonly #storage: Storage;
  readonly #loading = new Map<string, Promise<void>>();
  #kept = new KeptStretches();
  #calls = 0;
  readonly #speed = new LinkSpeed();
  #isPrepared = false;

  constructor(engine: Engine, storage: Storage) {
    this.#engine = engine;
    this.#storage = storage;
  }

  async run<T>(call: Call): Promise<T> {
    this.#calls++;
    try {
      for (;;) {
        const answer: T | Block[] | Uint8Array<ArrayBuffer> = call.step(this.#speed.readAhead);
        if (answer instanceof Uint8Array) {
          await link(answer);
          call.linked();
        } else if (Array.isArray(answer)) {
          await Promise.all([this.#load(answer), this.#prepare()]);
        } else {
          this.#speed.isTrusted ||= answer !== null;
          return answer;
        }
      }
    } catch (error) {
      this.#kept = new KeptStretches();
      this.#storage.reset?.();
      throw error;
    } finally {
      call.free();
      if (--this.#calls === 0) this.#engine.trim(CACHE_BYTES);
    }
  }

  /** Behind the first request, so that it arrives while the link would be idle. A call that needs it reports any failure. */
  #prepare(): void {
    if (this.#isPrepared) return;
    this.#isPrepared = true;
    this.run(this.#engine.prepare()).catch(() => {});
  }

  /** Calls that overlap share their requests. */
  async #load(blocks: Block[]): Promise<void> {
    const missing = blocks.filter((block) => !this.#supplyKept(block) && !this.#loading.has(`${block}`));
    const started = performance.now();
    let bytes = 0;
    for (const stretch of stretches(missing, this.#speed.maxGap)) {
      bytes += stretch.end - stretch.start;
      const done = this.#loadStretch(stretch).finally(() => {
        for (const block of stretch.blocks) this.#loading.delete(`${block}`);
      });
      for (const block of stretch.blocks) this.#loading.set(`${block}`, done);
    }
    await Promise.all(blocks.map((block) => this.#loading.get(`${block}`)));
    this.#speed.note(bytes, performance.now() - started);
  }

  #supplyKept(block: Block): boolean {
    const bytes = this.#kept.find(block);
    if (bytes) this.#engine.supply(block[0], block[1], bytes);
    return !!bytes;
  }

  async #loadStretch(stretch: Stretch): Promise<void> {
    const { file, blocks } = stretch;
    const [start, end] = widened(stretch, this.#speed.maxGap);
    try {
      const bytes = await this.#storage.read(file, start, end);
      if (bytes.length < stretch.end - start || bytes.length > end - start)
        throw new Error("it is damaged or cut short");
      this.#kept.keep(stretch, start, bytes);
      for (const [, offset, length] of blocks)
        this.#engine.supply(file, offset, bytes.subarray(offset - start, offset - start + length));
    } catch (cause) {
      throw new Error(`cannot load ${file}: ${(cause as Error).message}`, { cause });
    }
  }
}
