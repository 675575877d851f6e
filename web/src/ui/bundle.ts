import type { Index } from "../types.js";

let failures = 0;

/** Loads the API from the folder that this script was served from. */
export async function openBundle(): Promise<Index> {
  // A browser remembers that an import failed, so another try needs another URL.
  const url = new URL(`findling.js${failures ? `?try=${failures}` : ""}`, import.meta.url);
  const api: { open(): Promise<Index> } = await import(url.href).catch((error) => {
    failures++;
    throw error;
  });
  return api.open();
}
