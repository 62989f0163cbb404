import { readFileSync } from "node:fs";

/** A process's resident memory in MB: now (`VmRSS`) or at its peak (`VmHWM`). */
export function memoryOf(pid: number, field: "VmRSS" | "VmHWM" = "VmRSS") {
  const [, kibibytes] = new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))!;
  return Number(kibibytes) * 1024 / 1e6;
}

/** The milliseconds that a process's main thread has run for. */
export function busyTimeOf(pid: number) {
  return parseInt(readFileSync(`/proc/${pid}/schedstat`, "utf8")) / 1e6;
}

/** The host's process: the launcher's own where it could replace itself, and else its child. */
export function hostPid(launcherPid: number) {
  if (readFileSync(`/proc/${launcherPid}/comm`, "utf8").startsWith("deno")) return launcherPid;
  return parseInt(readFileSync(`/proc/${launcherPid}/task/${launcherPid}/children`, "utf8"));
}
