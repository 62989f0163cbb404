import { homedir } from "node:os";
import type { Environment } from "./place.ts";

/** Where the CLIs keep their config. On Windows they go by the profile, whatever HOME says. */
export function homeFolder(env: Environment, os: typeof Deno.build.os = Deno.build.os): string {
  return (os === "windows" && env.USERPROFILE) || env.HOME || homedir();
}
