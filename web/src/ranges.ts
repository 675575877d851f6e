// Coalesces blocks that lie near one another into one range request, and keeps the bytes that came between them.

export interface Block {
  file: string;
  offset: number;
  length: number;
}

/** The bytes of one file from the start of its first block to the end of its last. */
export interface ByteRange {
  file: string;
  start: number;
  end: number;
  blocks: Block[];
}

const SPARSE_BYTES = 12_000;
const MAX_KEPT_BYTES = 12e6;

/** Blocks with no more than `maxGap` bytes between them share a range. */
export function coalesce(blocks: Block[], maxGap: number): ByteRange[] {
  const ranges: ByteRange[] = [];
  for (const block of blocks.sort((a, b) => (a.file === b.file ? a.offset - b.offset : a.file < b.file ? -1 : 1))) {
    const { file, offset, length } = block;
    const last = ranges.at(-1);
    if (last?.file === file && offset - last.end <= maxGap) {
      last.end = offset + length;
      last.blocks.push(block);
    } else {
      ranges.push({ file, start: offset, end: offset + length, blocks: [block] });
    }
  }
  return ranges;
}

/** Whether so much lies between its blocks that later rounds will likely want some of it, or of what is beside it. */
function isSparse({ start, end, blocks }: ByteRange): boolean {
  return end - start - blocks.reduce((sum, block) => sum + block.length, 0) > SPARSE_BYTES;
}

/** The bytes to ask for. The end may lie past the file's. */
export function widened(range: ByteRange, margin: number): { start: number; end: number } {
  const added = isSparse(range) ? Math.round(margin) : 0;
  return { start: Math.max(0, range.start - added), end: range.end + added };
}

/** The sparse ranges that were used last. The next round of a search often wants other blocks that they cover. */
export class RangeCache {
  #kept: { file: string; start: number; bytes: Uint8Array }[] = [];

  keep(range: ByteRange, start: number, bytes: Uint8Array): void {
    if (!isSparse(range)) return;
    let room = MAX_KEPT_BYTES;
    this.#kept = [{ file: range.file, start, bytes }, ...this.#kept].filter(({ bytes }) => {
      room -= bytes.length;
      return room >= 0;
    });
  }

  find({ file, offset, length }: Block): Uint8Array | undefined {
    const at = this.#kept.findIndex(
      (it) => it.file === file && it.start <= offset && offset + length <= it.start + it.bytes.length,
    );
    const kept = this.#kept[at];
    if (!kept) return undefined;
    this.#kept.unshift(...this.#kept.splice(at, 1));
    return kept.bytes.subarray(offset - kept.start).subarray(0, length);
  }
}
