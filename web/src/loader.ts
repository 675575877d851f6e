// Runs a call of the engine to its end, by loading the blocks that it asks for.
import type { Call, Engine } from "../generated/engine.js";
import { link } from "./engine.js";
import { searchError } from "./errors.js";
import { LinkSpeed } from "./link-speed.js";
import { type Block, type ByteRange, coalesce, RangeCache, widened } from "./ranges.js";

/** Where the bytes of a bundle come from. */
export interface Storage {
  /** It may give fewer bytes if the file is too short. */
  read(file: string, start: number, end: number): Promise<Uint8Array>;
  /** Called after a failure, when nothing that was read can be trusted. */
  reset?(): void;
}

/** Where a call stands: it has its answer, or it needs blocks, or it needs a late module to be linked. */
type Step<T> = { answer: T } | { blocks: Block[] } | { module: Uint8Array<ArrayBuffer> };

const keyOf = ({ file, offset }: Block): string => `${file} ${offset}`;

/** Fetched bytes that the engine keeps between searches. Decoded, they take about three times that. */
const CACHE_BYTES = 8e6;

export class Loader {
  readonly #engine: Engine;
  readonly #storage: Storage;
  readonly #loading = new Map<string, Promise<void>>();
  #kept = new RangeCache();
  #calls = 0;
  readonly #speed = new LinkSpeed();

  constructor(engine: Engine, storage: Storage) {
    this.#engine = engine;
    this.#storage = storage;
  }

  async run<T>(call: Call): Promise<T> {
    this.#calls++;
    try {
      for (;;) {
        const step: Step<T> = call.step(this.#speed.readAhead);
        if ("module" in step) {
          await link(step.module);
          call.linked();
        } else if ("blocks" in step) {
          await this.#load(step.blocks);
        } else {
          this.#speed.isTrusted = true;
          return step.answer;
        }
      }
    } catch (error) {
      this.#kept = new RangeCache();
      this.#storage.reset?.();
      throw error;
    } finally {
      call.free();
      if (--this.#calls === 0) this.#engine.trim(CACHE_BYTES);
    }
  }

  /** Calls that overlap share their requests. */
  async #load(blocks: Block[]): Promise<void> {
    const missing = blocks.filter((block) => !this.#supplyKept(block) && !this.#loading.has(keyOf(block)));
    const started = performance.now();
    let bytes = 0;
    for (const range of coalesce(missing, this.#speed.maxGap)) {
      bytes += range.end - range.start;
      const done = this.#loadRange(range).finally(() => {
        for (const block of range.blocks) this.#loading.delete(keyOf(block));
      });
      for (const block of range.blocks) this.#loading.set(keyOf(block), done);
    }
    await Promise.all(blocks.map((block) => this.#loading.get(keyOf(block))));
    this.#speed.note(bytes, performance.now() - started);
  }

  #supplyKept(block: Block): boolean {
    const bytes = this.#kept.find(block);
    if (bytes) this.#engine.supply(block.file, block.offset, bytes);
    return !!bytes;
  }

  async #loadRange(range: ByteRange): Promise<void> {
    const { file, blocks } = range;
    const { start, end } = widened(range, this.#speed.maxGap);
    try {
      const bytes = await this.#storage.read(file, start, end);
      if (bytes.length < range.end - start || bytes.length > end - start) throw new Error("it is damaged or cut short");
      this.#kept.keep(range, start, bytes);
      for (const { offset, length } of blocks)
        this.#engine.supply(file, offset, bytes.subarray(offset - start, offset - start + length));
    } catch (cause) {
      throw searchError("unavailable", `cannot load ${file}: ${(cause as Error).message}`, cause);
    }
  }
}
