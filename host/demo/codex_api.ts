import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type ChildReply, type ChildRequest, type ChildScript, scriptedError, wordsOf } from "./child_script.ts";
import { eventStream, LoopbackApi } from "./loopback_api.ts";

interface Body {
  model: string;
  reasoning?: { effort?: string };
  input: { type: string; role?: string; content?: { text?: string; encrypted_content?: string }[]; output?: unknown }[];
  client_metadata?: Record<string, string>;
}

function describe(body: Body, headers: Headers): ChildRequest {
  const { agent_name: agent = "" } = JSON.parse(body.client_metadata?.["x-codex-turn-metadata"] ?? "{}");
  const subagent = body.client_metadata?.["x-openai-subagent"] && agent.split("/").at(-1);
  // A subagent's task comes as a message from its parent.
  const promptAt = body.input.findLastIndex(({ type, role }) =>
    role === "user" || (subagent && type === "agent_message")
  );
  const prompt = body.input[promptAt]?.content?.at(-1);
  const toolResults = body.input.slice(promptAt).filter(({ type }) => type.endsWith("_call_output"))
    .map(({ output }) => typeof output === "string" ? output : JSON.stringify(output));
  return {
    model: body.model,
    effort: body.reasoning?.effort,
    apiKey: headers.get("authorization")?.replace("Bearer ", "") ?? "",
    prompt: prompt?.text ?? prompt?.encrypted_content ?? "",
    step: toolResults.length,
    toolResults,
    body,
    subagent,
    replyId: crypto.randomUUID(),
  };
}

function toolCall({ command, write, tool, script }: ChildReply): object | undefined {
  const call_id = `call_${crypto.randomUUID()}`;
  if (script) return { type: "custom_tool_call", call_id, name: "exec", input: script };
  if (write) {
    const lines = write.content.replace(/\n$/, "").replace(/^/gm, "+");
    const input = `*** Begin Patch\n*** Add File: ${write.path}\n${lines}\n*** End Patch\n`;
    return { type: "custom_tool_call", call_id, name: "apply_patch", input };
  }
  const escalated = { cmd: command, sandbox_permissions: "require_escalated", justification: "The task needs it." };
  const call = command ? { name: "exec_command", input: escalated } : tool;
  return call &&
    {
      type: "function_call",
      call_id,
      name: call.name,
      namespace: tool?.namespace,
      arguments: JSON.stringify(call.input),
    };
}

async function* replyEvents(reply: ChildReply, id?: string): AsyncGenerator<object> {
  const done = (item: object): object => ({ type: "response.output_item.done", item });
  const message = { type: "message", role: "assistant", id: `msg_${id}`, content: [] };

  yield { type: "response.created", response: { id } };
  if (reply.thinking !== undefined) {
    const summary = reply.thinking ? [{ type: "summary_text", text: reply.thinking }] : [];
    yield done({ type: "reasoning", id: `rs_${id}`, summary });
  }
  if (reply.text) yield { type: "response.output_item.added", item: message };
  for await (const delta of wordsOf(reply)) yield { type: "response.output_text.delta", delta };
  if (reply.cut) return;
  if (reply.text) yield done({ ...message, content: [{ type: "output_text", text: reply.text }] });
  const call = toolCall(reply);
  if (call) yield done(call);
  const input_tokens_details = {
    cached_tokens: reply.cacheReadTokens ?? 0,
    cache_write_tokens: reply.cacheWriteTokens ?? 0,
  };
  const usage = { input_tokens: 1200, input_tokens_details, output_tokens: 30, total_tokens: 1230 };
  yield { type: "response.completed", response: { id, usage } };
}

/** Starts a Responses API on loopback. Where the script gives nothing, the reply is `OK`. */
export function startCodexApi(script: ChildScript): LoopbackApi<ChildRequest> {
  return new LoopbackApi<ChildRequest>(async (request, requests) => {
    if (request.method !== "POST" || !request.url.endsWith("/v1/responses")) return new Response(null, { status: 404 });
    const seen = describe(await request.json(), request.headers);
    requests.push(seen);
    const reply = await script(seen) ?? { text: "OK" };
    const response = reply.status ? scriptedError(reply.status) : eventStream(replyEvents(reply, seen.replyId));
    for (const [name, value] of Object.entries(reply.headers ?? {})) response.headers.set(name, value);
    return response;
  });
}

/** Points the Codex of a scratch HOME at a scripted API and at nothing else. Returns the variables that it needs. */
export function configureCodex(home: string, url: string, model?: string): Record<string, string> {
  mkdirSync(join(home, ".codex"), { recursive: true });
  writeFileSync(
    join(home, ".codex/config.toml"),
    `# A scripted API on loopback
${model ? `model = ${JSON.stringify(model)}` : ""}
model_provider = "scripted"
chatgpt_base_url = "${url}"
features = { plugins = false, apps = false }

[model_providers.scripted]
name = "Scripted"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "OPENAI_API_KEY"
request_max_retries = 0
stream_max_retries = 1
`,
  );
  return { OPENAI_API_KEY: "scripted-key" };
}
