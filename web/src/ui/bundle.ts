// Loads the bundle's scripts on demand, from the folder that this script was served from.
import { withDeadline } from "../network.js";
import type { Index } from "../types.js";

export interface OnDemand<T> {
  /** After a failure, it tries again. */
  get(): Promise<T>;
  /** The first try that succeeds. An import shows no progress, so one that has timed out may only be slow. */
  arrival: Promise<T>;
}

export function onDemand<Module, T>(name: string, start: (module: Module) => T | Promise<T>): OnDemand<T> {
  let tries = 0;
  let current: Promise<T> | undefined;
  let arrive: (value: T) => void;
  const arrival = new Promise<T>((resolve) => {
    arrive = resolve;
  });

  async function load(): Promise<T> {
    // A browser remembers that an import failed, so another try needs another URL.
    const url = new URL(`${name}${tries ? `?try=${tries}` : ""}`, import.meta.url);
    tries++;
    arrive(await start(await import(url.href)));
    current = arrival;
    return arrival;
  }

  function get(): Promise<T> {
    current ??= withDeadline(Promise.race([arrival, load()])).catch((error) => {
      current = undefined;
      throw error;
    });
    return current;
  }
  return { get, arrival };
}

const indexes = new Map<string, OnDemand<Index>>();

/** The bundle's index or, with the address of a server's `/api/search`, that server's. */
export function indexAt(api?: string | null): OnDemand<Index> {
  const script = api ? new URL("findling.js", new URL(api, document.baseURI)).href : "findling.js";
  const index = indexes.get(script) ?? onDemand(script, (module: { open(): Promise<Index> }) => module.open());
  indexes.set(script, index);
  return index;
}
