import { unwatchFile, watchFile } from "node:fs";

const POLL_MS = 500;

/** Polling follows symlinks and survives the rename with which editors save. Returns what ends it. */
export function pollFiles(paths: string[], onChange: () => void): () => void {
  for (const path of paths) watchFile(path, { interval: POLL_MS, persistent: false }, onChange);
  return () => paths.forEach((path) => unwatchFile(path, onChange));
}
