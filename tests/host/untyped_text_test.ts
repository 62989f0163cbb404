import assert from "node:assert/strict";
import { join } from "node:path";
import { Dock } from "../support/dock.ts";
import { HarnessHomes } from "../support/harness_homes.ts";
import { Orchestrator, runAgents, WAIT } from "../support/orchestrator.ts";
import { Scratch, until, write } from "../support/scratch.ts";

const FILE_TEXT = "What the file outside holds";
const COMMAND_TEXT = "What the command expands to";
const mention = (route: string) => `See @~/outside.txt in ${route}`;

Deno.test("only what the user typed has Claude Code expand a mention or run a command", async (t) => {
  using scratch = new Scratch();
  using _homes = new HarnessHomes(scratch, () => ({ text: mention("another harness's reply") }));
  write(join(scratch.home, "outside.txt"), FILE_TEXT);
  write(join(scratch.home, ".claude/commands/mine.md"), `---\ndescription: Mine\n---\n${COMMAND_TEXT}`);
  const orchestrator = new Orchestrator(scratch);
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const session = await client.session();
  await session.call("children.setConfig", { config: { harness: "claude" } });

  const sent = () => JSON.stringify(scratch.api.requests.map(({ body }) => body.messages));
  async function arrivesAsText(text: string, page = session) {
    await until(() => sent().includes(text), `"${text}" to reach the model`);
    await page.idle();
    assert.deepEqual([FILE_TEXT, COMMAND_TEXT].filter((each) => sent().includes(each)), []);
  }
  const send = (text: string, ...attachments: object[]) =>
    session.call("session.send", { prompt: { id: crypto.randomUUID(), text, attachments } });

  await t.step("a child's task", async () => {
    await orchestrator.turn(session, runAgents([mention("a task"), "/mine as a task"]), WAIT);
    const tasks = scratch.api.requests.map(({ prompt }) => prompt);
    assert.ok(tasks.includes(mention("a task")) && tasks.includes("/mine as a task"));
    await arrivesAsText(mention("a task"));
  });

  await t.step("a child's report", async () => {
    const turnEnded = Promise.withResolvers();
    orchestrator.children = ({ prompt }) =>
      prompt === "report" ? { text: mention("a report"), hold: turnEnded.promise } : undefined;
    await orchestrator.turn(session, runAgents(["report"]));
    turnEnded.resolve();
    await arrivesAsText(mention("a report"));
  });

  await t.step("attachments, with typed text and without", async () => {
    write(join(scratch.project, "notes.txt"), mention("a file"));
    await send("", { kind: "text", label: "note", text: mention("a note") });
    await arrivesAsText(mention("a note"));
    await send(" ", { kind: "path", label: "notes.txt", path: "notes.txt" });
    await arrivesAsText(mention("a file"));
    await send("typed", { kind: "text", label: mention("a label"), text: "/mine" });
    await arrivesAsText(mention("a label"));
  });

  await t.step("the history of a hand-over", async () => {
    const moved = await client.session();
    await moved.call("session.setHarness", { harness: "codex" });
    await moved.turn(`/mine ${mention("a prompt for another harness")}`);
    await moved.call("session.setHarness", { harness: "claude" });
    await moved.call("session.answer", { approvalId: (await moved.approval()).id, answer: { decision: "allow" } });
    await until(() => moved.view.info.harness === "claude");
    await moved.turn("go on");
    await arrivesAsText(mention("another harness's reply"), moved);
  });

  await t.step("typed text does both, beside an attachment too", async () => {
    const note = { kind: "text", label: "note", text: "A note" };
    await send(mention("a prompt"), note);
    await until(() => sent().includes(FILE_TEXT));
    await send("/mine", note);
    await until(() => sent().includes(COMMAND_TEXT));
  });
});
