import { mkdirSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bash } from "../support/claude_scripts.ts";
import { Dock } from "../support/dock.ts";
import { Scratch, until, write } from "../support/scratch.ts";
import { type Figure, figuresOf, repeat, timed } from "./figure.ts";
import { WatchedPage } from "./watched_page.ts";

const MEGABYTE = 1024 * 1024;
const [FILES, LINES] = [200, 100];
/** Each starts a browser, and takes several seconds. */
const MOST_PAGE_RUNS = 3;

/** 100,000 files, among them 2 GB of binary assets, half of which are small enough to be copied. */
function writeLargeProject(project: string) {
  write(join(project, "ProjectSettings/ProjectVersion.txt"), "m_EditorVersion: 6000.0.1f1\n");
  for (let area = 0; area < 1000; area++) {
    const folder = join(project, "Assets", `Zone${area % 30}`, `Area${area}`);
    mkdirSync(folder, { recursive: true });
    for (let file = 0; file < 99; file++) writeFileSync(join(folder, `S${file}.cs`), `class S${area}_${file} {}\n`);
    writeFileSync(join(folder, "Texture.png"), `\0${area}`);
    truncateSync(join(folder, "Texture.png"), area % 20 === 0 ? 22 * MEGABYTE : MEGABYTE);
  }
}

/** Half of each file's lines are replaced, in stretches of five. */
function source(file: number, word: string) {
  const line = (at: number) =>
    `    public float ${at % 20 < 5 ? word : "size"}${file}_${at} = Scale("door", ${at}f);\n`;
  return Array.from({ length: 2 * LINES }, (_, at) => line(at)).join("");
}

/** Each prompt is a shell command for the scripted model to run. */
function shellScratch() {
  const scratch = new Scratch(({ prompt, step }) => step === 0 ? { tools: [bash(prompt)] } : { text: "Done." });
  write(join(scratch.home, ".claude/settings.json"), { permissions: { allow: ["Bash"], defaultMode: "acceptEdits" } });
  return scratch;
}

async function largeProject(runs: number): Promise<Figure[]> {
  using scratch = shellScratch();
  writeLargeProject(scratch.project);
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const session = await client.session();
  await session.call("session.warm");
  await until(() => session.view.info.connection === "connected");
  const listed = () => client.state.changes?.[session.id]?.files ?? 0;
  const edit = (file: number) => `echo edit >> Assets/Zone0/Area0/S${file}.cs`;

  const firstTurn = timed(() => session.turn(edit(0)));
  const request = await timed(() => scratch.request(edit(0)));
  const turn = await firstTurn;
  await session.call("changes.list");
  await until(listed, "the first edit to be listed", 10_000);
  const first = figuresOf([{ request, turn }]);
  const later = figuresOf(
    await repeat(runs, async () => {
      const before = listed();
      const turn = await timed(() => session.turn(edit(before)));
      return { turn, bar: await timed(() => until(() => listed() === before + 1)) };
    }),
  );
  return [
    first("request", "100,000 files: first prompt to the model's request", "ms", 1000),
    first("turn", "100,000 files: first turn with an edit, first snapshot included", "ms"),
    later("turn", "100,000 files: a later turn with an edit", "ms"),
    later("bar", "100,000 files: a turn's end to the right bar", "ms", 1000),
  ];
}

async function largeDiff(runs: number): Promise<Figure[]> {
  using scratch = shellScratch();
  for (let file = 0; file < FILES; file++) write(join(scratch.project, `Assets/S${file}.cs`), source(file, "speed"));
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const session = await client.session();
  await session.turn("sed -i s/speed/pace/ Assets/*.cs");
  const { added, removed } = await until(() =>
    client.state.changes?.[session.id]?.files && client.state.changes[session.id]
  );
  if (added + removed !== FILES * LINES) throw new Error(`The diff has ${added + removed} lines`);
  const figure = figuresOf(
    await repeat(Math.min(runs, MOST_PAGE_RUNS), async () => {
      await using watched = await WatchedPage.launch();
      const { page } = watched;
      await page.goto(dock.url);
      const bar = page.getByRole("button", { name: "Changes", exact: true });
      await bar.waitFor();
      const open = await watched.timeClick(() => bar.click(), "pace0_0");
      await page.mouse.move(640, 400);
      const task = await watched.longestTaskIn(async () => {
        for (let step = 0; step < 60; step++) await page.mouse.wheel(0, step % 10 === 9 ? 40_000 : 300);
      });
      return { open, task };
    }),
  );
  return [
    figure("open", "Diff of 200 files and 20,000 changed lines: open", "ms", 500),
    figure("task", "Diff of 200 files and 20,000 changed lines: longest task over 50 ms in scrolling", "ms", 50),
  ];
}

/** Snapshots of a large project, and the view on a large diff. */
export async function changes(runs: number): Promise<Figure[]> {
  return [...await largeDiff(runs), ...await largeProject(runs)];
}
