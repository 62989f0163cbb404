import { globSync } from "node:fs";

interface Skip {
  files: string;
  why: string;
}

const NOT_LINUX: Skip[] = [{
  files: "tests/{host,browser}/*_test.ts",
  why: "they watch the real CLIs through /proc, and start Linux's shell tools and sshd",
}];
const WINDOWS: Skip[] = [{
  files: "tests/unit/changes_*_test.ts",
  why: "they need file modes and symbolic links",
}];

/** The test files that cannot run on a system, and a line about each kind for the person who ran the rest. */
export function skippedOn(os: typeof Deno.build.os): { files: string[]; reasons: string[] } {
  const skips = (os === "linux" ? [] : [...NOT_LINUX, ...os === "windows" ? WINDOWS : []])
    .map((skip) => ({ ...skip, found: globSync(skip.files) }));
  return {
    files: skips.flatMap(({ found }) => found),
    reasons: skips.map(({ files, why, found }) => `Skipped ${found.length} files, ${files}: ${why}.`),
  };
}
