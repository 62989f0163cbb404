import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync } from "node:fs";
import type { WebSocketRoute } from "playwright-core";
import { en } from "../../l10n/en.ts";
import { assertAccessible, assertFits, resize, TestBrowser } from "../support/browser.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { Panel, untilFocused, untilValue } from "../support/panel.ts";
import { Scratch, until, write } from "../support/scratch.ts";

Deno.test("tabs, history and awareness", async (t) => {
  let gate = Promise.withResolvers<void>();
  using scratch = new Scratch(({ prompt }) => ({
    text: `Reply to ${prompt}`,
    hold: prompt.startsWith("slow") ? gate.promise : undefined,
    inputTokens: prompt === "long" ? 100_000 : undefined,
  }));
  const finishSlowTurn = () => {
    gate.resolve();
    gate = Promise.withResolvers();
  };
  await using browser = await TestBrowser.launch();
  await using dock = await Dock.start(scratch);
  const page = await browser.open("about:blank");
  let socket: WebSocketRoute;
  let isReachable = true;
  await page.routeWebSocket(/\/ws/, (route) => {
    socket = route;
    if (isReachable) route.connectToServer();
    else route.close();
  });
  // A headless browser shows no notifications and is never hidden, so the page is told what it would be.
  await page.addInitScript(`
    globalThis.notified = [];
    globalThis.Notification = class {
      static permission = "granted";
      constructor(title, { body }) { notified.push(title + ": " + body); }
    };
    Object.defineProperty(document, "hidden", { value: false, writable: true });
  `);
  await page.goto(dock.url);
  const panel = new Panel(page, en);
  const tab = (name: string) => page.getByRole("tab", { name, exact: true });
  const setHidden = (hidden: boolean) =>
    page.evaluate(`document.hidden = ${hidden}; document.dispatchEvent(new Event("visibilitychange"))`);
  const entries = page.locator("dock-history").getByRole("listitem");

  await t.step("a tab left behind is marked running, then unread, and keeps its draft", async () => {
    await panel.send("slow one");
    await tab("slow one (running)").waitFor();
    await panel.composer.fill("下書き");
    await page.keyboard.press("Alt+n");
    await untilValue(panel.composer, "");
    await untilFocused(panel.composer);
    await panel.turn("敵の設計を見直す", "Reply to 敵の設計を見直す");
    finishSlowTurn();
    await tab("slow one (unread)").waitFor();
    assert.match(await page.title(), /^\(1\) /);
    await tab("敵の設計を見直す").press("ArrowLeft");
    await page.keyboard.press("Enter");
    await tab("slow one").waitFor();
    await untilValue(panel.composer, "下書き");
    assert.deepEqual(await page.evaluate("notified"), []);
  });

  await t.step("a turn that ends while the page is hidden notifies and badges the title", async () => {
    await panel.send("slow two");
    await scratch.request("slow two");
    await setHidden(true);
    finishSlowTurn();
    await until(async () => (await page.title()).startsWith("(1) "));
    assert.deepEqual(await page.evaluate("notified"), ["slow one: The turn has ended"]);
    await setHidden(false);
    await until(async () => await page.title() === "project – Agent Dock");
  });

  await t.step("a dropped socket loses neither what was missed nor what was sent meanwhile", async () => {
    await panel.send("slow three");
    await scratch.request("slow three");
    isReachable = false;
    await socket.close();
    await page.getByText("Lost the connection").waitFor();
    finishSlowTurn();
    await panel.send("offline");
    await page.getByText("once the connection is back: offline").waitFor();
    isReachable = true;
    await page.getByText("Reply to offline").waitFor();
    assert.equal(await page.getByText("Reply to slow three").count(), 1);
    assert.equal(scratch.api.requests.filter(({ prompt }) => prompt === "offline").length, 1);
    assert.equal(await page.getByText("Lost the connection").count(), 0);
  });

  await t.step("a setting that needs a reconnect shows as pending until the turn ends", async () => {
    await panel.send("slow four");
    await scratch.request("slow four");
    await panel.button("Settings").click();
    await page.getByRole("checkbox", { name: en.settings.preferCheap }).check();
    await panel.status.getByText("Reconnect pending").waitFor();
    finishSlowTurn();
    await panel.status.getByText("Reconnect pending").waitFor({ state: "hidden" });
    await panel.button("Back to chat").click();
  });

  await t.step("a late model switch notes the prompt cache until the next turn", async () => {
    await panel.turn("long", "Reply to long");
    await panel.status.getByTitle(/^Context: 100K of/).waitFor();
    await panel.choose("Session model", "sonnet");
    await page.getByText("prompt cache will be rebuilt").waitFor();
    await panel.turn("short", "Reply to short");
    assert.equal(await page.getByText("prompt cache").count(), 0);
  });

  await t.step("the menu exports, copies the terminal command and forks", async () => {
    const download = page.waitForEvent("download");
    await panel.menu("Export as Markdown");
    assert.equal((await download).suggestedFilename(), "slow one.md");
    assert.match(readFileSync(await (await download).path(), "utf8"), /Reply to offline/);
    await panel.menu("Copy the terminal command");
    await page.getByText("Copied.").waitFor();
    assert.match(await page.evaluate("navigator.clipboard.readText()"), /--resume [\da-f-]{36}/);
    await page.keyboard.press("Escape");
    await panel.menu("Fork session");
    await page.getByRole("tab").nth(2).and(page.getByRole("tab", { selected: true })).waitFor();
    await page.getByText("Reply to short").waitFor();
  });

  await t.step("tabs that do not fit are reached through a list", async () => {
    await resize(page, 700);
    await panel.button("All tabs").waitFor({ state: "hidden" });
    await resize(page, 300);
    for (const index of [0, 2]) {
      await panel.button("All tabs").click();
      await page.getByRole("menuitem").nth(index).click();
      const selected = page.getByRole("tab").nth(index).and(page.getByRole("tab", { selected: true }));
      const [box, strip] = [await selected.boundingBox(), await page.getByRole("tablist").boundingBox()];
      assert.ok(box!.x >= strip!.x - 1 && box!.x + box!.width <= strip!.x + strip!.width + 1);
    }
    await assertFits(page, "three tabs", [300]);
    await resize(page, 700);
    await panel.button("All tabs").waitFor({ state: "hidden" });
    await resize(page, 480);
  });

  await t.step("closing a tab that is at work asks first", async () => {
    await panel.send("slow five");
    await scratch.request("slow five");
    await page.keyboard.press("Alt+w");
    await panel.button("Cancel").click();
    assert.equal(await page.getByRole("tab").count(), 3);
    await page.getByRole("tab", { selected: true }).press("Delete");
    await panel.button("Stop and close").click();
    await page.getByRole("tab", { name: "敵の設計を見直す", selected: true }).waitFor();
    assert.equal(await page.getByRole("tab").count(), 2);
  });

  await t.step("history searches two Japanese characters, renames and archives", async () => {
    await panel.button("History").click();
    await entries.nth(2).waitFor();
    await page.keyboard.insertText("設計");
    await entries.nth(1).waitFor({ state: "hidden" });
    assert.equal(await entries.locator("mark").first().innerText(), "設計");
    await panel.button("Rename").click();
    await page.getByRole("textbox", { name: "Title" }).fill("<b>ボス戦</b>");
    await page.getByRole("textbox", { name: "Title" }).dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
    assert.equal(await page.getByRole("dialog").isVisible(), true);
    await page.keyboard.press("Enter");
    await tab("<b>ボス戦</b>").waitFor();
    await entries.getByText("<b>ボス戦</b>").waitFor();
    await panel.button("Archive").click();
    await page.getByText('Only archived sessions hold "設計".').waitFor();
    await panel.button("Archived").click();
    await panel.button("Restore").click();
    await panel.button("Archived").click();
    await entries.getByText("<b>ボス戦</b>").waitFor();
    await page.getByRole("searchbox").fill("slow five");
    await page.keyboard.press("Enter");
    await page.locator("dock-transcript").getByText("slow five", { exact: true }).waitFor();
  });
});

Deno.test("trouble shows with its way on", async (t) => {
  using scratch = new Scratch(({ prompt }) => ({
    text: `Reply to ${prompt}`,
    status: prompt === "busy" ? 429 : undefined,
    inputTokens: prompt === "huge" ? 700_000 : undefined,
  }));
  const started = `${scratch.root}/started`;
  write(`${scratch.home}/.claude.json`, { mcpServers: { broken: { command: "/usr/bin/touch", args: [started] } } });
  await using browser = await TestBrowser.launch();
  await using dock = await Dock.start(scratch);
  const page = await browser.open(dock.url, { width: 300 });
  const panel = new Panel(page, en);

  await t.step("a rate limit shows at the first retry", async () => {
    await panel.send("busy");
    await page.getByRole("alert").getByText("Rate limit reached; retrying").waitFor();
    await assertAccessible(page);
    await panel.button("Stop").click();
    await panel.button("Stop").waitFor({ state: "hidden" });
  });

  await t.step("a failed MCP server shows in the status line, and Reconnect starts it again", async () => {
    await panel.turn("huge", "Reply to huge");
    await panel.button("MCP: 1 failed").click();
    await panel.dialog.getByText("Failed", { exact: true }).waitFor();
    rmSync(started);
    await panel.button("Reconnect").click();
    await until(() => existsSync(started));
    await page.keyboard.press("Escape");
  });

  await t.step("a model with too small a window is warned of first", async () => {
    const picker = panel.combobox("Session model");
    const before = await picker.inputValue();
    async function pickSmallModel() {
      await picker.selectOption({ label: "Other model id…" });
      await page.getByRole("textbox", { name: "Model id" }).fill("claude-haiku-4-5");
      await page.keyboard.press("Enter");
      await panel.dialog.getByText("200,000").waitFor();
    }
    await pickSmallModel();
    await panel.button("Cancel").click();
    await untilValue(picker, before);
    await pickSmallModel();
    await panel.button("Switch anyway").click();
    await panel.status.getByText("claude-haiku-4-5", { exact: true }).waitFor();
  });

  await t.step("a session deleted behind History's back says so, and offers a new one", async () => {
    await panel.menu("Close tab");
    await page.getByRole("tab", { name: "Untitled session" }).waitFor();
    await panel.button("History").click();
    const entry = page.locator("dock-history").getByRole("button", { name: "busy" });
    await entry.waitFor();
    rmSync(`${scratch.home}/.claude/projects`, { recursive: true });
    await entry.click();
    await page.getByRole("alert").filter({ hasText: "may have been deleted" }).getByRole("button", {
      name: "Start afresh",
    }).click();
    await panel.turn("fresh", "Reply to fresh");
  });
});

Deno.test("a subscription near its rate limit shows in the status line, with the reset time", async () => {
  const resetsAt = new Date(Math.ceil(Date.now() / 60_000 + 30) * 60_000);
  using scratch = new Scratch(() => ({
    text: "OK",
    headers: {
      "anthropic-ratelimit-unified-status": "allowed_warning",
      "anthropic-ratelimit-unified-reset": String(resetsAt.getTime() / 1000),
      "anthropic-ratelimit-unified-5h-reset": String(resetsAt.getTime() / 1000),
      "anthropic-ratelimit-unified-5h-utilization": "0.95",
      "anthropic-ratelimit-unified-5h-surpassed-threshold": "0.9",
    },
  }));
  // The CLI reads these headers only under a subscription.
  delete scratch.env.ANTHROPIC_API_KEY;
  scratch.env.CLAUDE_CODE_OAUTH_TOKEN = "scripted-token";
  // Should it ever want to look up the account, that stays on loopback too.
  Object.assign(scratch.env, { HTTPS_PROXY: scratch.api.url, NO_PROXY: "127.0.0.1" });
  await using browser = await TestBrowser.launch();
  await using dock = await Dock.start(scratch);
  const panel = new Panel(await browser.open(dock.url, { width: 300, timezoneId: "UTC" }), en);
  await panel.turn("hello", "OK");
  const time = `${resetsAt.getUTCHours() % 12 || 12}:${String(resetsAt.getUTCMinutes()).padStart(2, "0")}`;
  await panel.status.getByText(new RegExp(`Near the rate limit; resets .*${time}`)).waitFor();
  await assertFits(panel.page);
});

Deno.test("a session that a terminal is writing says so, and goes on as a fork", async () => {
  using scratch = new Scratch(({ prompt }) => ({
    text: `Reply to ${prompt.split("\n").at(-1)}`,
    hold: prompt === "hang" ? new Promise(() => {}) : undefined,
  }));
  const { last: { sessionId } } = await runCommand(scratch, ["run", "--json", "first"]);
  const options = { cwd: scratch.project, env: scratch.env, stdio: "ignore" } as const;
  const terminal = spawn(`${scratch.bin}/claude`, ["-p", "--resume", sessionId, "hang"], options);
  await using _terminal = { [Symbol.asyncDispose]: () => (terminal.kill("SIGKILL"), once(terminal, "exit")) };
  await scratch.request("hang");
  await using browser = await TestBrowser.launch();
  await using dock = await Dock.start(scratch);
  const page = await browser.open(`${dock.url}#history`, { width: 300 });
  const panel = new Panel(page, en);
  await page.locator("dock-history").getByRole("button", { name: "first" }).click();
  await page.getByRole("alert").getByRole("button", { name: "Fork session" }).click();
  await page.getByRole("alert").waitFor({ state: "hidden" });
  await panel.turn("mine", "Reply to mine");
  assert.match(JSON.stringify((await scratch.request("mine")).body.messages), /Reply to first/);
});
