// Errors are told apart by `code`, not by class: the search box and a redeployed engine are other scripts, with classes
// of their own.
import type { SearchError } from "./types.js";

export function searchError(code: SearchError["code"], message: string, cause?: unknown): SearchError {
  return Object.assign(new Error(message, { cause }), { code });
}

export function hasCode(error: unknown, ...codes: SearchError["code"][]): boolean {
  return codes.some((code) => code === (error as Partial<SearchError> | undefined)?.code);
}
