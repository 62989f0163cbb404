import assert from "node:assert/strict";
import { join } from "node:path";
import { en } from "../../l10n/en.ts";
import { resize, sendMessage } from "../support/browser.ts";
import { ChatRig, tool } from "../support/chat_rig.ts";
import { COSTLY_REPLIES } from "../support/costly_texts.ts";
import { HarnessHomes } from "../support/harness_homes.ts";
import { Panel } from "../support/panel.ts";
import { write } from "../support/scratch.ts";

Deno.test("reading a conversation", async (t) => {
  using stack = new DisposableStack();
  await using rig = await ChatRig.start(t, (scratch) => {
    stack.use(
      new HarnessHomes(scratch, ({ prompt }) => prompt.endsWith("Fail") ? { status: 400 } : { text: "Mended" }),
    );
    for (const name of ["Door", "Hinge", "Lock"]) {
      write(join(scratch.project, `${name}.cs`), `class ${name}Inside {}\n`);
    }
  });
  const { page, log, scratch } = rig;
  const read = (name: string) => tool("Read", { file_path: join(scratch.project, `${name}.cs`) });

  await rig.step("finished reads fold into one row, which a click or Find opens; a failure stays out", async () => {
    const steps = [read("Door"), read("Hinge"), read("Lock"), read("Missing")];
    await rig.turn("Look around", ...steps, { text: "It takes 3~5 s over 10~20 m, ~~always~~." });
    assert.deepEqual(await log.locator("s").allTextContents(), ["always"]);
    await log.getByText("Door.cs, Hinge.cs, Lock.cs").waitFor();
    assert.equal(await log.locator("dock-tool").count(), 1);
    await rig.assertUsable("a folded run");
    await rig.button("3 reads").click();
    await log.getByRole("link", { name: "Hinge.cs" }).waitFor();
    await rig.button("3 reads").click();
    await log.getByRole("link", { name: "Hinge.cs" }).waitFor({ state: "detached" });
    await rig.box.press("Control+f");
    await page.getByRole("search").getByRole("textbox").fill("HingeInside");
    await log.getByText("class HingeInside").waitFor();
    await page.keyboard.press("Escape");
  });

  await rig.step("a wide window keeps a readable measure, and a narrow one Stop and Send", async () => {
    await resize(page, 1600);
    for (const part of [log.locator(".rows"), page.locator("dock-composer")]) {
      const { x, width } = (await part.boundingBox())!;
      assert.ok(width > 600 && width < 900 && Math.abs(x + width / 2 - 800) < 10, `${width} px at ${x}`);
    }
    await page.setViewportSize({ width: 300, height: 600 });
    await rig.send("Write", tool("Bash", { command: `touch ${"long-name\\\n".repeat(40)}` }));
    await rig.button("Allow").waitFor();
    await rig.box.fill("Several\nlines\nof\na\nnext\nprompt");
    for (const name of ["Allow", "Stop", /^(Send|Queue)$/]) {
      const isWhole = await page.getByRole("button", { name, exact: true }).evaluate((button) => {
        const { top, bottom, left, width } = button.getBoundingClientRect();
        const root = button.getRootNode() as ShadowRoot;
        return [top + 1, bottom - 1].every((y) => button.contains(root.elementFromPoint(left + width / 2, y)));
      });
      assert.ok(isWhole, String(name));
    }
    await rig.button("Stop").click();
    await rig.idle();
    await resize(page, 480);
  });

  await rig.step("a costly reply shows to its end in few elements, streamed and in a new page", async () => {
    const { "quotes of falling depth": quotes, "rows that leave out their cells": table } = COSTLY_REPLIES;
    rig.script("Quote", { text: `**Before**\n\n${quotes}\n\n${table.slice(0, 4500)}\n\nThe end` });
    await sendMessage(page, "Quote");
    for (const next of [() => rig.idle().then(() => page.reload()), () => {}]) {
      await log.getByText(/The end$/).waitFor({ state: "attached" });
      const reply = log.locator("dock-markdown").last();
      await reply.getByText("From here on it shows as written").waitFor();
      assert.deepEqual(await reply.locator("strong").allTextContents(), ["Before"]);
      assert.ok(await reply.locator("*").count() < 20);
      await next();
    }
  });

  for (const harness of ["claude", "codex", "gemini"]) {
    await rig.step(`${harness}: an API error shows once, and stays in the conversation afterwards`, async () => {
      const panel = new Panel(page, en);
      await rig.newSession();
      await panel.choose("Session harness", harness);
      rig.script("Fail", { status: 400 });
      rig.script("Again", { text: "Mended" });
      await panel.send("Fail");
      const error = page.getByText(/scripted/i);
      await page.getByRole("alert").getByText(/scripted/i).waitFor();
      await rig.idle();
      assert.equal(await error.count(), 1);
      assert.doesNotMatch(await error.innerText(), /[{}]/);
      await panel.turn("Again", "Mended");
      assert.deepEqual([await error.count(), await log.getByText(/scripted/i).count()], [1, 1]);
    });
  }

  await rig.step("many tabs keep a readable width", async () => {
    for (let tabs = 1; tabs < 3; tabs++) {
      await rig.newSession();
      await rig.box.fill("a draft");
    }
    const widths = await page.getByRole("tab").evaluateAll((tabs) => tabs.map((tab) => tab.clientWidth));
    assert.ok(widths.length > 3 && Math.min(...widths) > 95, String(widths));
  });
});
