import assert from "node:assert/strict";
import { join } from "node:path";
import { ASKING_SERVER } from "../support/asking_server.ts";
import { calling, obey, userSettings } from "../support/claude_scripts.ts";
import { Dock } from "../support/dock.ts";
import { Scratch, until, write } from "../support/scratch.ts";

Deno.test("an MCP server's request for input is put to the user, and gets typed values back", async (t) => {
  using scratch = new Scratch(obey);
  write(join(scratch.root, "server.cjs"), ASKING_SERVER);
  write(join(scratch.home, ".claude.json"), {
    mcpServers: { desk: { command: "node", args: [join(scratch.root, "server.cjs")], alwaysLoad: true } },
  });
  userSettings(scratch, { permissions: { allow: ["mcp__desk"] } });
  await using dock = await Dock.start(scratch);
  const session = await (await dock.connect()).session();
  await session.call("session.warm");
  await until(() => session.view.info.mcpServers[0]?.status === "connected");

  async function elicited(input, ...answerers) {
    const turn = session.turn(calling({ name: "mcp__desk__ask", input }));
    for (const answerTo of answerers) {
      const { id, request } = await session.approval();
      await session.call("session.answer", { approvalId: id, answer: answerTo(request) });
    }
    await turn;
    return JSON.parse(scratch.api.requests.at(-1).toolResults[0].text);
  }
  const replying = (...texts) => ({ questions, server }) => {
    assert.equal(server, "desk");
    assert.equal(questions.length, texts.length);
    return {
      decision: "reply",
      answers: Object.fromEntries(questions.map(({ question }, at) => [question, texts[at]])),
    };
  };
  const properties = {
    target: { type: "string", enum: ["iOS", "WebGL"] },
    count: { type: "integer" },
    clean: { type: "boolean" },
    note: { type: "string" },
  };
  const form = { message: "Build?", requestedSchema: { type: "object", properties, required: ["target", "count"] } };

  await t.step("a form, where a value of the wrong type is asked for again", async () => {
    assert.deepEqual(await elicited(form, replying("WebGL", "three", "false", ""), replying("３")), {
      action: "accept",
      content: { target: "WebGL", count: 3, clean: false },
    });
  });

  await t.step("skipped", async () => {
    assert.deepEqual(await elicited(form, () => ({ decision: "deny" })), { action: "decline" });
  });

  await t.step("an address to visit", async () => {
    const visit = { mode: "url", message: "Sign in", url: "http://127.0.0.1/login", elicitationId: "login" };
    const answer = await elicited(visit, ({ input }) => ({ decision: input.url === visit.url && "allow" }));
    assert.deepEqual(answer, { action: "accept" });
  });

  await t.step("a confirmation", async () => {
    const confirmation = { message: "Sure?", requestedSchema: { type: "object", properties: {} } };
    const { action } = await elicited(
      confirmation,
      ({ input }) => ({ decision: input.message === "Sure?" && "allow" }),
    );
    assert.equal(action, "accept");
  });
});
