import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Dock } from "../support/dock.ts";
import { Scratch, until } from "../support/scratch.ts";
import { type Figure, figuresOf, repeat, timed } from "./figure.ts";

const TYPED = "area73script512";

/** Types a file's name letter by letter into `@` completion, in a project of 100,000 files. */
export async function completion(runs: number): Promise<Figure[]> {
  using scratch = new Scratch();
  for (let area = 0; area < 100; area++) {
    const folder = join(scratch.project, "Assets", `Area${area}`);
    mkdirSync(folder, { recursive: true });
    for (let file = 0; file < 1000; file++) writeFileSync(join(folder, `Script${file}.cs`), "");
  }
  const figure = figuresOf(
    await repeat(runs, async () => {
      await using dock = await Dock.start(scratch);
      const client = await dock.connect();
      const search = (query: string) => client.call("files.search", { query });
      const ready = await timed(() => until(async () => (await search(TYPED)).includes("Assets/Area73/Script512.cs")));
      // The first page makes the host load the Agent SDK, once. That is no cost of a key.
      await client.call("catalog.preview", {});
      let slowest = 0;
      for (let length = 1; length <= TYPED.length; length++) {
        slowest = Math.max(slowest, await timed(() => search(TYPED.slice(0, length))));
      }
      return { ready, slowest };
    }),
  );
  return [
    figure("ready", "`@` in 100,000 files: first answer", "ms"),
    figure("slowest", "`@` in 100,000 files: slowest key after that", "ms", 100),
  ];
}
