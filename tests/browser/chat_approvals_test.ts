import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sendMessage } from "../support/browser.ts";
import { ChatRig, tool } from "../support/chat_rig.ts";
import { FABLE } from "../support/claude_scripts.ts";
import { until, write } from "../support/scratch.ts";

Deno.test("approval cards", async (t) => {
  await using rig = await ChatRig.start(t, (scratch) => {
    const hooks = { SessionStart: [{ hooks: [{ type: "command", command: "touch hooked" }] }] };
    write(join(scratch.project, ".claude/settings.json"), { hooks });
    write(join(scratch.project, "Door.cs"), "class Door {\r\n  int speed = 1;\r\n}\r\n");
    scratch.settings({ fanOutLimit: 1 });
  });
  const { page, box, scratch } = rig;
  const path = (name: string) => join(scratch.project, name);
  const card = (name: string) => page.getByRole("group", { name });

  await rig.step("a folder's hook is listed, and runs only once trusted", async () => {
    await sendMessage(page, "Hello");
    await card("Trust this folder?").getByText("touch hooked").waitFor();
    await card("Trust this folder?").getByText("code that Claude Code runs").waitFor();
    await rig.assertUsable("the trust card");
    assert.ok(!existsSync(path("hooked")));
    await rig.button("Trust").click();
    await scratch.request("Hello");
    assert.ok(existsSync(path("hooked")));
    await rig.idle();
  });

  await rig.step("a request takes no keys, outlasts a reload, and gets one answer", async () => {
    const { promise: hold, resolve } = Promise.withResolvers();
    const command = "echo '<b>once</b>' >> count.txt";
    await rig.send("Count", { ...tool("Bash", { command }), hold });
    await page.keyboard.type("typing");
    resolve(0);
    await card("Run this command?").getByText(command, { exact: true }).waitFor();
    await page.keyboard.type("1 ");
    assert.equal(await box.inputValue(), "typing1 ");
    await page.keyboard.press("Enter");
    await page.getByRole("list", { name: "Queued" }).waitFor();
    await page.reload();
    await rig.button("Allow").waitFor();
    assert.ok(!existsSync(path("count.txt")));
    await rig.button("Allow").dblclick();
    await scratch.request("typing1");
    await rig.idle();
    assert.equal(readFileSync(path("count.txt"), "utf8"), "<b>once</b>\n");
  });

  await rig.step("a long command leaves its buttons in a small dock; a denial's reason reaches the model", async () => {
    await page.setViewportSize({ width: 300, height: 460 });
    const command = `touch ${Array.from({ length: 300 }, (_, n) => `file${n}`).join(" ")} ${"x".repeat(200)}`;
    await rig.send("Litter", tool("Bash", { command }));
    await card("Run this command?").getByText(command, { exact: true }).waitFor();
    const [allow, message] = [await rig.button("Allow").boundingBox(), await box.boundingBox()];
    assert.ok(allow!.height >= 18 && allow!.y + allow!.height < message!.y && message!.y + message!.height < 460);
    await rig.assertUsable("a long command");
    await page.getByRole("textbox", { name: "Reason to deny" }).fill("Too many files");
    await rig.button("Deny").press("Enter");
    assert.match((await rig.toolResults("Litter"))[0].text, /Too many files/);
    assert.ok(!existsSync(path("file0")));
    await rig.log.getByText("Declined: Too many files").waitFor();
    assert.equal(await rig.log.getByRole("img", { name: "Failed" }).count(), 0);
    await page.locator("textarea:focus").waitFor();
    await page.setViewportSize({ width: 480, height: 700 });
    await rig.idle();
  });

  await rig.step("a card and a queue leave the command, its buttons and the composer in a low dock", async () => {
    await rig.send("Squeeze", tool("Bash", { command: "touch squeezed" }));
    const command = card("Run this command?").getByText("touch squeezed", { exact: true });
    await command.waitFor();
    for (const text of ["Queued 1", "Queued 2", "Queued 3"]) await sendMessage(page, text);
    await page.getByText("Queued 3").waitFor();
    await page.setViewportSize({ width: 300, height: 320 });
    for (const part of [command, rig.button("Allow"), box, rig.button("Stop")]) {
      await until(() =>
        part.evaluate((element) => {
          const { x, y, width, height } = element.getBoundingClientRect();
          return element.contains(
            (element.getRootNode() as ShadowRoot).elementFromPoint(x + width / 2, y + height - 2),
          );
        }), `${part} to be in view`);
    }
    await rig.button("Stop").click();
    await rig.idle();
    await rig.boxHolds("Queued 1\n\nQueued 2\n\nQueued 3");
    await page.setViewportSize({ width: 480, height: 700 });
  });

  await rig.step("Always says what it grants, and the command is not asked about again", async () => {
    const run = tool("Bash", { command: "node -e 1" });
    await rig.send("Run it twice", run, run, { text: "Ran twice" });
    await card("Run this command?").getByText("Bash(node").waitFor();
    await rig.button("Always").click();
    await rig.log.getByText("Ran twice").waitFor();
    await rig.idle();
  });

  await rig.step("an edit and an overwrite show as diffs against the file", async () => {
    const file_path = path("Door.cs");
    await rig.send(
      "Speed up",
      tool("Read", { file_path }),
      tool("Edit", { file_path, old_string: "= 1", new_string: "= 2" }),
      tool("Write", { file_path, content: "class Door {\n}\n" }),
    );
    await card("Edit this file?").locator("ins[data-number='2']", { hasText: "int speed = 2;" }).waitFor();
    await rig.assertUsable("an edit");
    await box.press("Alt+a");
    await page.keyboard.press("Enter");
    await card("Write this file?").locator("del", { hasText: "int speed = 2;" }).waitFor();
    await rig.button("Deny").click();
    await rig.log.getByText("Declined.").waitFor();
    await rig.idle();
    assert.match(readFileSync(file_path, "utf8"), /speed = 2/);
    await rig.log.locator("del[data-number='2']", { hasText: "int speed = 1;" }).waitFor();
  });

  await rig.step("questions take picks and typed answers", async () => {
    const options = (...labels: string[]) => labels.map((label) => ({ label, description: `About ${label}` }));
    const questions = [
      { question: "Which pipeline?", header: "Pipeline", multiSelect: false, options: options("URP", "HDRP") },
      { question: "Which targets?", header: "Targets", multiSelect: true, options: options("PC", "Web") },
    ];
    await rig.send("Ask me", tool("AskUserQuestion", { questions }));
    await page.getByRole("radio", { name: "HDRP" }).check();
    assert.ok(await rig.button("Answer").isDisabled());
    await page.getByRole("checkbox", { name: "Web" }).check();
    await page.getByRole("textbox", { name: "Your own answer" }).last().fill("Switch");
    await rig.assertUsable("the questions");
    await rig.button("Answer").click();
    assert.match((await rig.toolResults("Ask me"))[0].text, /pipeline.*HDRP.*targets.*Web, Switch/s);
    await rig.idle();
    assert.deepEqual(await rig.log.getByRole("definition").allTextContents(), ["HDRP", "Web, Switch"]);
  });

  await rig.step("a fan-out goes on with another model, and each subagent's request names it", async () => {
    const names = ["Scout", "Mapper", "Tester"];
    for (const name of names) rig.script(`Be ${name}`, tool("Bash", { command: `touch ${name}` }));
    const tools = names.map((name) => ({
      name: "Agent",
      input: { description: name, prompt: `Be ${name}`, subagent_type: "general-purpose" },
    }));
    await rig.send("Fan out", { tools });
    await page.getByText("Asked by Scout").waitFor({ state: "attached" });
    await page.getByText("1 of 2").waitFor();
    await rig.assertUsable("two requests");
    if (!await rig.button("Go on").isVisible()) await rig.button("Next request").click();
    await card("more subagent").getByText("Mapper").waitFor();
    await rig.assertUsable("the fan-out card");
    const picker = page.getByRole("combobox", { name: "Go on with" });
    await picker.selectOption("sonnet");
    const client = await rig.dock.connect();
    await client.call("settings.update", { subagentModel: "fable" });
    await card("more subagent").getByText(FABLE).first().waitFor();
    assert.equal(await picker.count(), 0);
    await client.call("settings.update", { subagentModel: "" });
    assert.equal(await picker.inputValue(), "sonnet");
    await picker.selectOption("haiku");
    await rig.button("Go on").click();
    assert.match((await scratch.request("Be Mapper")).model, /haiku/);
    await page.getByText("1 of 3").or(page.getByText("3 of 3")).waitFor();
    for (const left of [2, 1, 0]) {
      await rig.button("Allow").click();
      await until(async () => await page.locator("dock-permission-card").count() === left);
    }
    await until(() => names.every((name) => existsSync(path(name))));
    assert.equal(await rig.log.locator("dock-delegation-tree").count(), 3);
  });

  await rig.step("a plan can be sent back, then approved with its edits", async () => {
    await rig.newSession();
    await page.getByRole("combobox", { name: "Permission mode" }).selectOption("plan");
    const exit = tool("ExitPlanMode", {});
    scratch.script = ({ body, step }) => {
      // The CLI names the file that the plan has to be written to.
      const file_path = /[^ ]+\/plans\/[\w-]+\.md/.exec(JSON.stringify(body.messages))![0];
      const plan = tool("Write", { file_path, content: "## Steps\n\n1. Add a **hinge**" });
      return [plan, exit, exit, tool("Write", { file_path: path("Hinge.cs"), content: "class Hinge {}" })][step];
    };
    await sendMessage(page, "Plan it");
    await card("Go ahead with this plan?").locator("strong", { hasText: "hinge" }).waitFor();
    await rig.assertUsable("the plan");
    await page.getByRole("textbox", { name: "What should change" }).fill("Add a test");
    await rig.button("Keep planning").click();
    assert.match((await rig.toolResults("Plan it", 2))[0].text, /Add a test/);
    await rig.button("Approve and accept edits").click();
    await until(() => existsSync(path("Hinge.cs")));
  });
});
