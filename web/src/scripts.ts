// Imports the bundle's scripts on demand.
import { withDeadline } from "./network.js";

let failures = 0;

/** `check` may refuse the module by throwing. */
export function importScript<Module>(url: URL, check?: (module: Module) => void): Promise<Module> {
  // A browser remembers how the import of a URL went, so another try needs another URL.
  if (failures) url.searchParams.set("try", `${failures}`);
  const loading = import(/* @vite-ignore */ /* webpackIgnore: true */ url.href);
  return withDeadline(loading.then((module: Module) => check?.(module) ?? module)).catch((error) => {
    failures++;
    throw error;
  });
}
