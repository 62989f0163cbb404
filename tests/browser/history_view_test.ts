import assert from "node:assert/strict";
import { en } from "../../l10n/en.ts";
import { assertAccessible, assertFits, TestBrowser } from "../support/browser.ts";
import { Dock } from "../support/dock.ts";
import { Panel, untilFocused } from "../support/panel.ts";
import { Scratch } from "../support/scratch.ts";
import { Transcript } from "../support/transcript.ts";

const SESSIONS = 120;

Deno.test("a long history shows its indexing, and is paged", async (t) => {
  using scratch = new Scratch();
  for (let age = 0; age < SESSIONS; age++) {
    const answer = `needle-${age}. ${"hay ".repeat(6000)}`;
    const transcript = new Transcript(scratch.project).turn(`Session ${age}.`, answer);
    for (const row of transcript.rows) row.timestamp = new Date(Date.UTC(2026, 0, 1, 0, -2 * age)).toISOString();
    transcript.save(scratch.home);
  }
  await using browser = await TestBrowser.launch();
  await using dock = await Dock.start(scratch);
  const page = await browser.open("about:blank", { width: 300 });
  // Indexing is over in moments, so the news of its end is held back.
  const mayEnd = Promise.withResolvers<void>();
  await page.routeWebSocket(/\/ws/, (route) => {
    route.connectToServer().onMessage(async (message) => {
      const history = JSON.parse(String(message)).patch?.history;
      if (history && !history.indexing) await mayEnd.promise;
      route.send(message);
    });
  });
  await page.goto(`${dock.url}#history`);
  const panel = new Panel(page, en);
  const entries = page.locator("dock-history").getByRole("listitem");
  const search = page.getByRole("searchbox");

  await t.step("while it indexes it shows how far it is, and does not claim that nothing matches", async () => {
    const progress = page.getByRole("progressbar", { name: new RegExp(`Indexing for search: \\d+ of ${SESSIONS}`) });
    await search.fill("absent");
    await progress.waitFor();
    await page.getByText("indexed so far").waitFor();
    await assertFits(page);
    await assertAccessible(page);
    mayEnd.resolve();
    await progress.waitFor({ state: "hidden" });
    await page.getByText('No session holds "absent".').waitFor();
    await search.fill("needle-119.");
    await entries.getByText("Session 119.").waitFor();
  });

  await t.step("Show more reaches the oldest, and moves the focus to the first new entry", async () => {
    await search.fill("");
    for (const shown of [50, 100]) {
      await entries.nth(shown - 1).waitFor();
      assert.equal(await entries.count(), shown);
      await panel.button("Show more").press("Enter");
      await untilFocused(entries.nth(shown).getByRole("button", { name: `Session ${shown}.` }));
    }
    assert.equal(await entries.count(), SESSIONS);
    assert.equal(await panel.button("Show more").count(), 0);
  });

  await t.step("a search leads to a match that is archived", async () => {
    await search.fill("needle-7.");
    await entries.nth(1).waitFor({ state: "detached" });
    await panel.button("Archive").click();
    await page.getByText('Only archived sessions hold "needle-7.".').waitFor();
    await assertFits(page);
    await panel.button("Show the matches in Archived").click();
    await entries.getByText("Session 7.").waitFor();
  });
});
