import assert from "node:assert/strict";
import { ChatRig, tool } from "../support/chat_rig.ts";
import { runAgents } from "../support/orchestrator.ts";
import { untilValue } from "../support/panel.ts";
import { until } from "../support/scratch.ts";

function launchChild(prompt: string) {
  const [name, input] = runAgents([prompt]);
  return { name: `mcp__agent_dock__${name}`, input: { ...input } };
}

Deno.test("nothing typed is lost", async (t) => {
  await using rig = await ChatRig.start(t);
  const { page, scratch } = rig;
  const textbox = (name: string) => page.getByRole("textbox", { name });
  await rig.turn("Hello", { text: "Hi" });
  await rig.newSession();

  async function visitOtherTab() {
    await page.getByRole("tab").first().click();
    await page.locator("dock-approvals").waitFor({ state: "detached" });
    await page.getByRole("tab").last().click();
  }

  await rig.step("a half-filled card stays as left over a visit to another tab and a reload", async () => {
    const options = ["URP", "HDRP"].map((label) => ({ label, description: label }));
    const questions = [{ question: "Which?", header: "Pipeline", multiSelect: true, options }];
    await rig.send(
      "Ask me",
      tool("AskUserQuestion", { questions }),
      tool("Bash", { command: "touch a" }),
      { tools: [launchChild("Be a child")] },
    );
    await page.getByRole("checkbox", { name: "HDRP" }).check();
    await textbox("Your own answer").fill("Mine ");
    await visitOtherTab();
    await untilValue(textbox("Your own answer"), "Mine ");
    await page.reload();
    await rig.button("Answer").click();
    assert.match((await rig.toolResults("Ask me"))[0].text, /HDRP, Mine/);

    await textbox("Reason to deny").fill("Not that file");
    await visitOtherTab();
    await untilValue(textbox("Reason to deny"), "Not that file");
    await rig.button("Deny").click();
    assert.match((await rig.toolResults("Ask me", 2))[0].text, /Not that file/);

    await page.getByRole("combobox", { name: "Model", exact: true }).selectOption("haiku");
    await visitOtherTab();
    await rig.button("Launch").click();
    assert.match(
      (await until(() => scratch.api.requests.find(({ prompt }) => prompt.includes("Be a child")))).model,
      /haiku/,
    );
    await rig.idle();
    assert.doesNotMatch(await page.evaluate(() => JSON.stringify(sessionStorage)), /Mine|Not that file|haiku/);
  });
});
