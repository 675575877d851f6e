// What `findling serve --inspect` answers. The other side is `builder/src/serve/inspector.rs`.
import type { Hit, Results } from "../types.js";

export interface Status {
  /** Counts the builds. */
  build: number;
  /** Why the last build failed. All else is then from the one before. */
  error: string | null;
  pages: number;
  warnings: string[];
}

export interface LeftOut {
  reason: string;
  count: number;
  /** The first of them. */
  names: string[];
}

/** A part of what a build made of one page. */
export interface Part {
  heading: string;
  lines: string[];
}

export type Answer = Omit<Results, "hits"> & { results: Hit[] };

async function ask<T>(path: string, parameters: Record<string, string> = {}): Promise<T> {
  const response = await fetch(`${path}?${new URLSearchParams(parameters)}`);
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export const status = (): Promise<Status> => ask("status");
export const leftOut = (name: string): Promise<LeftOut[]> => ask("left-out", { name });
export const page = (name: string): Promise<Part[]> => ask("page", { name });
export const search = (q: string, limit: number): Promise<Answer> =>
  ask("/api/search", { q, limit: `${limit}`, explain: "true" });
