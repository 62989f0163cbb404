import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeDemoProject } from "../../host/demo/unity_project.ts";
import { ChatRig, tool } from "../support/chat_rig.ts";
import { commitFiles } from "../support/orchestrator.ts";
import { write } from "../support/scratch.ts";

Deno.test("a worktree from the menu to its removal", async (t) => {
  await using rig = await ChatRig.start(t, ({ project, home }) => {
    writeDemoProject(project);
    commitFiles(project, "main", { "notes.txt": "base\n" });
    write(join(home, ".claude/settings.json"), { permissions: { allow: ["Bash"] } });
  });
  const { page, scratch: { project } } = rig;
  const menu = async (name) => {
    await page.locator("dock-tab-strip").getByRole("button", { name: "More" }).click();
    await page.getByRole("menuitem", { name, exact: true }).click();
  };

  await rig.step("the tab shows its branch, and Unity is said not to compile it", async () => {
    await menu("New session in a worktree");
    await page.getByRole("tab", { name: /agent-dock\/session-/, selected: true }).waitFor();
    await page.getByText("does not compile these files").waitFor();
    await rig.turn("edit", tool("Bash", { command: "echo theirs > notes.txt" }));
  });

  await rig.step("a conflict names its file, and goes to the agent", async () => {
    write(join(project, "notes.txt"), "mine\n");
    await rig.button("Apply").click();
    await page.getByRole("alert").getByText("notes.txt").waitFor();
    await rig.assertUsable("a conflict");
    rig.scratch.script = ({ step }) =>
      step === 0 ? tool("Bash", { command: "echo both > notes.txt" }) : { text: "Resolved" };
    await rig.button("Ask the agent to resolve").click();
    await rig.log.getByText("Resolved", { exact: true }).waitFor();
    await rig.button("Apply").click();
    await page.getByText("Applied 1 file").waitFor();
    assert.equal(readFileSync(join(project, "notes.txt"), "utf8"), "both\n");
  });

  await rig.step("the list shows it, and removes it after a question", async () => {
    await menu("Worktrees");
    await page.getByText("Nothing to apply.").waitFor();
    await rig.assertUsable("the list");
    await rig.button("Remove").click();
    await page.locator("dock-worktree-list dock-dialog").getByRole("button", { name: "Remove" }).click();
    await page.getByText("No worktrees.").waitFor();
    await page.keyboard.press("Escape");
    await page.getByText("Its folder has been removed.").waitFor();
    assert.ok(await rig.button("Apply").isDisabled());
  });
});
