import { join } from "node:path";
import type { ClaudeReply } from "../../host/demo/claude_api.ts";
import { sendMessage } from "../support/browser.ts";
import { COSTLY_REPLIES } from "../support/costly_texts.ts";
import { Dock } from "../support/dock.ts";
import { Scratch, until, write } from "../support/scratch.ts";
import { type Figure, figuresOf, repeat } from "./figure.ts";
import { WatchedPage } from "./watched_page.ts";

function costlyCalls(project: string): Record<string, ClaudeReply> {
  const call = (name: string, input: Record<string, unknown>) => ({ tools: [{ name, input }] });
  const file = (name: string, content: string) => call("Write", { file_path: join(project, name), content });
  write(join(project, "colours.txt"), "\x1b[1m\x1b[31ma/b.ts\x1b[32m ".repeat(1300));
  return {
    "output of many colours": call("Bash", { command: "cat colours.txt" }),
    "a diff of many lines": file("lines.json", "[1,2,3,4],\n".repeat(20_000)),
    "a diff of one long line": file("Line.cs", "a ".repeat(150_000)),
  };
}

async function draw() {
  using scratch = new Scratch();
  const calls = costlyCalls(scratch.project);
  scratch.script = ({ prompt, step }) => step > 0 ? undefined : calls[prompt] ?? { text: COSTLY_REPLIES[prompt] };
  await using dock = await Dock.start(scratch);
  await using watched = await WatchedPage.launch();
  const { page } = watched;
  await page.goto(dock.url);
  await watched.composer.waitFor();
  const client = await dock.connect();
  const sessionId = client.state.tabs[0].id;
  const session = await client.session(sessionId);
  await client.call("session.setPermissionMode", { sessionId, mode: "acceptEdits" });

  const tasks: Record<string, number> = {};
  for (const [index, name] of [...Object.keys(calls), ...Object.keys(COSTLY_REPLIES)].entries()) {
    tasks[name] = await watched.longestTaskIn(async () => {
      await sendMessage(page, name);
      await until(() => session.events.filter(({ type }) => type === "turn_ended").length > index, name, 300_000);
      if (name in calls) await page.getByRole("button", { name: /^Show all/ }).last().click();
    });
  }
  tasks["all of them, in a new page"] = await watched.longestTaskIn(async () => {
    await page.reload();
    await page.getByRole("log").waitFor();
  });
  return tasks;
}

export async function costlyText(runs: number): Promise<Figure[]> {
  const results = await repeat(runs, draw);
  return Object.keys(results[0]).map((name) => figuresOf(results)(name, `Longest task: ${name}`, "ms", 200));
}
