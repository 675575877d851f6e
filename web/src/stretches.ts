// Joins blocks that lie near one another into one request, and keeps what came between them.

export type Block = [file: string, offset: number, length: number];

/** Blocks that lie together in one file. */
export interface Stretch {
  file: string;
  start: number;
  end: number;
  blocks: Block[];
}

const SPARSE_BYTES = 12_000;
const MAX_KEPT_BYTES = 12e6;

export function stretches(blocks: Block[], maxGap: number): Stretch[] {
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

/** Whether so much lies between its blocks that later rounds will likely want some of it, or of what is beside it. */
function isSparse({ start, end, blocks }: Stretch): boolean {
  return end - start - blocks.reduce((sum, block) => sum + block[2], 0) > SPARSE_BYTES;
}

/** The bytes to ask for. The end may lie past the file's. */
export function widened(stretch: Stretch, margin: number): [number, number] {
  const added = isSparse(stretch) ? Math.round(margin) : 0;
  return [Math.max(0, stretch.start - added), stretch.end + added];
}

/** The sparse stretches that were used last. The next round of a search often wants other blocks of the same. */
export class KeptStretches {
  #kept: { file: string; start: number; bytes: Uint8Array }[] = [];

  keep(stretch: Stretch, start: number, bytes: Uint8Array): void {
    if (!isSparse(stretch)) return;
    let room = MAX_KEPT_BYTES;
    this.#kept = [{ file: stretch.file, start, bytes }, ...this.#kept].filter(({ bytes }) => {
      room -= bytes.length;
      return room >= 0;
    });
  }

  find([file, offset, length]: Block): Uint8Array | undefined {
    const at = this.#kept.findIndex(
      (it) => it.file === file && it.start <= offset && offset + length <= it.start + it.bytes.length,
    );
    const kept = this.#kept[at];
    if (!kept) return undefined;
    this.#kept.unshift(...this.#kept.splice(at, 1));
    return kept.bytes.subarray(offset - kept.start).subarray(0, length);
  }
}
