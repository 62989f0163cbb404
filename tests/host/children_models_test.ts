import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { ChildRequest } from "../../host/demo/child_script.ts";
import type { HarnessId } from "../../host/protocol/models.ts";
import { refusedWith } from "../support/claude_scripts.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { HarnessHomes } from "../support/harness_homes.ts";
import { childNamed, commitFiles, git, Orchestrator, runAgents, WAIT } from "../support/orchestrator.ts";
import { processesOf } from "../support/processes.ts";
import { Scratch, until, write } from "../support/scratch.ts";
import { Sshd } from "../support/sshd.ts";

Deno.test("children on every harness and place", async (t) => {
  using scratch = new Scratch();
  using homes = new HarnessHomes(scratch);
  await using sshd = await Sshd.start(scratch, homes);
  const orchestrator = new Orchestrator(scratch);
  scratch.settings({ model: "fable", remotes: [sshd.remote], localCodexModels: true, fanOutLimit: 0 });
  await using dock = await Dock.start(scratch);
  const client = await dock.connect();
  const session = await client.session();
  const placeState = (remote?: string) => client.state.children!.places.find((place) => place.remote === remote)!;
  const catalog = async (harness: HarnessId, remote?: string) => {
    await client.call("children.inspect", { harness, remote });
    return placeState(remote).catalogs[harness]!.models.map(({ id }) => id);
  };
  const sentFor = (prompt: string) => {
    const requests: Pick<ChildRequest, "prompt" | "model" | "effort">[] = [
      ...scratch.api.requests,
      ...homes.codex.requests,
      ...homes.gemini.requests,
    ];
    return requests.findLast((request) => request.prompt.endsWith(prompt))!;
  };

  await t.step("listing the harnesses starts neither Codex nor Gemini CLI", async () => {
    await client.call("children.inspect", {});
    assert.deepEqual(placeState().harnesses.map(({ displayName, enabled }) => [displayName, enabled]), [
      ["Built-in", true],
      ["Claude Code", true],
      ["Codex", true],
      ["Gemini CLI", true],
    ]);
    assert.deepEqual(placeState().catalogs, {});
    assert.deepEqual(processesOf(scratch.home).filter(({ command }) => /codex|gemini/.test(command)), []);
  });

  const [codexModels, geminiModels] = await Promise.all([catalog("codex"), catalog("gemini")]);
  const [codexOwn, localCodex, remoteCodex, chosenCodex] = codexModels;
  const chosenGemini = geminiModels.at(-1)!;
  homes.configure(scratch.home, { codex: localCodex, gemini: geminiModels[1] });
  homes.configure(sshd.home, { codex: remoteCodex, gemini: geminiModels[2] });
  write(join(sshd.home, ".claude/settings.json"), { model: "sonnet" });
  const configFiles = () =>
    [scratch.home, sshd.home].flatMap((home) =>
      [".codex/config.toml", ".gemini/settings.json"].map((file) => readFileSync(join(home, file), "utf8"))
    );
  const filesBefore = configFiles();

  await t.step("only a remote Codex has the `default` entry", async () => {
    assert.ok(!codexModels.includes("default"));
    assert.deepEqual(await catalog("codex", "box"), ["default", ...codexModels]);
  });

  const cells: [HarnessId, string | undefined, string, string][] = [
    ["builtin", undefined, "", "claude-fable-5-2"],
    ["builtin", undefined, "default", "claude-opus-5-6"],
    ["builtin", undefined, "haiku", "claude-haiku-5-5"],
    ["builtin", "box", "", "claude-fable-5-2"],
    ["builtin", "box", "haiku", "claude-haiku-5-5"],
    ["claude", undefined, "", "claude-opus-5-6"],
    ["claude", undefined, "haiku", "claude-haiku-5-5"],
    ["claude", "box", "", "claude-sonnet-5-6"],
    ["claude", "box", "default", "claude-opus-5-6"],
    ["claude", "box", "haiku", "claude-haiku-5-5"],
    ["codex", undefined, "", localCodex],
    ["codex", undefined, chosenCodex, chosenCodex],
    ["codex", "box", "", remoteCodex],
    ["codex", "box", "default", codexOwn],
    ["codex", "box", chosenCodex, chosenCodex],
    ["gemini", undefined, "", geminiModels[1]],
    ["gemini", undefined, chosenGemini, chosenGemini],
    ["gemini", "box", "", geminiModels[2]],
    ["gemini", "box", chosenGemini, chosenGemini],
  ];
  for (const harness of ["builtin", "claude", "codex", "gemini"]) {
    await t.step(
      `${harness}: children that run side by side each get their own model, as all reports say`,
      async () => {
        const own = cells.filter((cell) => cell[0] === harness);
        const names = own.map(([, remote, model]) => `${harness} on ${remote ?? "local"} with ${model || "none"}.`);
        const allStarted = until(() => names.every(sentFor), "all the children's model calls", 180_000);
        const reply = ({ prompt }: { prompt: string }) => ({ text: `Did ${prompt}`, hold: allStarted });
        orchestrator.children = homes.script = reply;

        const launches = own.map(([, remote, model_id], at) => runAgents([names[at]], { harness, remote, model_id }));
        const { prompt, answers } = orchestrator.plan(...launches, WAIT, ["task_list", {}]);
        await session.send(prompt);
        for (const [at] of own.entries()) {
          const { id, request } = await session.approval();
          assert.ok(request.kind === "run");
          await session.call("session.answer", {
            approvalId: id,
            answer: { decision: "launch", config: request.config },
          });
          await until(() => answers[at]);
        }
        await allStarted;
        await session.idle();

        for (const [at, [, remote, , expected]] of own.entries()) {
          const sent = sentFor(names[at]);
          const record = childNamed(session, names[at]);
          assert.equal(sent.model, expected, names[at]);
          assert.deepEqual([record.status, record.harness, record.child!.remote], ["completed", harness, remote]);
          assert.ok(record.result!.endsWith(names[at]));
          const told = [answers[at], ...answers.slice(-2)].map(({ agents }) =>
            agents.find(({ id }: { id: string }) => id === record.id)
          );
          const level = harness === "gemini" ? "omit" : "medium";
          if (harness !== "gemini") assert.equal(sent.effort, level, names[at]);
          for (const each of [record, ...told]) assert.deepEqual([each.modelId, each.thinkingLevel], [expected, level]);
        }
      },
    );
  }

  await t.step("the users' config files are as they were", () => assert.deepEqual(configFiles(), filesBefore));

  await t.step("under Gemini's auto, the model is absent until it is reported", async () => {
    const launched = Promise.withResolvers<void>();
    homes.script = () => ({ text: "Routed", hold: launched.promise });
    await session.call("children.setConfig", { config: { harness: "gemini", modelId: "auto" } });
    const { prompt, answers } = orchestrator.plan(runAgents(["route me"]), WAIT);
    await session.send(prompt);
    await until(() => answers[0]);
    launched.resolve();
    await until(() => answers[1]);
    await session.idle();
    assert.equal(answers[0].agents[0].modelId, undefined);
    assert.equal(answers[1].agents[0].modelId, sentFor("route me").model);
  });

  await t.step("a model from another harness's catalog is an error that lists the valid ids", async () => {
    const before = session.view.delegations.length;
    const [answer] = await orchestrator.turn(session, runAgents(["never"], { harness: "codex", model_id: "fable" }));
    assert.ok(answer.isError);
    assert.ok(answer.text.includes(codexModels.join(", ")), answer.text);
    assert.equal(session.view.delegations.length, before);
  });

  await t.step("so is an id in another letter case, which the API would not know", async () => {
    for (const [harness, id] of [["codex", chosenCodex], ["gemini", chosenGemini]]) {
      await assert.rejects(
        session.call("children.setConfig", { config: { harness, modelId: id.toUpperCase() } }),
        refusedWith("modelNotInCatalog"),
      );
    }
  });

  await t.step("a remote folder with no repository still reports the files written there", async () => {
    write(join(sshd.home, ".claude/settings.json"), { permissions: { allow: ["Bash"] } });
    write(join(sshd.remote.folder, "old.txt"), "old");
    await session.call("children.setConfig", { config: { harness: "claude", remote: "box" } });
    const command = "mkdir out && touch out/new.txt";
    orchestrator.children = ({ step }) => step === 0 ? { tools: [{ name: "Bash", input: { command } }] } : undefined;
    const [, waited] = await orchestrator.turn(session, runAgents(["write there"]), WAIT);
    assert.deepEqual(waited.agents[0].filesChanged, ["out/new.txt"]);
  });

  await t.step("a remote's checkout is shown, and its report lists only the files that changed", async () => {
    const { folder } = sshd.remote;
    const commit = commitFiles(folder, "release", { "a.txt": "a", "gone.txt": "g", "dirty.txt": "d" });
    write(join(folder, "dirty.txt"), "changed before");
    const tested = await client.call("children.testRemote", sshd.remote);
    assert.deepEqual(tested.checkout, { branch: "release", commit, dirty: true });
    assert.ok(tested.harnesses.every(({ enabled }) => enabled));

    const command = "cp dirty.txt a.txt && rm gone.txt && touch '新 しい.txt'";
    orchestrator.children = ({ step }) => step === 0 ? { tools: [{ name: "Bash", input: { command } }] } : undefined;
    const [, waited] = await orchestrator.turn(session, runAgents(["edit there"]), WAIT);
    assert.deepEqual(waited.agents[0].filesChanged, ["a.txt", "gone.txt", "新 しい.txt"]);
    assert.equal(childNamed(session, "edit there").child!.checkout!.commit, commit);
    assert.equal(git(folder, "diff", "--cached", "--name-only"), "");
  });

  await t.step("a lost connection fails the child, and the parent is told why", async () => {
    orchestrator.children = () => ({ text: "Working", hold: new Promise(() => {}) });
    const { prompt, answers } = orchestrator.plan(runAgents(["cut off"]), WAIT);
    await session.send(prompt);
    await until(() => sentFor("cut off"));
    sshd.drop();
    const [report] = (await until(() => answers[1])).agents;
    assert.equal(report.status, "failed");
    assert.match(report.error, /box/);
  });

  await t.step("`models` lists every harness with its catalog", async () => {
    const { harnesses } = (await runCommand(scratch, ["models", "--json"])).last;
    const idsOf = (at: number) => harnesses[at].models.map(({ id }: { id: string }) => id);
    assert.ok(idsOf(0).includes("haiku") && idsOf(1).includes("haiku"));
    assert.deepEqual([idsOf(2), idsOf(3)], [codexModels, geminiModels]);
  });
});
