// Reads the B-tree of similar pages that `index/src/similar.rs` writes.
import { searchError } from "../errors.js";
import type { Storage } from "../loader.js";

/** A child's first key, and where it lies. Without a file, it lies in that of its parent. */
type Branch = [key: string, file: string | null, offset: number, length: number];

export interface Root {
  baseUrl: string | null;
  file: string;
  branches: Branch[];
}

export interface Entry {
  key: string;
  /** Empty for a page of a folder. */
  host: string;
  hits: { url: string; title: string; excerpt: string; score: number; meta: [string, string][] }[];
}

type Node = { branches?: Branch[]; entries?: Entry[] };

export class Tree {
  readonly root: Root;
  readonly storage: Storage;
  /** By file and offset. One address may need several looks at the same nodes. */
  readonly #nodes = new Map<string, Promise<Node>>();

  constructor(root: Root, storage: Storage) {
    this.root = root;
    this.storage = storage;
  }

  /** Those under `key`, one for each host. */
  async entries(key: string): Promise<Entry[]> {
    let node: Node = this.root;
    let { file } = this.root;
    for (;;) {
      const branch = node.branches?.findLast(([first]) => first <= key);
      if (!branch) return node.entries?.filter((entry) => entry.key === key) ?? [];
      const [, named, offset, length] = branch;
      file = named ?? file;
      const loading = this.#nodes.get(file + offset) ?? this.#load(file, offset, length);
      this.#nodes.set(file + offset, loading);
      node = await loading;
    }
  }

  async #load(file: string, offset: number, length: number): Promise<Node> {
    const block = await this.storage.read(file, offset, offset + length, length).catch((cause) => {
      throw searchError("unavailable", `cannot load ${file}: ${cause.message}`, cause);
    });
    try {
      const zlib = block.slice(4, 4 + new DataView(block.buffer, block.byteOffset).getUint32(0, true));
      return await new Response(new Response(zlib).body?.pipeThrough(new DecompressionStream("deflate"))).json();
    } catch (cause) {
      throw searchError("damaged", `${file} is damaged: rebuild the bundle or upload it again`, cause);
    }
  }
}
