import { createRequire } from "node:module";
import process from "node:process";

/** The Deno binary that npm installed for this platform. */
export function denoBinary() {
  const { platform, arch } = process;
  const name = `@deno/${platform}-${arch}${platform === "linux" ? "-glibc" : ""}`;
  try {
    return createRequire(import.meta.url).resolve(`${name}/deno${platform === "win32" ? ".exe" : ""}`);
  } catch (cause) {
    throw new Error(`Cannot start: the package "${name}" is missing. Install again without --omit=optional.`, {
      cause,
    });
  }
}
