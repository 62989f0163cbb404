import { setTimeout as delay } from "node:timers/promises";
import { eventStream, LoopbackApi } from "./loopback_api.ts";

interface Block {
  type: string;
  text?: string;
  content?: string | Block[];
  is_error?: boolean;
}

interface Body {
  model: string;
  stream?: boolean;
  system?: string | Block[];
  messages: { role: string; content: string | Block[] }[];
  tools?: { name: string }[];
  output_config?: { effort?: string };
}

/** One model call, as the API saw it. */
export interface ClaudeRequest {
  model: string;
  effort?: string;
  /** Set on a subagent's calls. */
  agentId?: string;
  system: string;
  tools: string[];
  /** The latest user text that is no system reminder. */
  prompt: string;
  /** How many replies the model has given since that prompt. */
  step: number;
  /** The results of the last reply's tool calls. */
  toolResults: { text: string; isError: boolean }[];
  body: Body;
  /** The id of the message that answers it. */
  replyId: string;
  /** The tokens that the reply has reported so far; absent after an HTTP error. */
  usage?: ClaudeUsage;
}

export interface ClaudeUsage {
  inputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  outputTokens: number;
}

export interface ClaudeReply {
  thinking?: string;
  text?: string;
  tools?: { name: string; input: Record<string, unknown> }[];
  /** A web search that the API itself runs, before the text. */
  search?: { query: string; results: { title: string; url: string }[] };
  /** Answers with this HTTP error in place of a message. */
  status?: number;
  headers?: Record<string, string>;
  /** The pause between streamed words. */
  wordDelayMs?: number;
  /** Keeps the stream open after the text until this settles. */
  hold?: Promise<unknown>;
  /** Ends the stream after the text, without finishing the message. */
  cut?: boolean;
  /** In place of `tool_use` or `end_turn`. */
  stopReason?: "refusal" | "max_tokens";
  /** Why it refuses. For some, such as `cyber`, the CLI tries again on another model. */
  refusalCategory?: string;
  inputTokens?: number;
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
  outputTokens?: number;
  /** Gives the input tokens only at the reply's end, as some gateways do. */
  countsLate?: boolean;
  /** The name under which the model answers, where that is not the one asked for. */
  model?: string;
}

export type ClaudeScript = (request: ClaudeRequest) => ClaudeReply | undefined | Promise<ClaudeReply | undefined>;

const INPUT_TOKENS = 1200;
const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

const blocksOf = (content: string | Block[] = []): Block[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;
const textOf = (content?: string | Block[]): string => blocksOf(content).map((block) => block.text ?? "").join("\n");
const newId = (prefix: string): string => `${prefix}_${crypto.randomUUID().replaceAll("-", "")}`;

function typedText({ role, content }: Body["messages"][number]): string | undefined {
  if (role !== "user" || blocksOf(content).at(-1)?.text?.trim() === "Tool loaded.") return undefined;
  const typed = (text = ""): boolean =>
    text !== "" && (!text.startsWith("<system-reminder>") || text.includes("<task-notification>"));
  return blocksOf(content).findLast((block) => typed(block.text))?.text;
}

function describe(body: Body, headers: Headers): ClaudeRequest {
  const { messages } = body;
  const promptAt = messages.findLastIndex(typedText);
  const sinceReply = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  return {
    model: body.model,
    effort: body.output_config?.effort,
    agentId: headers.get("x-claude-code-agent-id") ?? undefined,
    system: textOf(body.system),
    tools: body.tools?.map(({ name }) => name) ?? [],
    prompt: promptAt < 0 ? "" : typedText(messages[promptAt]!)!.trim(),
    step: messages.slice(promptAt + 1).filter(({ role }) => role === "assistant").length,
    toolResults: sinceReply.flatMap(({ content }) => blocksOf(content))
      .filter(({ type }) => type === "tool_result")
      .map((block) => ({ text: textOf(block.content), isError: block.is_error ?? false })),
    body,
    replyId: newId("msg"),
  };
}

function usageOf(reply: ClaudeReply, outputTokens: number): ClaudeUsage {
  const { inputTokens = INPUT_TOKENS, cacheReadTokens = 0, cacheWriteTokens = 0 } = reply;
  return { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens };
}

const wireUsage = (usage: ClaudeUsage): object => ({
  input_tokens: usage.inputTokens,
  cache_read_input_tokens: usage.cacheReadTokens,
  cache_creation_input_tokens: usage.cacheWriteTokens,
  output_tokens: usage.outputTokens,
});

function emptyMessage(id: string, model: string, usage: ClaudeUsage): object {
  return { id, type: "message", role: "assistant", model, content: [], stop_reason: null, usage: wireUsage(usage) };
}

function wholeMessage(id: string, model: string, reply: ClaudeReply): Response {
  return Response.json({
    ...emptyMessage(id, model, usageOf(reply, 1)),
    content: [{ type: "text", text: reply.text ?? "OK" }],
    stop_reason: reply.stopReason ?? "end_turn",
  });
}

async function* replyEvents(request: ClaudeRequest, reply: ClaudeReply): AsyncGenerator<object> {
  let index = -1;
  const start = (content_block: object): object => ({ type: "content_block_start", index: ++index, content_block });
  const add = (delta: object): object => ({ type: "content_block_delta", index, delta });
  const stop = (): object => ({ type: "content_block_stop", index });

  request.usage = usageOf(reply.countsLate ? { inputTokens: 0 } : reply, 1);
  yield { type: "message_start", message: emptyMessage(request.replyId, reply.model ?? request.model, request.usage) };
  if (reply.thinking) {
    yield start({ type: "thinking", thinking: "", signature: "" });
    yield add({ type: "thinking_delta", thinking: reply.thinking });
    yield add({ type: "signature_delta", signature: "scripted" });
    yield stop();
  }
  if (reply.search) {
    const id = newId("srvtoolu");
    yield start({ type: "server_tool_use", id, name: "web_search", input: {} });
    yield add({ type: "input_json_delta", partial_json: JSON.stringify({ query: reply.search.query }) });
    yield stop();
    const content = reply.search.results.map((result) => ({
      type: "web_search_result",
      encrypted_content: "",
      ...result,
    }));
    yield start({ type: "web_search_tool_result", tool_use_id: id, content });
    yield stop();
  }
  const words = reply.text?.split(/(?<=[\s、。])/) ?? [];
  if (reply.text) yield start({ type: "text", text: "" });
  for (const word of words) {
    if (reply.wordDelayMs) await delay(reply.wordDelayMs);
    yield add({ type: "text_delta", text: word });
  }
  await reply.hold;
  if (reply.cut) return;
  if (reply.text) yield stop();
  for (const { name, input } of reply.tools ?? []) {
    yield start({ type: "tool_use", id: newId("toolu"), name, input: {} });
    yield add({ type: "input_json_delta", partial_json: JSON.stringify(input) });
    yield stop();
  }
  const stop_reason = reply.stopReason ?? (reply.tools?.length ? "tool_use" : "end_turn");
  request.usage = usageOf(reply, reply.outputTokens ?? words.length + 20);
  const usage = reply.countsLate ? wireUsage(request.usage) : { output_tokens: request.usage.outputTokens };
  const stop_details = reply.refusalCategory && { type: "refusal", category: reply.refusalCategory };
  yield { type: "message_delta", delta: { stop_reason, stop_details }, usage };
  yield { type: "message_stop" };
}

/** Starts a Messages API on loopback. Where the script gives nothing, the reply is `OK`. */
export function startClaudeApi(script: ClaudeScript): LoopbackApi<ClaudeRequest> {
  return new LoopbackApi<ClaudeRequest>(async (request, requests) => {
    const { pathname } = new URL(request.url);
    if (pathname.endsWith("/count_tokens")) return Response.json({ input_tokens: INPUT_TOKENS });
    if (!pathname.endsWith("/v1/messages")) return new Response(null, { status: 404 });

    const body: Body = await request.json();
    // The CLI checks a full model id with a tiny call of its own, which is no turn.
    if (!body.stream && !body.tools) return wholeMessage(newId("msg"), body.model, {});

    const seen = describe(body, request.headers);
    requests.push(seen);
    const reply = await script(seen) ?? { text: "OK" };
    if (reply.status) {
      const error = { type: ERROR_TYPES[reply.status] ?? "api_error", message: `Scripted ${reply.status}` };
      return Response.json({ type: "error", error }, { status: reply.status, headers: reply.headers });
    }
    if (!body.stream) {
      seen.usage = usageOf(reply, 1);
      return wholeMessage(seen.replyId, body.model, reply);
    }
    const response = eventStream(replyEvents(seen, reply));
    for (const [name, value] of Object.entries(reply.headers ?? {})) response.headers.set(name, value);
    return response;
  });
}

/** The variables that point Claude Code at a scripted API and at nothing else. */
export function claudeApiEnv(url: string): Record<string, string> {
  return { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "scripted-key", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" };
}
