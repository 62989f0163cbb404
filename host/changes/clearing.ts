import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ChangeLog, type Entry } from "./change_log.ts";
import { isUncopied } from "./file_version.ts";
import { PRIVATE, type Repository } from "./repository.ts";
import type { Snapshots } from "./snapshots.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
export const KEPT_DAYS = 30;

function writtenAt(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function blobsOf(entry: Entry): string[] {
  if (!("changes" in entry)) return [];
  const others = entry.kind === "edit" ? entry.metas ?? [] : entry.kind === "revert" ? entry.left : [];
  return [...entry.changes, ...others].flatMap(({ before, after }) => [before, after])
    .flatMap((version) => version && !isUncopied(version) ? version.id : []);
}

/** At most once a day, forgets the sessions and the folders that have lain unused for `KEPT_DAYS`. */
export async function clearOld(repository: Repository, snapshots: Snapshots): Promise<void> {
  const stamp = join(repository.path, "cleared");
  const isFirst = !existsSync(stamp);
  if (writtenAt(stamp) > Date.now() - DAY_MS) return;
  writeFileSync(stamp, "", PRIVATE);
  const oldest = Date.now() - KEPT_DAYS * DAY_MS;
  const all = dirname(repository.path);
  for (const other of readdirSync(all).map((name) => join(all, name))) {
    const logs = ChangeLog.allIn(other);
    for (const log of logs) if (log.writtenAt < oldest) log.remove();
    const usedAt = Math.max(writtenAt(other), ...logs.map((log) => log.writtenAt));
    if (usedAt < oldest) rmSync(other, { recursive: true, force: true });
  }
  if (isFirst) return;

  const { tree } = await snapshots.take();
  const [kept] = await repository.flatTrees([
    ...new Set(ChangeLog.allIn(repository.path).flatMap(({ entries }) => entries.flatMap(blobsOf))),
  ]);
  await repository.git(["update-ref", "--stdin"], { input: `update refs/kept ${kept}\nupdate refs/latest ${tree}\n` });
  // What another host has stored since is spared by its age.
  await repository.git([
    "-c",
    "pack.window=0",
    "-c",
    "repack.writeBitmaps=false",
    "gc",
    "--quiet",
    "--prune=2.days.ago",
  ]);
}
