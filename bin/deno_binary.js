import { createRequire } from "node:module";
import process from "node:process";

/** The Deno binary that npm installed for this platform. Without one, the process ends. */
export function denoBinary() {
  const { platform, arch } = process;
  const name = `@deno/${platform}-${arch}${platform === "linux" ? "-glibc" : ""}`;
  try {
    return createRequire(import.meta.url).resolve(`${name}/deno${platform === "win32" ? ".exe" : ""}`);
  } catch {
    console.error(`Cannot start: the package "${name}" is missing. Install again without --omit=optional.`);
    process.exit(1);
  }
}
