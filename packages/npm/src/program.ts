// Finds the `findling` program, which npm has installed in the package for this platform.
import { createRequire } from "node:module";

export function programPath(): string {
  const name = `findling-${process.platform}-${process.arch}`;
  try {
    return createRequire(import.meta.url).resolve(`${name}/findling${process.platform === "win32" ? ".exe" : ""}`);
  } catch (cause) {
    const advice = "Install findling with its optional dependencies or, on another platform, build it with cargo";
    throw new Error(`the package ${name} is not installed. ${advice}.`, { cause });
  }
}
