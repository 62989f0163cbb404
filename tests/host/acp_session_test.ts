import assert from "node:assert/strict";
import { exec } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import type { ChildReply } from "../../host/demo/child_script.ts";
import type { ClaudeReply } from "../../host/demo/claude_api.ts";
import type { RunRequest } from "../../host/protocol/children.ts";
import type { DockError } from "../../host/protocol/problem.ts";
import type { TestSession } from "../support/client.ts";
import { Dock, runCommand } from "../support/dock.ts";
import { HarnessHomes } from "../support/harness_homes.ts";
import { FOREVER } from "../support/harness_rig.ts";
import { DeadEnd, openCode } from "../support/opencode.ts";
import { noProcessLeft } from "../support/processes.ts";
import { Scratch, until } from "../support/scratch.ts";

const LAUNCH = { harness: "claude", model_id: "haiku", agents: [{ name: "Helper", prompt: "A child's task" }] };

/** The default in Settings and a session's own choice, as they are picked and as the API gets them. */
const HARNESSES = {
  gemini: {
    preset: ["gemini-2.5-pro", "gemini-2.5-pro"],
    chosen: ["gemini-3-flash-preview", "gemini-3-flash-preview"],
  },
  oc: {
    preset: ["anthropic/claude-sonnet-5", "claude-sonnet-5"],
    chosen: ["anthropic/claude-opus-4-8", "claude-opus-4-8"],
  },
};

function reply(
  { prompt, step }: { prompt: string; step: number },
  hostTool: string,
  release: Promise<void>,
): ChildReply {
  if (prompt.startsWith("Make ") && step === 0) return { command: `mkdir ${prompt.slice(5)}` };
  if (prompt === "Launch" && step < 2) {
    return { tool: { name: hostTool + ["run_agents", "task_wait"][step], input: step === 0 ? LAUNCH : {} } };
  }
  if (prompt === "Hold" || prompt === "Slow") return { text: "Half ", hold: prompt === "Hold" ? FOREVER : release };
  return { text: `Re ${prompt}` };
}

function forOpenCode({ command, tool, ...rest }: ChildReply): ClaudeReply {
  const call = command ? { name: "bash", input: { command, description: "Make" } } : tool;
  return { ...rest, tools: call && [{ name: call.name, input: { ...call.input } }] };
}

const said = ({ view }: TestSession) => view.items.flatMap((item) => item.kind === "prompt" ? [item.text] : []);

for (const [harness, { preset, chosen }] of Object.entries(HARNESSES)) {
  Deno.test(`a session on ${harness}`, async (t) => {
    const slow = Promise.withResolvers<void>();
    using scratch = new Scratch((request) =>
      request.tools.length > 0 ? forOpenCode(reply(request, "agent_dock_", slow.promise)) : undefined
    );
    using homes = new HarnessHomes(scratch, (request) => reply(request, "mcp_agent_dock_", slow.promise));
    using deadEnd = new DeadEnd();
    const agent = openCode(scratch, deadEnd);
    scratch.settings({ acpAgents: [agent], harnessModels: { [harness]: preset[0] } });
    const configs = () =>
      [join(scratch.dataDir, "settings.json"), join(scratch.home, ".gemini/settings.json")].map((path) =>
        readFileSync(path, "utf8")
      );
    const configsBefore = configs();
    const requests = () =>
      harness === "gemini" ? homes.gemini.requests : scratch.api.requests.filter(({ tools }) => tools.length > 0);
    const requestFor = (prompt: string) => requests().findLast((each) => each.prompt === prompt)!;
    const timesSent = (prompt: string, text: string) => JSON.stringify(requestFor(prompt).body).split(text).length - 1;

    await using dock = await Dock.start(scratch);
    const client = await dock.connect();
    const session = await client.session();

    await t.step("it starts on the default model, and its own choice changes no default", async () => {
      await session.call("session.setHarness", { harness });
      assert.equal(await session.turn("First"), "completed");
      assert.deepEqual([requestFor("First").model, session.view.info.modelId], [preset[1], preset[1]]);
      await session.call("session.setModel", { model: chosen[0] });
      if (harness === "oc") await session.call("session.setLevel", { level: "high" });
      const { modelId, thinkingLevel } = session.view.info;
      await session.turn("Second");
      assert.deepEqual([modelId, thinkingLevel], [chosen[1], harness === "oc" ? "high" : "omit"]);
      assert.deepEqual([requestFor("Second").model, requestFor("Second").effort ?? "omit"], [modelId, thinkingLevel]);
      assert.ok(session.view.info.context!.tokens >= 1200 && session.view.info.context!.window);
      await until(() => Object.keys(session.view.info.spend).sort().join() === [preset[1], chosen[1]].sort().join());
    });

    await t.step("a card decides whether a command runs", async () => {
      for (const decision of ["allow", "deny"]) {
        const turn = session.turn(`Make ${decision}`);
        const { id: approvalId, request } = await session.approval();
        assert.partialDeepStrictEqual(request, {
          tool: "Bash",
          input: { command: `mkdir ${decision}` },
          takesNoReason: true,
        });
        await session.call("session.answer", { approvalId, answer: { decision } });
        assert.deepEqual([await turn, existsSync(join(scratch.project, decision))], [
          "completed",
          decision === "allow",
        ]);
      }
    });

    await t.step("a prompt waits in the queue, and the model knows of a turn that was stopped", async () => {
      await session.send("Slow");
      await until(() => requestFor("Slow"));
      const queued = session.turn("Queued");
      await until(() => session.view.info.queue.length === 1);
      slow.resolve();
      assert.equal(await queued, "completed");
      const held = session.turn("Hold");
      await until(() => session.view.items.some((item) => "streaming" in item));
      await session.call("session.stop");
      assert.equal(await held, "stopped");
      await session.turn("After");
      assert.equal(timesSent("After", "Hold"), 1);
    });

    await t.step("it launches a Claude child, whose node hangs on the call", async () => {
      const turn = session.turn("Launch");
      const { id: approvalId, request } = await session.approval();
      await session.call("session.answer", {
        approvalId,
        answer: { decision: "launch", config: (request as RunRequest).config },
      });
      assert.equal(await turn, "completed");
      await session.idle();
      const call = session.view.items.find((item) =>
        item.kind === "tool" && item.name === "mcp__agent_dock__run_agents"
      )!;
      const { model: modelId } = await scratch.request("A child's task");
      assert.partialDeepStrictEqual(session.view.delegations, [{
        status: "completed",
        harness: "claude",
        modelId,
        toolId: call.id,
      }]);
      assert.match(modelId, /haiku/);
      assert.equal(timesSent("Launch", "Re A child's task"), 1);
    });

    if (harness === "oc") {
      await t.step("the connection test reports the agent, or why it does not start", async () => {
        const { version, modelCount } = await client.call("harness.test", agent);
        assert.ok(/^\d+\.\d+/.test(version!) && modelCount > 1);
        const codeOf = (change: object) =>
          client.call("harness.test", { ...agent, ...change }).catch((error: DockError) => error.problem.code);
        assert.deepEqual([await codeOf({ command: "absent" }), await codeOf({ command: "false" })], [
          "cliNotFound",
          "harnessCrashed",
        ]);
      });
    }

    const terminalCommand = harness === "gemini" && await session.call("history.terminalCommand");
    const { items, info } = session.view;
    await dock.stop();

    await t.step(
      "a restart keeps its conversation once, and its model, while a new session gets the default",
      async () => {
        await using again = await Dock.start(scratch);
        const client = await again.connect();
        const restored = await client.session(session.id);
        assert.deepEqual([restored.view.items, restored.view.info.modelId], [items, info.modelId]);
        await restored.turn("Restarted");
        assert.deepEqual([requestFor("Restarted").model, requestFor("Restarted").effort ?? "omit"], [
          chosen[1],
          info.thinkingLevel,
        ]);
        assert.deepEqual([timesSent("Restarted", '"First"'), said(restored)], [1, [...said(session), "Restarted"]]);

        const { code, last } = await runCommand(scratch, ["run", "--harness", harness, "--json", "Headless"]);
        assert.deepEqual([code, last.harness, last.result, requestFor("Headless").model], [
          0,
          harness,
          "Re Headless",
          preset[1],
        ]);
        const { entries } = await client.call("history.list", {});
        assert.deepEqual(entries.map((entry) => [entry.title, entry.harness, entry.modelId]), [[
          "Headless",
          harness,
          preset[1],
        ], ["First", harness, chosen[1]]]);
        if (!terminalCommand) return;

        const terminal = promisify(exec)(`${terminalCommand} --skip-trust -m ${preset[0]} -p Terminal`, {
          env: scratch.env,
        });
        terminal.child.stdin!.end();
        await terminal;
        await restored.turn("Back");
        assert.deepEqual(said(restored), [...said(session), "Restarted", "Terminal", "Back"]);
        assert.deepEqual([timesSent("Back", '"Terminal"'), requestFor("Back").model, restored.view.info.modelId], [
          1,
          preset[1],
          preset[1],
        ]);
      },
    );

    assert.deepEqual(configs(), configsBefore);
    await noProcessLeft(scratch.home);
  });
}
