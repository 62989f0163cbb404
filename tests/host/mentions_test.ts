import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { mentionOf } from "../../host/rules/mentions.ts";
import { Dock } from "../support/dock.ts";
import { HarnessHomes } from "../support/harness_homes.ts";
import { Scratch, write } from "../support/scratch.ts";

const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const NAMES = [
  ...["src/C#Notes.md", "src/a.md#L1", "Boss Fight/a b.cs", 'say "hi".md', "it's.md", "設計/メモ", "敵、味方。.md"],
  ...["100%.md", "a%20b.md", "10:30.md", "ui/icon@2x.txt", "back\\slash.md", "~/tilde.md", "two\nlines.md"],
  ...["ends in a space ", "helper (agent)", "[id]*?.ts", "$HOME.md"],
];

Deno.test("a mention of any name that a file can have brings that file to the model, once", async (t) => {
  using scratch = new Scratch();
  using homes = new HarnessHomes(scratch, () => ({ text: "Done" }));
  NAMES.forEach((name, index) => write(join(scratch.project, name), `Inside file ${index}.`));
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const text = `See ${NAMES.map(mentionOf).join(" and ")} please`;

  for (const [harness, api] of [["claude", scratch.api], ["codex", homes.codex], ["gemini", homes.gemini]] as const) {
    await t.step(harness, async () => {
      const session = await client.session();
      await session.call("session.setHarness", { harness });
      assert.equal(await session.turn(text), "completed");
      const sent = api.requests.map(({ body }) => JSON.stringify(body)).findLast((each) => each.includes(" please"))!;
      assert.deepEqual(NAMES.filter((_, index) => sent.split(`Inside file ${index}.`).length !== 2), []);
    });
  }

  await t.step("Claude Code gets such an image too, and the stored prompt reads as it was typed", async () => {
    writeFileSync(join(scratch.project, "shot#1.png"), Buffer.from(PNG, "base64"));
    const session = await client.session();
    const typed = "See @shot#1.png and @src/C#Notes.md.";
    await session.turn(typed);
    assert.match(JSON.stringify(scratch.api.requests.at(-1)!.body.messages), /"type":"image".*Inside file 0/);
    await session.call("session.close");
    const [prompt] = (await client.session(session.id)).view.items;
    assert.partialDeepStrictEqual(prompt, { kind: "prompt", text: typed });
    assert.deepEqual(prompt.attachments, []);
  });
});
