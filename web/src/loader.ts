// Runs a call of the engine to its end, by loading the blocks that it asks for.
import type { Call, Engine } from "../generated/engine.js";
import { link } from "./engine.js";
import { LinkSpeed } from "./link-speed.js";

/** Where the bytes of a bundle come from. */
export interface Storage {
  /** It may give fewer bytes if the file is too short. */
  read(file: string, start: number, end: number): Promise<Uint8Array>;
  /** Called after a failure, when nothing that was read can be trusted. */
  reset?(): void;
}

type Block = [file: string, offset: number, length: number];

/** Fetched bytes that the engine keeps between searches. Decoded, they take about three times that. */
const CACHE_BYTES = 8e6;

/** Blocks that lie together in one file. */
interface Stretch {
  file: string;
  start: number;
  end: number;
  blocks: Block[];
}

function stretches(blocks: Block[], maxGap: number): Stretch[] {
  const all: Stretch[] = [];
  for (const block of blocks.sort((a, b) => (a[0] === b[0] ? a[1] - b[1] : a[0] < b[0] ? -1 : 1))) {
    const [file, start, length] = block;
    const last = all.at(-1);
    if (last?.file === file && start - last.end <= maxGap) {
      last.end = start + length;
      last.blocks.push(block);
    } else {
      all.push({ file, start, end: start + length, blocks: [block] });
    }
  }
  return all;
}

export class Loader {
  readonly #engine: Engine;
  readonly #storage: Storage;
  readonly #loading = new Map<string, Promise<void>>();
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
    const missing = blocks.filter((block) => !this.#loading.has(`${block}`));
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

  async #loadStretch({ file, start, end, blocks }: Stretch): Promise<void> {
    try {
      const bytes = await this.#storage.read(file, start, end);
      if (bytes.length !== end - start) throw new Error("it is damaged or cut short");
      for (const [, offset, length] of blocks)
        this.#engine.supply(file, offset, bytes.subarray(offset - start, offset - start + length));
    } catch (cause) {
      throw new Error(`cannot load ${file}: ${(cause as Error).message}`, { cause });
    }
  }
}
