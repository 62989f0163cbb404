import { readdirSync, readFileSync } from "node:fs";
import { until } from "./scratch.ts";

/** The live processes whose HOME is this scratch folder, which only a test's own can be. Reads Linux's /proc. */
export function processesOf(home: string) {
  return readdirSync("/proc").filter((name) => /^\d+$/.test(name)).flatMap((pid) => {
    try {
      if (!readFileSync(`/proc/${pid}/environ`, "utf8").split("\0").includes(`HOME=${home}`)) return [];
      return [{ pid: Number(pid), command: readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ") }];
    } catch {
      return [];
    }
  });
}

export async function noProcessLeft(home: string, timeoutMs?: number) {
  await until(() => processesOf(home).length === 0, "", timeoutMs).catch(() => {
    throw new Error(`Still running: ${JSON.stringify(processesOf(home))}`);
  });
}
