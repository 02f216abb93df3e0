#!/usr/bin/env node
// The permit-rpc command of the npm package: it runs the real binary in its place.
import { spawn } from "node:child_process";
import { constants } from "node:os";
import { installedBinary } from "./binary.js";
import { messageOf } from "./errors.js";

function fail(error: unknown): void {
  console.error(`permit-rpc: ${messageOf(error)}`);
  process.exitCode = 2; // the one status that blocks the call when this runs as an agent's hook
}

try {
  const child = spawn(installedBinary(process.env), process.argv.slice(2), { stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => child.kill(signal));
  }
  child.on("error", fail);
  child.on("exit", (status, signal) => {
    process.exitCode = signal ? 128 + constants.signals[signal] : (status ?? 2);
  });
} catch (error) {
  fail(error);
}
