import { createHash } from "node:crypto";
import type { Stats } from "node:fs";
import * as z from "zod/mini";

/** A larger file is never read. */
export const LARGEST_COPY_BYTES = 4 * 1024 * 1024;
export const LINK_MODE = 0o120000;

const versionSchema = z.object({
  /** A git blob or, where no copy was kept, `~` with the file's size and date. */
  id: z.string().check(z.regex(/^([0-9a-f]{40}|~[\d.:-]+)$/)),
  /** The permission bits, or `LINK_MODE`. */
  mode: z.int(),
});
/** What a file held at one moment. */
export type Version = z.infer<typeof versionSchema>;

/** A side is absent where there was no file. */
export const changeSchema = z.object({
  path: z.string(),
  before: z.optional(versionSchema),
  after: z.optional(versionSchema),
});
export type Change = z.infer<typeof changeSchema>;

export function blobId(content: Uint8Array): string {
  return createHash("sha1").update(`blob ${content.length}\0`).update(content).digest("hex");
}

export function uncopiedId({ size, mtimeMs }: Stats): string {
  return `~${size}:${mtimeMs}`;
}

export function modeOf(stats: Stats): number {
  return stats.isSymbolicLink() ? LINK_MODE : stats.mode & 0o777;
}

export function isUncopied(version?: Version): boolean {
  return version?.id.startsWith("~") ?? false;
}

/** The part of a mode whose change counts as a change, as for git. Checking a file out of Perforce is none. */
export function kindOf({ mode }: Version): "link" | "executable" | "plain" {
  return mode === LINK_MODE ? "link" : mode & 0o100 ? "executable" : "plain";
}

export function isSame(a?: Version, b?: Version): boolean {
  return a && b ? a.id === b.id && kindOf(a) === kindOf(b) : a === b;
}

/** By git's own test. */
export function isBinary(content: Uint8Array): boolean {
  return content.subarray(0, 8000).includes(0);
}
