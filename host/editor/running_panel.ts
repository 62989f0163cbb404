import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { dockError } from "../protocol/problem.ts";
import type { HostPlace } from "../store/place.ts";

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

/** Held from looking for a host until announcing one, so that two launches at once give one host. */
export async function lockLaunch(place: Place): Promise<Disposable> {
  const path = panelFile(place, "lock");
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const file = Deno.openSync(path, { create: true, write: true, mode: 0o600 });
  await file.lock(true);
  return file;
}

/** Leaves word of this host for later commands on the same project. The result takes it back. */
export function announcePanel(place: Place, url: string): () => void {
  writePrivate(panelFile(place, "json"), JSON.stringify({ version: 1, project: place.project, url, pid: Deno.pid }));
  return () => {
    if (announced(place)?.url !== url) return;
    for (const extension of ["json", "html"]) rmSync(panelFile(place, extension), { force: true });
  };
}

/** The host's status for a page request from that origin. A suspended host takes the connection, and is silent. */
async function statusOf(url: string, origin?: string): Promise<number | "silent" | undefined> {
  const { get } = await import("node:http");
  const options = { agent: false, headers: origin ? { origin } : {}, signal: AbortSignal.timeout(ANSWER_WITHIN_MS) };
  return new Promise((resolve) => {
    get(url, options, (response) => resolve(response.resume().statusCode)).on(
      "error",
      () => resolve(options.signal.aborted ? "silent" : undefined),
    );
  });
}

/**
 * The URL of the project's panel, if its host still runs and takes the token.
 * @throws {DockError} If that host does not answer, or would refuse one of the origins.
 */
export async function findRunningPanel(place: Place, origins: string[] = []): Promise<string | undefined> {
  const note = announced(place);
  if (!note) return undefined;
  try {
    // A killed host leaves its file behind, and another program may have its port by now.
    process.kill(note.pid, 0);
  } catch {
    return undefined;
  }
  const status = await statusOf(note.url);
  if (status === "silent") throw dockError("panelNotAnswering", note.pid);
  if (status !== 200) return undefined;
  for (const origin of origins) {
    if (await statusOf(note.url, origin) !== 200) throw dockError("panelRefusesOrigin", origin, note.pid);
  }
  return note.url;
}

/**
 * Where a demo announces itself to `send`: in its own data folder, since it writes nothing in the user's, under the
 * folders that it was started with.
 */
export function demoPlace({ project, dataDir }: Place, demoDataDir: string): Place {
  return { project: `${project}\n${dataDir}`, dataDir: demoDataDir };
}

/** The URL of a demo that this user started with the same project and data folder. */
export async function findRunningDemo(place: Place): Promise<string | undefined> {
  for (const name of readdirSync(tmpdir()).filter((name) => name.startsWith("agent-dock-demo-"))) {
    const root = join(tmpdir(), name);
    if (lstatSync(root, { throwIfNoEntry: false })?.uid !== (Deno.uid() ?? 0)) continue;
    const url = await findRunningPanel(demoPlace(place, join(root, "data")));
    if (url) return url;
  }
}
