// Runs a call of the engine to its end, by loading the blocks that it asks for.
import type { Call, Engine } from "../generated/engine.js";
import { link } from "./engine.js";
import { hasCode, searchError } from "./errors.js";
import { LinkSpeed } from "./link-speed.js";
import { type Block, type ByteRange, coalesce, RangeCache, widened } from "./ranges.js";

/** Where the bytes of a bundle come from. */
export interface Storage {
  /** It may give fewer bytes if the file is too short. The first `needed` bytes are known to exist. */
  read(file: string, start: number, end: number, needed: number): Promise<Uint8Array>;
  /** Whether some of its bytes came as answers to range requests. */
  hasGivenRange?(): boolean;
  /** A storage to go on with after a failure, when nothing that this one has read or learnt can be trusted. */
  renewed?(wholeFilesOnly?: boolean): Storage;
}

/** Where a call stands: it has its answer, or it needs blocks, or it needs a late module to be linked. */
type Step<T> = { answer: T } | { blocks: Block[] } | { module: Uint8Array<ArrayBuffer> };

const keyOf = ({ file, offset }: Block): string => `${file} ${offset}`;

/** Fetched bytes that the engine keeps between searches. Decoded, they take about three times that. */
const CACHE_BYTES = 8e6;
/** A request that is older than this may be dead, so a new call makes its own. */
const SHARE_MS = 3000;

export class Loader {
  readonly #engine: Engine;
  #storage: Storage;
  #loading = new Map<string, { since: number; done: Promise<void> }>();
  #kept = new RangeCache();
  #calls = 0;
  readonly #speed = new LinkSpeed();

  constructor(engine: Engine, storage: Storage) {
    this.#engine = engine;
    this.#storage = storage;
  }

  async run<T>(start: () => Call, isRetry = false): Promise<T> {
    const call = start();
    let storage = this.#storage;
    this.#calls++;
    try {
      for (;;) {
        const step: Step<T> = call.step(this.#speed.readAhead);
        if ("module" in step) {
          await link(step.module);
          call.linked();
        } else if ("blocks" in step) {
          storage = this.#storage;
          await this.#load(step.blocks);
        } else {
          this.#speed.isTrusted = true;
          return step.answer;
        }
      }
    } catch (error) {
      const isDamaged = hasCode(error, "damaged");
      // A host that compresses files can send a range of the right length with the wrong bytes.
      const triesWholeFiles = isDamaged && !isRetry && storage.hasGivenRange?.();
      if (storage === this.#storage && (isDamaged || hasCode(error, "unavailable"))) this.#forget(triesWholeFiles);
      if (triesWholeFiles) return this.run(start, true);
      throw error;
    } finally {
      call.free();
      if (--this.#calls === 0) this.#engine.trim(CACHE_BYTES);
    }
  }

  #forget(wholeFilesOnly?: boolean): void {
    this.#storage = this.#storage.renewed?.(wholeFilesOnly) ?? this.#storage;
    this.#loading = new Map();
    this.#kept = new RangeCache();
    // The engine checks a block only when it reads it, so it may hold more bad ones.
    this.#engine.trim(0);
  }

  /** Calls that overlap share their requests. */
  async #load(blocks: Block[]): Promise<void> {
    const [loading, since] = [this.#loading, performance.now()];
    const isLoading = (block: Block) => (loading.get(keyOf(block))?.since ?? -Infinity) > since - SHARE_MS;
    const absent = blocks.filter((block) => !this.#supplyKept(block));
    let bytes = 0;
    for (const range of coalesce(
      absent.filter((block) => !isLoading(block)),
      this.#speed.maxGap,
    )) {
      bytes += range.end - range.start;
      const done = this.#loadRange(range).finally(() => {
        for (const block of range.blocks) loading.delete(keyOf(block));
      });
      for (const block of range.blocks) loading.set(keyOf(block), { since, done });
    }
    await Promise.all(absent.map((block) => loading.get(keyOf(block))?.done));
    this.#speed.note(bytes, performance.now() - since);
  }

  #supplyKept(block: Block): boolean {
    const bytes = this.#kept.find(block);
    if (bytes) this.#engine.supply(block.file, block.offset, bytes);
    return !!bytes;
  }

  async #loadRange(range: ByteRange): Promise<void> {
    const { file, blocks } = range;
    const { start, end } = widened(range, this.#speed.maxGap);
    const [storage, needed] = [this.#storage, range.end - start];
    try {
      const bytes = await storage.read(file, start, end, needed);
      if (bytes.length < needed) throw new Error("it is damaged or cut short");
      // What was asked for before a failure may be an error page. A call that still wants it asks again.
      if (storage !== this.#storage) return;
      this.#kept.keep(range, start, bytes);
      for (const { offset, length } of blocks)
        this.#engine.supply(file, offset, bytes.subarray(offset - start, offset - start + length));
    } catch (cause) {
      throw searchError("unavailable", `cannot load ${file}: ${(cause as Error).message}`, cause);
    }
  }
}
