import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** A folder that can run out of space: a tmpfs where mounting is permitted, else a file-size limit on its writer. */
export class SmallDisk {
  readonly isMounted: boolean;
  readonly #filler: string;

  constructor(readonly folder: string) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.isMounted = spawnSync("mount", ["-t", "tmpfs", "-o", "size=128m,mode=700", "tmpfs", folder]).status === 0;
    this.#filler = join(folder, "filler");
  }

  /** Returns the function that makes room again. */
  fill(writerPid: number) {
    if (!this.isMounted) {
      const limit = (bytes: string) => void execFileSync("prlimit", [`--pid=${writerPid}`, `--fsize=${bytes}:`]);
      limit("0");
      return () => limit("unlimited");
    }
    const { bavail, bsize } = statfsSync(this.folder);
    try {
      writeFileSync(this.#filler, new Uint8Array((bavail + 1) * bsize));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOSPC") throw error;
    }
    return () => rmSync(this.#filler);
  }

  [Symbol.dispose]() {
    if (this.isMounted) execFileSync("umount", ["--lazy", this.folder]);
  }
}
