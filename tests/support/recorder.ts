import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Scratch, until, write } from "./scratch.ts";

/** Installs a program that notes its arguments, and returns the way to wait for them. */
export function installRecorder(scratch: Scratch, name: string) {
  const path = join(scratch.bin, name);
  write(path, `#!/bin/sh\nprintf '%s\\n' $ELECTRON_RUN_AS_NODE "$@" > "$0.part"; mv "$0.part" "$0.args"`);
  chmodSync(path, 0o755);
  return () => until(() => existsSync(`${path}.args`) && readFileSync(`${path}.args`, "utf8").trimEnd().split("\n"));
}
