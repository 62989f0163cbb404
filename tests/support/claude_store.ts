import { readRuns } from "../../host/harnesses/claude/transcript/read_page.ts";
import { claudeTranscripts } from "../../host/harnesses/claude/transcripts.ts";
import type { Page } from "../../host/protocol/items.ts";

export function findTranscript({ project, env }: { project: string; env: Record<string, string> }, id: string) {
  return claudeTranscripts.find({ cwd: project, env }, id)?.path;
}

/** A transcript's last runs, up to the first cut past `limit` items. */
export async function readPage(path: string, { before, limit = Infinity }: { before?: string; limit?: number } = {}) {
  let page: Page = { items: [] };
  for await (const run of readRuns(path, before)) {
    page = { ...run, items: [...run.items, ...page.items] };
    if (page.items.length >= limit) break;
  }
  return page;
}
