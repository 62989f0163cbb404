import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";
import type { HostPlace } from "../host.ts";

type Place = Pick<HostPlace, "project" | "dataDir">;

const ANSWER_WITHIN_MS = 5000;

/** A file in the data folder that belongs to the panel of one project. */
export function panelFile({ project, dataDir }: Place, extension: string): string {
  return join(dataDir, "panels", `${createHash("sha256").update(project).digest("hex").slice(0, 32)}.${extension}`);
}

/** Writes a file that holds a token: whole or not at all, and for this user only. */
export function writePrivate(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${Deno.pid}`;
  writeFileSync(draft, text, { mode: 0o600 });
  renameSync(draft, path);
}

function announced(place: Place): { url: string; pid: number } | undefined {
  try {
    const note = JSON.parse(readFileSync(panelFile(place, "json"), "utf8"));
    return note.version === 1 ? note : undefined;
  } catch {
    return undefined;
  }
}

/** Leaves word of this host for later commands on the same project. The result takes it back. */
export function announcePanel(place: Place, url: string): () => void {
  writePrivate(panelFile(place, "json"), JSON.stringify({ version: 1, project: place.project, url, pid: Deno.pid }));
  return () => {
    if (announced(place)?.url !== url) return;
    for (const extension of ["json", "html"]) rmSync(panelFile(place, extension), { force: true });
  };
}

/** The URL of the project's panel, if its host still runs and takes the token. */
export async function findRunningPanel(place: Place): Promise<string | undefined> {
  const note = announced(place);
  if (!note) return undefined;
  const { get } = await import("node:http");
  return new Promise((resolve) => {
    try {
      // A killed host leaves its file behind, and another program may have its port by now.
      process.kill(note.pid, 0);
    } catch {
      return resolve(undefined);
    }
    get(note.url, { agent: false, signal: AbortSignal.timeout(ANSWER_WITHIN_MS) }, (response) => {
      response.resume();
      resolve(response.statusCode === 200 ? note.url : undefined);
    }).on("error", () => resolve(undefined));
  });
}
