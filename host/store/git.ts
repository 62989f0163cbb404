import { Buffer } from "node:buffer";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { dockError } from "../protocol/problem.ts";
import type { Environment } from "./place.ts";

export interface GitOptions {
  cwd: string;
  env: Environment;
  input?: string | Iterable<string | Uint8Array>;
  /** Aborting ends git. */
  signal?: AbortSignal;
}

export interface GitResult {
  isSuccess: boolean;
  stdout: Buffer;
  stderr: string;
}

/**
 * Runs git, whatever its exit status.
 * @throws {DockError} If git or the folder is missing.
 */
export async function tryGit(args: string[], { cwd, env, input = "", signal }: GitOptions): Promise<GitResult> {
  signal?.throwIfAborted();
  if (!existsSync(cwd)) throw dockError("folderGone", cwd);
  const child = spawn("git", args, { cwd, env, signal, windowsHide: true });
  await once(child, "spawn").catch((error) => {
    throw error.code === "ENOENT" ? dockError("gitMissing") : error;
  });
  // A git that stops reading says why itself.
  const written = pipeline(Readable.from(input), child.stdin).catch(() => {});
  const [[code], stdout, stderr] = await Promise.all([
    once(child, "close"),
    buffer(child.stdout),
    buffer(child.stderr),
    written,
  ]);
  return { isSuccess: code === 0, stdout: Buffer.from(stdout), stderr: stderr.toString() };
}

/**
 * Runs git and gives its output.
 * @throws {DockError} If it fails, with git's own words.
 */
export async function runGit(args: string[], options: GitOptions): Promise<Buffer> {
  const { isSuccess, stdout, stderr } = await tryGit(args, options);
  if (!isSuccess) throw dockError("gitFailed", args.join(" "), stderr.trim());
  return stdout;
}

/** The fields of what git prints with `-z`. */
export function splitFields(output: Buffer): string[] {
  return output.toString().split("\0").slice(0, -1);
}

/** Fields for a git that reads with `-z`. */
export function joinFields(fields: string[]): string {
  return fields.map((field) => `${field}\0`).join("");
}
