import { createHash } from "node:crypto";
import { join } from "node:path";
import type { HostPlace } from "../store/place.ts";

/** A file about one project that can be rebuilt. */
export function cacheFile({ dataDir, project }: HostPlace, kind: string, extension: string): string {
  const name = createHash("sha256").update(project).digest("hex").slice(0, 16);
  return join(dataDir, "cache", `${kind}-${name}.${extension}`);
}
