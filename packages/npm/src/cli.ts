#!/usr/bin/env node
// `npx findling`: runs the program, and ends as that does.
import { spawn } from "node:child_process";
import { constants } from "node:os";
import { programPath } from "./program.js";

function fail(error: Error): never {
  console.error(`error: ${error.message}`);
  process.exit(1);
}

try {
  const child = spawn(programPath(), process.argv.slice(2), { stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => child.kill(signal));
  child.on("error", fail);
  child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal ?? "SIGTERM"]));
} catch (error) {
  fail(error as Error);
}
