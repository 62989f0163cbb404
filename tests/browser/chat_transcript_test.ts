import assert from "node:assert/strict";
import { linkSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sendMessage } from "../support/browser.ts";
import { ChatRig, tool } from "../support/chat_rig.ts";
import { until, write } from "../support/scratch.ts";

const MARKUP = '<img src=x onerror="window.ran=1">';

Deno.test("the transcript", async (t) => {
  const visits: string[] = [];
  await using listener = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
    visits.push(url);
    return new Response();
  });
  await using rig = await ChatRig.start(t, (scratch) => {
    write(join(scratch.home, ".claude/settings.json"), {
      permissions: { allow: ["Bash", "Edit", "Write"] },
      showThinkingSummaries: true,
    });
    write(join(scratch.project, "src/a.ts"), "let speed = 1;\n");
    write(join(scratch.root, "editor.js"), `require("fs").writeFileSync(__filename + ".args", process.argv[2])`);
    scratch.settings({ model: "claude-sonnet-4-6", editorCommand: `node ${scratch.root}/editor.js {file}:{line}` });
  });
  const { page, log, scratch } = rig;
  const source = join(scratch.project, "src/a.ts");
  const top = async (text: string) => (await log.getByText(text, { exact: true }).boundingBox())!.y;
  const roomBelow = () => log.evaluate((each) => each.scrollHeight - each.scrollTop - each.clientHeight);

  await rig.step("shows markup, script links and remote images as inert text", async () => {
    const image = `![tracker](http://127.0.0.1:${listener.addr.port}/pixel.png)`;
    const text =
      `${MARKUP}\n\nA [trap](javascript:window.ran=1), ${image}, List<int> &amp; [docs](https://example.test/a)`;
    await rig.turn("Be hostile", tool("Bash", { command: `echo '${MARKUP}'` }), { text });
    await log.getByText("Image not loaded: tracker").waitFor();
    assert.equal(await log.getByText(MARKUP, { exact: true }).count(), 2);
    await log.getByText("List<int> &").click({ position: { x: 20, y: 5 } });
    const links = await log.getByRole("link").evaluateAll((all) => all.map((link) => link.getAttribute("href")));
    assert.deepEqual(links, [`http://127.0.0.1:${listener.addr.port}/pixel.png`, "https://example.test/a"]);
    assert.equal(await log.locator("img").count(), 0);
    assert.deepEqual([await page.evaluate("window.ran"), visits], [undefined, []]);
  });

  await rig.step("highlights and copies code, folds thinking, and opens a file reference", async () => {
    const code = `public class Door { string label = "${"wide ".repeat(40)}"; }`;
    const table = `| Name | Note |\n|---|--:|\n| ${"long".repeat(30)} | 1 |`;
    const text = `## Found\n\nSee src/a.ts:12.\n\n\`\`\`csharp\n${code}\n\`\`\`\n\n${table}\n\n- [x] done`;
    await rig.turn("Show code", { thinking: "Weighing it up", text });
    await log.locator(".syntax-keyword", { hasText: "class" }).waitFor();
    await rig.button("Copy").click();
    await rig.button("Copied").waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), code);
    assert.equal(await log.getByText("Weighing it up").count(), 0);
    await log.getByText("Thinking").click();
    await log.getByText("Weighing it up").waitFor();
    await log.getByRole("link", { name: "src/a.ts:12" }).click();
    const args = join(scratch.root, "editor.js.args");
    await until(() => readFileSync(args, { encoding: "utf8", flag: "a+" }) === `${source}:12`);
    await rig.assertUsable("a reply");
  });

  await rig.step("colours and folds output, and makes an unknown tool readable", async () => {
    const command = String.raw`printf '\033[31mFAIL\033[0m one\n'; seq 100 160`;
    await rig.turn("Run tools", tool("Bash", { command }), tool("mcp__unity__bake", { scene: "Main", lights: [1] }));
    const colour = (text: string) => log.getByText(text).last().evaluate((each) => getComputedStyle(each).color);
    assert.notEqual(
      await log.locator("dock-output .red").evaluate((each) => getComputedStyle(each).color),
      await colour("OK"),
    );
    assert.equal(await log.getByText("159").count(), 0);
    await rig.button("Show all (62 lines)").click();
    await log.getByText("159").waitFor();
    const unknown = log.locator("dock-tool", { hasText: "unity: bake" });
    assert.deepEqual(await unknown.getByRole("term").allTextContents(), ["scene", "lights"]);
    await unknown.getByRole("img", { name: "Failed" }).waitFor();
    await rig.assertUsable("tool cards");
  });

  await rig.step("pins the agent's to-do list, also after a reload", async () => {
    const create = (subject: string) => tool("TaskCreate", { subject, description: subject });
    const update = (taskId: string, status: string) => tool("TaskUpdate", { taskId, status });
    await rig.turn("Make a list", create("Read"), create("Mend"), update("1", "completed"), update("2", "in_progress"));
    await page.getByText("To do 1/2").waitFor();
    await page.reload();
    await page.getByText("To do 1/2").click();
    await page.getByRole("listitem").filter({ hasText: "Mend" }).getByRole("img", { name: "In progress" }).waitFor();
    await rig.assertUsable("the to-do list");
  });

  await rig.step("follows a stream only at the end, and keeps the reader's place and selection", async () => {
    const { promise: hold, resolve } = Promise.withResolvers();
    const lines = Array.from({ length: 200 }, (_, n) => `Line ${n}.`).join("\n\n");
    await rig.send("Stream", { text: `${lines}\n\n${"Growing word ".repeat(60)}`, wordDelayMs: 8, hold });
    await log.getByText("Line 60.").waitFor();
    await until(async () => await roomBelow() < 2);
    await log.hover();
    await page.mouse.wheel(0, -400);
    await rig.button("Jump to newest").waitFor();
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
    const before = await top("Line 40.");
    await log.getByText("Growing word").evaluate((paragraph) => {
      const text = [...paragraph.childNodes].find((node) => node.textContent!.startsWith("Growing"))!;
      getSelection()!.setBaseAndExtent(text, 0, text, 7);
    });
    resolve(0);
    await rig.idle();
    assert.equal(await top("Line 40."), before);
    assert.equal(await page.evaluate(() => String(getSelection())), "Growing");
    await rig.button("Jump to newest").click();
    await until(async () => await roomBelow() < 2);
  });

  await rig.step("shows what a command prints, as a document where it is one", async () => {
    await sendMessage(page, "/context");
    await log.getByRole("columnheader", { name: "Category" }).waitFor();
    await rig.idle();
  });

  const act = async (prompt: string, action: string) => {
    const row = log.locator(".prompt", { hasText: prompt });
    await row.hover();
    await row.getByRole("button", { name: action }).click();
  };
  const edit = (from: number, to: number) => [
    tool("Read", { file_path: source }),
    tool("Edit", { file_path: source, old_string: `= ${from}`, new_string: `= ${to}` }),
  ];
  const speed = () => Number(/\d+/.exec(readFileSync(source, "utf8")));
  const history = async (prompt: string) => JSON.stringify((await scratch.request(prompt)).body.messages);

  await rig.step("rewinds files alone, then files and conversation, after naming the files", async () => {
    await rig.newSession();
    await rig.turn("Opening");
    await rig.turn("Make it two", ...edit(1, 2));
    await rig.turn("Make it three", ...edit(2, 3));
    await act("Make it three", "Rewind to here");
    await page.getByRole("listitem").getByText("src/a.ts").waitFor();
    await rig.assertUsable("the rewind dialog");
    assert.equal(speed(), 3);
    await rig.button("Files only").click();
    await until(() => speed() === 2);
    assert.equal(await log.getByText("Make it three").count(), 1);

    await act("Make it two", "Rewind to here");
    await rig.button("Conversation and files").click();
    await rig.boxHolds("Make it two");
    await log.getByText("Make it three").waitFor({ state: "detached" });
    assert.equal(speed(), 1);
    await rig.turn("Something else");
    assert.match(await history("Something else"), /Opening/);
    assert.doesNotMatch(await history("Something else"), /Make it/);
  });

  await rig.step("edits and resends a prompt, keeping the unsent draft", async () => {
    await rig.box.fill("Half a thought");
    await act("Something else", "Edit and retry");
    await page.getByRole("textbox", { name: "Prompt" }).fill("Something better");
    await page.keyboard.press("Enter");
    assert.doesNotMatch(await history("Something better"), /Something else|Half a thought/);
    await rig.idle();
    await rig.boxHolds("Half a thought");
    assert.deepEqual(await log.locator(".prompt p").allTextContents(), ["Opening", "Something better"]);
  });

  await rig.step("forks into a new tab and leaves the original whole", async () => {
    await act("Something better", "Fork from here");
    await rig.boxHolds("Something better");
    await rig.turn("Another way");
    assert.match(await history("Another way"), /Opening/);
    assert.doesNotMatch(await history("Another way"), /Something better/);
    await page.getByRole("tab").nth(1).click();
    await log.getByText("Something better").waitFor();
  });

  await rig.step("edits and resends the first prompt, in the tab that is showing", async () => {
    await act("Opening", "Edit and retry");
    await page.getByRole("textbox", { name: "Prompt" }).fill("A new start");
    rig.script("A new start", { text: "Starting over" });
    await page.keyboard.press("Enter");
    await log.getByText("Starting over").waitFor();
    assert.doesNotMatch(await history("A new start"), /Opening|Something better/);
    assert.deepEqual(await log.locator(".prompt p").allTextContents(), ["A new start"]);
    await rig.boxHolds("Half a thought");
  });

  await rig.step("names a file that a rewind could not restore, though the conversation is gone", async () => {
    await rig.newSession();
    await rig.turn("Make it five", ...edit(1, 5));
    await act("Make it five", "Rewind to here");
    await page.getByRole("listitem").getByText("src/a.ts").waitFor();
    linkSync(source, `${source}.link`);
    await rig.button("Conversation and files").click();
    await page.getByRole("alert").filter({ hasText: /could not be restored.*src\/a\.ts/s }).waitFor();
    assert.equal(speed(), 5);
    await rig.button("Dismiss").click();
    await rig.boxHolds("Make it five");
  });
});
