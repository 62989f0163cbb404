import assert from "node:assert/strict";
import { join } from "node:path";
import { sendMessage } from "../support/browser.ts";
import { ChatRig, tool } from "../support/chat_rig.ts";
import { userSettings } from "../support/claude_scripts.ts";
import { HarnessHomes } from "../support/harness_homes.ts";
import { write } from "../support/scratch.ts";

Deno.test("running work in the panel", async (t) => {
  using homes = new DisposableStack();
  await using rig = await ChatRig.start(t, (scratch) => {
    userSettings(scratch, { permissions: { allow: ["Bash"] } });
    homes.use(new HarnessHomes(scratch, () => undefined));
  });
  const { page, log, scratch } = rig;
  const strip = page.getByRole("list", { name: "Running work" });
  const lastSent = () => JSON.stringify(scratch.api.requests.at(-1)!.body.messages);

  await rig.step("!command shows its output, stops, and goes with the next prompt alone", async () => {
    await sendMessage(page, "!echo $((6 * 7))x; sleep 100");
    await log.getByText("42x").waitFor();
    await rig.box.press("Escape");
    await log.getByText("Stopped").waitFor();
    await sendMessage(page, "！echo '<b>no</b>'; exit 2");
    await log.getByText("Exit code 2").waitFor();
    await rig.assertUsable("commands of the user's");
    await page.getByRole("button", { name: "Discard: echo '<b>" }).click();
    assert.equal(scratch.api.requests.length, 0);
    await rig.turn("What is it?");
    assert.deepEqual([lastSent().includes("42x"), lastSent().includes("<b>no")], [true, false]);
    await page.reload();
    await log.getByText("42x").waitFor();
  });

  await rig.step("↑ recalls commands among the prompts, as they were typed", async () => {
    await sendMessage(page, "!echo 'a  b'\necho $((1 + 2))y");
    await log.getByText("3y").waitFor();
    for (const line of ["!echo 'a  b'\necho $((1 + 2))y", "What is it?", "!echo $((6 * 7))x; sleep 100"]) {
      await rig.box.press("ArrowUp");
      await rig.boxHolds(line);
    }
    await page.getByRole("button", { name: "Discard: echo 'a" }).click();
  });

  await rig.step("a background command is listed with its output, and gets no tick", async () => {
    const server = {
      command: "echo port $((8000 + 80)); sleep 300",
      description: "Dev server",
      run_in_background: true,
    };
    await rig.turn("Serve", { thinking: "I will start the server.", ...tool("Bash", server) });
    await log.getByText("I will start the server.").waitFor();
    await log.getByRole("img", { name: "Running in the background" }).waitFor();
    assert.equal(await log.getByText("run_in_background").count(), 0);
    await strip.getByRole("button", { name: "Command Dev server" }).click();
    await strip.getByText("port 8080").waitFor();
    await strip.getByText(/^\d+s$/).waitFor();
    await page.getByRole("tab", { name: /running in the background/ }).waitFor();
    await rig.assertUsable("the strip");
  });

  await rig.step("closing the tab, going back and a hand-over name it first", async () => {
    await rig.box.press("Alt+w");
    await page.locator("dock-dialog").getByText("Dev server").waitFor();
    await rig.button("Cancel").click();
    await log.getByText("Serve", { exact: true }).hover();
    await rig.button("Edit and retry").last().click();
    await page.locator("dock-rewind").getByText("Dev server").waitFor();
    await rig.button("Cancel").click();
    await page.getByRole("combobox", { name: "Session harness" }).selectOption("codex");
    await page.locator("dock-hand-over-card").getByText("Dev server").waitFor();
    await rig.button("Cancel").click();
    await page.locator("dock-hand-over-card").waitFor({ state: "detached" });
  });

  await rig.step("a foreground command shows its output, and Send now steers its turn", async () => {
    await rig.send("Build", tool("Bash", { command: "echo step $((1 + 1)); until [ -e go ]; do sleep 0.1; done" }));
    await log.getByText("step 2").waitFor();
    await sendMessage(page, "Skip the tests");
    await rig.button("Send now").waitFor();
    await rig.assertUsable("a queued prompt");
    await rig.button("Send now").click();
    await page.getByText("Sending", { exact: true }).waitFor();
    write(join(scratch.project, "go"), "");
    await log.getByText("Skip the tests").waitFor();
    await rig.idle();
    assert.match(lastSent(), /while you were working:\\nSkip the tests/);
  });

  await rig.step("Edit and retry says at once that a prompt which joined a turn cannot be replaced", async () => {
    await log.getByText("Skip the tests").hover();
    await rig.button("Edit and retry").last().click();
    await page.locator("dock-rewind").getByText("joined a running turn").waitFor();
    assert.equal(await rig.button("Retry").isDisabled(), true);
    await rig.button("Cancel").click();
  });

  await rig.step("/clear leaves it running, and Stop ends it", async () => {
    await sendMessage(page, "/clear");
    await page.getByText("What shall we do").waitFor();
    await page.getByRole("tab").first().click();
    await rig.button("Stop: Dev server").click();
    await strip.waitFor({ state: "detached" });
    await log.getByRole("img", { name: "Stopped" }).waitFor();
  });
});
