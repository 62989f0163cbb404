import process from "node:process";

const CLEAN_UP_LIMIT_MS = 4000;
const POLL_MS = 250;
const SIGNAL_STATUS = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129, SIGBREAK: 149 } as const;

const cleanUps: (() => Promise<void> | void)[] = [];
let exiting: Promise<never> | undefined;

export function onExit(cleanUp: () => Promise<void> | void): void {
  cleanUps.unshift(cleanUp);
}

/** Cleans up, for a bounded time, and ends the process. */
export function exit(status: number): Promise<never> {
  return exiting ??= (async () => {
    setTimeout(() => Deno.exit(status), CLEAN_UP_LIMIT_MS);
    for (const cleanUp of cleanUps) await Promise.try(cleanUp).catch(console.error);
    Deno.exit(status);
  })();
}

/**
 * Ends on a signal, and when the launcher is killed.
 * @param lifeline How that shows: `pid:N` where process N is no longer the parent, anything else where stdin closes.
 */
export function exitWithParent(lifeline: string | undefined): void {
  for (const [signal, status] of Object.entries(SIGNAL_STATUS)) {
    if (Deno.build.os === "windows" || signal !== "SIGBREAK") {
      Deno.addSignalListener(signal as Deno.Signal, () => exit(status));
    }
  }
  // Windows keeps a dead parent's id, but there Node's children end with it.
  if (lifeline?.startsWith("pid:")) setInterval(() => lifeline !== `pid:${Deno.ppid}` && exit(1), POLL_MS);
  else if (lifeline !== undefined) void Deno.stdin.readable.pipeTo(new WritableStream()).finally(() => exit(1));
}

/** Ends once another process has, such as the editor that started this one. */
export function exitWithProcess(pid: number): void {
  setInterval(() => {
    try {
      process.kill(pid, 0);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ESRCH") exit(0);
    }
  }, POLL_MS);
}
