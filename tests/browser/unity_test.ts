import assert from "node:assert/strict";
import { join } from "node:path";
import { en } from "../../l10n/en.ts";
import { ja } from "../../l10n/ja.ts";
import { assertAccessible, assertFits, TestBrowser } from "../support/browser.ts";
import { Dock } from "../support/dock.ts";
import { chipsBecome, Panel } from "../support/panel.ts";
import { Scratch, until } from "../support/scratch.ts";
import { FAILED, failedCompile, lines, makeUnityProject, REQUESTED, SUCCEEDED } from "../support/unity.ts";

const HINGE = "Assets/Door.cs(14,9): error CS0103: The name '<b>hinge</b>' does not exist";
const RPC =
  "Assets\\Boss Fight (old)\\VeryLongNetworkedDoorBehaviour.cs(19,9): error  - OpenRpc - cannot be serialized";
const NAV_MESH = lines(
  '"SetDestination" can only be called on an active agent that has been placed on a NavMesh.',
  "UnityEngine.AI.NavMeshAgent:SetDestination (UnityEngine.Vector3)",
  "Enemy:Update () (at Assets/Enemy.cs:21)",
  "",
);

Deno.test("the Unity bar follows the Console", async (t) => {
  using scratch = new Scratch();
  const log = makeUnityProject(scratch.project);
  await using dock = await Dock.start(scratch);
  await using browser = await TestBrowser.launch();
  const page = await browser.open(dock.url, { width: 300 });
  const panel = new Panel(page, en);
  const words = en.editor.unity;
  const bar = page.locator("dock-unity-bar");
  const rows = (list: string) => bar.getByRole("list", { name: list }).getByRole("listitem");
  const sent = async (prompt: string) => JSON.stringify((await scratch.request(prompt)).body.messages);
  const turnEnds = () => panel.button(en.chat.composer.stop).waitFor({ state: "hidden" });

  await t.step("it lists each error, and hands one to the agent", async () => {
    log(failedCompile([HINGE, RPC]) + NAV_MESH + NAV_MESH);
    await panel.button("2 errors").waitFor();
    await panel.button(words.list).click();
    await rows("Compile errors").getByText("'<b>hinge</b>'").waitFor();
    assert.match(await rows("Compile errors").nth(1).innerText(), /Behaviour\.cs:19\s+OpenRpc - cannot be serialized/);
    assert.match(await rows("Runtime errors").innerText(), /Enemy\.cs:21\s+2 times\s+"SetDestination"/);
    await assertFits(page);
    await assertAccessible(page);

    await panel.button("Ask about CS0103 Door.cs:14").click();
    const request = await sent(words.fixOnePrompt);
    assert.deepEqual([request.includes("CS0103"), request.includes("OpenRpc")], [true, false]);
    await turnEnds();
    await panel.button(words.clear).click();
    await rows("Runtime errors").waitFor({ state: "detached" });
    assert.equal(await rows("Compile errors").count(), 2);
  });

  await t.step("a chip says that it is out of date, after a reload too, and so does the message", async () => {
    await panel.button("2 errors").click();
    await chipsBecome(page, "Compile errors");
    await panel.button("Attach CS0103 Door.cs:14").click();
    log(failedCompile([HINGE]));
    await chipsBecome(page, "Out of date: Compile errors", "CS0103 Door.cs:14");
    await panel.button("1 error").click();
    await chipsBecome(page, "CS0103 Door.cs:14", "Compile errors");

    const client = await dock.connect();
    const session = await client.session(client.state.tabs[0]!.id);
    await until(() => session.view.draft.attachments.at(-1)?.label === "Compile errors", "the draft to be saved");
    await page.goto("about:blank");
    log(lines(REQUESTED, SUCCEEDED));
    await page.goto(dock.url);
    await chipsBecome(page, "Out of date: CS0103 Door.cs:14", "Out of date: Compile errors");
    await panel.send("what now");
    assert.match(await sent("what now"), /This is out of date.*CS0103.*This is out of date.*CS0103/);
    await turnEnds();
  });

  await t.step("after a turn that changed a script, it says whether Unity has compiled, and how", async () => {
    const input = { file_path: join(scratch.project, "Assets/Key.cs"), content: "class Key {}" };
    scratch.script = ({ step }) => step === 0 ? { tools: [{ name: "Write", input }] } : undefined;
    assert.equal(await bar.getByText(/changed/).count(), 0);
    await panel.send("add a key");
    await panel.button("Allow").click();
    await bar.getByText(words.afterTurn.waiting).waitFor();
    log(lines(REQUESTED));
    await bar.getByText(words.afterTurn.compiling).waitFor();
    log(lines("##### Output", "Out of memory.", FAILED));
    await bar.getByText(words.afterTurn.failed).waitFor();

    const other = await browser.open(dock.url, { width: 300, language: "ja", theme: "light" });
    await other.getByText(ja.editor.unity.afterTurn.failed).waitFor();
    await other.getByRole("button", { name: ja.editor.unity.list }).click();
    await other.getByRole("listitem").filter({ hasText: ja.editor.unity.unexplained }).getByText("Out of memory.")
      .waitFor();
    await assertFits(other);

    log(lines(REQUESTED, SUCCEEDED));
    await bar.getByText(words.afterTurn.succeeded).waitFor();
    await assertAccessible(page);
    await bar.getByRole("button", { name: en.shell.dismiss }).click();
    await other.locator("dock-unity-bar").getByRole("button").waitFor({ state: "detached" });
  });
});
