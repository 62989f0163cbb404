import { win32 } from "node:path";
import process from "node:process";

const KERNEL = {
  CreateJobObjectW: { parameters: ["pointer", "pointer"], result: "pointer" },
  SetInformationJobObject: { parameters: ["pointer", "i32", "buffer", "u32"], result: "i32" },
  AssignProcessToJobObject: { parameters: ["pointer", "pointer"], result: "i32" },
  OpenProcess: { parameters: ["u32", "i32", "u32"], result: "pointer" },
  CloseHandle: { parameters: ["pointer"], result: "i32" },
} as const;
const SET_QUOTA_AND_TERMINATE = 0x101;
/** JOBOBJECT_EXTENDED_LIMIT_INFORMATION on a 64-bit Windows: its class, its size, and where its flags lie. */
const LIMITS = { class: 9, bytes: 144, flagsAt: 16 };
const KILL_ON_CLOSE = 0x2000;

let kernel: Deno.DynamicLibrary<typeof KERNEL> | undefined;

export function systemProgram(name: string): string {
  return win32.join(process.env.SystemRoot ?? "C:\\Windows", "System32", name);
}

/** The command that ends a process and all below it on Windows, which has no process groups. */
export function windowsTreeKill(pid: number): [string, string[]] {
  return [systemProgram("taskkill.exe"), ["/pid", String(pid), "/t", "/f"]];
}

/**
 * Puts a process, and all that it starts from now on, into a job that Windows ends if the host dies. The job that Deno
 * gives a child does not take in the child's own children.
 * @returns What lets go of the job, and either ends or spares what is left in it.
 */
export function tieToHost(pid: number): (rest: "end" | "spare") => void {
  const { symbols } = kernel ??= Deno.dlopen("kernel32.dll", KERNEL);
  const job = symbols.CreateJobObjectW(null, null);
  function limit(flags: number): void {
    const limits = new Uint8Array(LIMITS.bytes);
    new DataView(limits.buffer).setUint32(LIMITS.flagsAt, flags, true);
    symbols.SetInformationJobObject(job, LIMITS.class, limits, LIMITS.bytes);
  }
  limit(KILL_ON_CLOSE);
  // These fail if it has ended already, and then the job stays empty.
  const handle = symbols.OpenProcess(SET_QUOTA_AND_TERMINATE, 0, pid);
  symbols.AssignProcessToJobObject(job, handle);
  symbols.CloseHandle(handle);
  return (rest) => {
    if (rest === "spare") limit(0);
    symbols.CloseHandle(job);
  };
}
