// Joins blocks that lie near one another into one request, and keeps what came between them.

export type Block = [file: string, offset: number, length: number];

/** Blocks that lie together in one file. */
export interface Stretch {
  file: string;
  start: number;
  end: number;
  blocks: Block[];
}

/** A shorter stretch has too little between its blocks to be worth keeping. */
const MIN_KEPT_BYTES = 16_000;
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

/** The latest long stretches. The next round of a search often wants other blocks of the same. */
export class KeptStretches {
  #kept: [Stretch, Uint8Array][] = [];

  keep(stretch: Stretch, bytes: Uint8Array): void {
    if (stretch.blocks.length === 1 || bytes.length < MIN_KEPT_BYTES) return;
    let room = MAX_KEPT_BYTES;
    this.#kept.unshift([stretch, bytes]);
    this.#kept = this.#kept.filter(([, { length }]) => {
      room -= length;
      return room >= 0;
    });
  }

  find([file, offset, length]: Block): Uint8Array | undefined {
    const kept = this.#kept.find(([it]) => it.file === file && it.start <= offset && offset + length <= it.end);
    return kept?.[1].subarray(offset - kept[0].start).subarray(0, length);
  }
}
