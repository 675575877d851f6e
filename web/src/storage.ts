// Reads a bundle from a web host, or in Node.js from disk.
import type { Storage } from "./loader.js";
import { fetchBytes, isStall, request } from "./network.js";

const WHOLE_FILE_BUDGET = 16e6;
/** A lost connection looks like an answer that the browser cannot decode. The second try tells them apart. */
const RANGE_TRIES = 2;
const RANGE_REFUSED = [400, 416, 501];

/** The copy of a file that `download()` saved, if it did. */
async function savedCopy(url: URL): Promise<Blob | undefined> {
  try {
    return await (await caches.match(url))?.blob();
  } catch {
    // Cache Storage needs HTTPS, and a reader may block it.
  }
}

function unlessStalled(error: unknown): undefined {
  if (isStall(error)) throw error;
}

/** Asks for byte ranges, and falls back on whole files where the host ignores ranges or spoils them. */
function hostStorage(folder: URL, usesRanges = true, hasFailed = false): Storage {
  const wholeFiles = new Map<string, Promise<Uint8Array>>();
  let wholeBytes = 0;
  let hasGivenRange = false;

  function keep(file: string, loading: Promise<Uint8Array>): Promise<Uint8Array> {
    // Only a new file clears the others, so a bundle of one large file is still fetched once.
    if (wholeBytes > WHOLE_FILE_BUDGET) {
      wholeFiles.clear();
      wholeBytes = 0;
    }
    const counted = loading.then((bytes) => {
      wholeBytes += bytes.length;
      usesRanges = false;
      return bytes;
    });
    wholeFiles.set(file, counted);
    return counted;
  }

  async function fromHost(file: string, url: URL, start: number, end: number, needed: number): Promise<Uint8Array> {
    let whole = wholeFiles.get(file);
    for (let tries = RANGE_TRIES; tries-- && usesRanges && !whole; ) {
      // Chromium queues ranges of one URL behind its HTTP cache unless they are told to go past it.
      const init: RequestInit = { headers: { Range: `bytes=${start}-${end - 1}` }, cache: "no-store" };
      const answer = await request(url, init).catch(unlessStalled);
      whole = wholeFiles.get(file);
      if (!answer) continue;
      const { status, headers } = answer.response;
      // Under a content coding, a range counts the bytes of the compressed file.
      const isEncoded = status === 206 && (headers.get("Content-Encoding") ?? "identity") !== "identity";
      if (whole || isEncoded || RANGE_REFUSED.includes(status)) answer.cancel();
      // The whole file, unless `read` fails for an error's status.
      else if (status !== 206) whole = keep(file, answer.read());
      else {
        const bytes = await answer.read().catch(unlessStalled);
        if (!bytes || bytes.length < needed || bytes.length > end - start) continue;
        hasGivenRange = true;
        return bytes;
      }
    }
    // After a failure, the browser's cache may hold an error page.
    whole ??= wholeFiles.get(file) ?? keep(file, fetchBytes(url, hasFailed ? "reload" : "default"));
    return (await whole).subarray(start, end);
  }

  let prefersSaved = hasFailed;
  return {
    async read(file, start, end, needed) {
      const url = new URL(file, folder);
      let saved = prefersSaved && (await savedCopy(url));
      try {
        if (!saved) return await fromHost(file, url, start, end, needed);
      } catch (error) {
        saved = await savedCopy(url);
        if (!saved) throw error;
        prefersSaved = true;
      }
      return new Uint8Array(await saved.slice(start, end).arrayBuffer());
    },
    // After a whole file has come, such as an error page, the ranges are not the ones to blame.
    hasGivenRange: () => hasGivenRange && usesRanges,
    renewed: (wholeFilesOnly) => hostStorage(folder, !wholeFilesOnly, true),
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
