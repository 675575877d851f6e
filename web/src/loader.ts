// Fetches the blocks that the engine asks for.

export type Block = [file: string, offset: number, length: number];
type Supply = (file: string, offset: number, bytes: Uint8Array) => void;

/** Blocks this close come in one request: another one's headers would cost more. */
const MAX_GAP = 128;
const WHOLE_FILE_BUDGET = 16e6;

/** Blocks that lie together in one file. */
interface Stretch {
  file: string;
  start: number;
  end: number;
  blocks: Block[];
}

function stretches(blocks: Block[]): Stretch[] {
  const all: Stretch[] = [];
  for (const block of blocks.sort((a, b) => (a[0] === b[0] ? a[1] - b[1] : a[0] < b[0] ? -1 : 1))) {
    const [file, start, length] = block;
    const last = all.at(-1);
    if (last?.file === file && start - last.end <= MAX_GAP) {
      last.end = start + length;
      last.blocks.push(block);
    } else {
      all.push({ file, start, end: start + length, blocks: [block] });
    }
  }
  return all;
}

export class Loader {
  readonly #folder: URL;
  readonly #supply: Supply;
  readonly #underWay = new Map<string, Promise<void>>();
  /** What a host that ignores ranges has sent. */
  readonly #wholeFiles = new Map<string, Promise<Uint8Array>>();
  #wholeBytes = 0;
  #hostHasRanges = true;

  constructor(folder: URL, supply: Supply) {
    this.#folder = folder;
    this.#supply = supply;
  }

  /** Resolves when all `blocks` have been supplied. Searches that overlap share their requests. */
  async load(blocks: Block[]): Promise<void> {
    for (const stretch of stretches(blocks.filter((block) => !this.#underWay.has(`${block}`)))) {
      const done = this.#loadStretch(stretch).finally(() => {
        for (const block of stretch.blocks) this.#underWay.delete(`${block}`);
      });
      for (const block of stretch.blocks) this.#underWay.set(`${block}`, done);
    }
    await Promise.all(blocks.map((block) => this.#underWay.get(`${block}`)));
  }

  /** After a failure nothing fetched is trusted, nor is the HTTP cache, which ranges go past. */
  reset(): void {
    this.#dropWholeFiles();
    this.#hostHasRanges = true;
  }

  #dropWholeFiles(): void {
    this.#wholeFiles.clear();
    this.#wholeBytes = 0;
  }

  async #loadStretch({ file, start, end, blocks }: Stretch): Promise<void> {
    const url = new URL(file, this.#folder);
    try {
      const bytes = await this.#read(url, start, end);
      if (bytes.length !== end - start) throw new Error("it is shorter than it should be");
      for (const [, offset, length] of blocks) this.#supply(file, offset, bytes.subarray(offset - start, offset - start + length));
    } catch (cause) {
      throw new Error(`cannot load ${url}: ${(cause as Error).message}`, { cause });
    }
  }

  async #read(url: URL, start: number, end: number): Promise<Uint8Array> {
    let whole = this.#wholeFiles.get(url.href);
    if (!whole && !this.#hostHasRanges) whole = this.#keep(url, fetch(url).then(body));
    if (!whole) {
      // Chromium queues ranges of one URL behind its HTTP cache unless they are told to go past it.
      const response = await fetch(url, { headers: { Range: `bytes=${start}-${end - 1}` }, cache: "no-store" });
      if (response.status !== 200) return body(response);
      this.#hostHasRanges = false;
      whole = this.#wholeFiles.get(url.href);
      if (whole) void response.body?.cancel();
      else whole = this.#keep(url, body(response));
    }
    return (await whole).subarray(start, end);
  }

  #keep(url: URL, file: Promise<Uint8Array>): Promise<Uint8Array> {
    // Only a new file clears the others, so a bundle of one large file is still fetched once.
    if (this.#wholeBytes > WHOLE_FILE_BUDGET) this.#dropWholeFiles();
    const counted = file.then((bytes) => {
      this.#wholeBytes += bytes.length;
      return bytes;
    });
    this.#wholeFiles.set(url.href, counted);
    return counted;
  }
}

async function body(response: Response): Promise<Uint8Array> {
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}
