// npm starts a command through a shell that passes no signal on, so ending either would leave the host running.
// This runs in the launcher or, where the launcher has become the host, in Deno.
import { readFileSync } from "node:fs";
import process from "node:process";
import { setInterval } from "node:timers";

const POLL_MS = 250;

/** The parent and, where that is a shell that waits for this process, npm above it. Other shells make way. */
function starters() {
  if (process.platform !== "linux") return [process.ppid];
  const [, npm] = /^\d+ \((?:da)?sh\) \S (\d+)/.exec(readFileSync(`/proc/${process.ppid}/stat`, "utf8")) ?? [];
  return npm ? [process.ppid, Number(npm)] : [process.ppid];
}

function hasEnded(pid) {
  try {
    return !process.kill(pid, 0);
  } catch ({ code }) {
    return code === "ESRCH";
  }
}

const watched = starters();
setInterval(() => watched.some(hasEnded) && process.kill(process.pid, "SIGTERM"), POLL_MS).unref();
