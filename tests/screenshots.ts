// Makes the pictures in docs/images from the demo; `npm run screenshots` runs it.
import { join } from "node:path";
import process from "node:process";
import type { Page } from "playwright-core";
import { en } from "../l10n/en.ts";
import { ja } from "../l10n/ja.ts";
import { TestBrowser } from "./support/browser.ts";
import { Dock } from "./support/dock.ts";
import { Panel } from "./support/panel.ts";
import { ROOT, Scratch } from "./support/scratch.ts";
import { installTestPrograms } from "../scripts/test_programs.ts";

Object.assign(process.env, await installTestPrograms());
using scratch = new Scratch();
await using browser = await TestBrowser.launch();
await using dock = await Dock.start(scratch, ["--demo"]);

async function save(page: Page, name: string): Promise<void> {
  await page.mouse.move(0, 0);
  await page.waitForLoadState("networkidle");
  await page.screenshot({ path: join(ROOT, "docs/images", `${name}.png`) });
}

async function runSubagents(panel: Panel): Promise<void> {
  await panel.send(panel.t.cli.demoPrompts.subagents);
  await panel.node(panel.t.delegation.status.completed).nth(2).waitFor();
  await panel.button(panel.t.chat.composer.stop).waitFor({ state: "hidden" });
}

const wide = new Panel(await browser.open(dock.url, { width: 900, height: 530, deviceScaleFactor: 2 }), en);
await runSubagents(wide);
await wide.node(en.delegation.status.completed).first().click();
await wide.page.locator("dock-side-dock").getByRole("link").first().waitFor();
await save(wide.page, "panel");

await wide.page.setViewportSize({ width: 440, height: 720 });
await wide.button(en.shell.settings).click();
await wide.choose(en.settings.subagentModel, "sonnet");
await wide.page.getByRole("checkbox", { name: en.settings.force }).uncheck();
await wide.page.getByText(en.settings.perType, { exact: true }).click();
await wide.page.locator("dock-overrides").getByRole("button", { name: en.settings.add }).click();
await wide.choose(en.settings.agentType, "Explore");
await wide.choose(en.settings.modelFor("Explore"), "haiku");
await wide.choose(en.settings.levelFor("Explore"), "low");
await wide.page.locator("dock-preview").getByText(en.delegation.thinking.low).waitFor();
await save(wide.page, "settings");
await wide.menu(en.shell.closeTab);

const narrowOptions = { width: 300, height: 580, deviceScaleFactor: 2, language: "ja", theme: "light" } as const;
const narrow = new Panel(await browser.open(dock.url, narrowOptions), ja);
await runSubagents(narrow);
await save(narrow.page, "narrow-ja");
await narrow.menu(ja.shell.closeTab);

const opener = new Panel(await browser.open(dock.url, { width: 1280, height: 800, deviceScaleFactor: 1.5 }), en);
const opened = opener.page.waitForEvent("popup");
await opener.button(en.shell.openWorkbench).click();
const workbench = new Panel(await opened, en);
await workbench.send(en.cli.demoPrompts.unity);
await workbench.button(en.chat.approval.allow).waitFor();
await workbench.page.locator("dock-transcript").getByRole("link").first().click();
await save(workbench.page, "workbench");

// The guide's pictures show a demo as it starts.
using freshScratch = new Scratch();
await using freshDock = await Dock.start(freshScratch, ["--demo"]);
const guideOptions = { width: 440, height: 620, deviceScaleFactor: 2 };
const guide = new Panel(await browser.open(freshDock.url, guideOptions), en);
await guide.send(en.cli.demoPrompts.changes);
await guide.button(en.chat.approval.allow).first().waitFor();
await save(guide.page, "approval");
await guide.choose(en.shell.permissionMode, "acceptEdits");
await guide.button(en.chat.approval.allow).first().click();
await guide.button(en.chat.composer.stop).waitFor({ state: "hidden" });
await guide.page.setViewportSize({ width: 760, height: 620 });
await guide.page.locator("dock-changes-bar").getByRole("button").first().click();
await guide.button(en.changes.revertHunk).first().waitFor();
await save(guide.page, "changes");
await guide.button(en.shell.backToChat).click();

await guide.page.setViewportSize(guideOptions);
await guide.button(en.shell.newSession).click();
await guide.send(en.cli.demoPrompts.budget);
await guide.button(en.budgets.raise).waitFor();
await save(guide.page, "budget");
await guide.button(en.shell.usage).click();
await guide.page.locator("dock-usage").getByText("claude-", { exact: false }).first().waitFor();
await save(guide.page, "usage");
