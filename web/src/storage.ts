// Reads a bundle from a web host, or in Node.js from disk.
import type { Storage } from "./loader.js";

const WHOLE_FILE_BUDGET = 16e6;

export function checked(response: Response): Response {
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response;
}

const body = async (response: Response): Promise<Uint8Array> => new Uint8Array(await checked(response).arrayBuffer());

/** Asks for byte ranges, and falls back on whole files when the host sends those instead. */
function hostStorage(folder: URL): Storage {
  const wholeFiles = new Map<string, Promise<Uint8Array>>();
  let wholeBytes = 0;
  let hasRanges = true;
  let wholeFileCache: RequestCache = "default";

  function forget(): void {
    wholeFiles.clear();
    wholeBytes = 0;
  }

  function keep(file: string, loading: Promise<Uint8Array>): Promise<Uint8Array> {
    // Only a new file clears the others, so a bundle of one large file is still fetched once.
    if (wholeBytes > WHOLE_FILE_BUDGET) forget();
    const counted = loading.then((bytes) => {
      wholeBytes += bytes.length;
      return bytes;
    });
    wholeFiles.set(file, counted);
    return counted;
  }

  return {
    async read(file, start, end) {
      const url = new URL(file, folder);
      let whole = wholeFiles.get(file);
      if (!whole && !hasRanges) whole = keep(file, fetch(url, { cache: wholeFileCache }).then(body));
      if (!whole) {
        // Chromium queues ranges of one URL behind its HTTP cache unless they are told to go past it.
        const response = await fetch(url, { headers: { Range: `bytes=${start}-${end - 1}` }, cache: "no-store" });
        if (response.status !== 200) return body(response);
        hasRanges = false;
        whole = wholeFiles.get(file);
        if (whole) void response.body?.cancel();
        else whole = keep(file, body(response));
      }
      return (await whole).subarray(start, end);
    },
    reset() {
      forget();
      wholeFileCache = "reload";
    },
  };
}

interface NodeFiles {
  open(url: URL): Promise<{
    read(into: Uint8Array, at: number, length: number, position: number): Promise<{ bytesRead: number }>;
    close(): Promise<void>;
  }>;
}

function diskStorage(folder: URL, files: NodeFiles): Storage {
  return {
    async read(file, start, end) {
      const handle = await files.open(new URL(file, folder));
      const bytes = new Uint8Array(end - start);
      const { bytesRead } = await handle.read(bytes, 0, bytes.length, start).finally(() => handle.close());
      return bytes.subarray(0, bytesRead);
    },
  };
}

export function storageAt(folder: URL): Storage {
  // Not an import, which bundlers would try to resolve.
  const node = (globalThis as { process?: { getBuiltinModule?(name: string): NodeFiles } }).process;
  const files = folder.protocol === "file:" && node?.getBuiltinModule?.("fs/promises");
  return files ? diskStorage(folder, files) : hostStorage(folder);
}
