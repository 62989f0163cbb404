import { quote } from "shell-quote";
import type { HostPlace } from "../store/place.ts";

const forPowerShell = (text: string): string => `'${text.replace(/['‘’]/g, "$&$&")}'`;

/** The line that resumes a session: for PowerShell on Windows, and for a POSIX shell elsewhere. */
export function terminalCommand(
  { project, env: { CLAUDE_CONFIG_DIR: store } }: HostPlace,
  sessionId: string,
  { program = "claude", os = Deno.build.os }: { program?: string; os?: string } = {},
): string {
  if (os === "windows") {
    const setStore = store ? `$env:CLAUDE_CONFIG_DIR = ${forPowerShell(store)}; ` : "";
    return `Set-Location -LiteralPath ${forPowerShell(project)}; ${setStore}& ${
      forPowerShell(program)
    } --resume ${sessionId}`;
  }
  const setStore = store ? `CLAUDE_CONFIG_DIR=${quote([store])} ` : "";
  return `${quote(["cd", project])} && ${setStore}${quote([program, "--resume", sessionId])}`;
}
