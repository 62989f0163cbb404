import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type ChildReply, type ChildRequest, type ChildScript, scriptedError, wordsOf } from "./child_script.ts";
import { eventStream, LoopbackApi } from "./loopback_api.ts";

interface Body {
  contents: { role: string; parts: { text?: string; functionResponse?: { response: unknown } }[] }[];
}

/** Answers each of the CLI's side calls: choosing a model under `auto`, and deciding who speaks next. */
const SIDE_ANSWER = JSON.stringify({
  complexity_reasoning: "Scripted",
  complexity_score: 1,
  reasoning: "Scripted",
  model_choice: "flash",
  next_speaker: "user",
});

function describe(model: string, body: Body, headers: Headers): ChildRequest {
  const parts = body.contents.filter(({ role }) => role === "user").flatMap(({ parts }) => parts);
  const promptAt = parts.findLastIndex(({ text }) => text && !/^\s*(<system|\[?System:)/i.test(text));
  const toolResults = parts.slice(promptAt).flatMap(({ functionResponse: result }) =>
    result ? [JSON.stringify(result.response)] : []
  );
  const apiKey = headers.get("x-goog-api-key") ?? "";
  return { model, apiKey, prompt: parts[promptAt]?.text ?? "", step: toolResults.length, toolResults, body };
}

function chunk(part: object): object {
  return { candidates: [{ content: { role: "model", parts: [part] } }] };
}

function lastChunk(part: object, finishReason = "STOP"): object {
  const usageMetadata = { promptTokenCount: 1200, candidatesTokenCount: 30, totalTokenCount: 1230 };
  return { candidates: [{ content: { role: "model", parts: [part] }, finishReason }], usageMetadata };
}

function functionCall({ command, write, tool }: ChildReply): object | undefined {
  if (command) return { name: "run_shell_command", args: { command } };
  if (write) return { name: "write_file", args: { file_path: write.path, content: write.content } };
  return tool && { name: tool.name, args: tool.input };
}

async function* replyEvents(reply: ChildReply): AsyncGenerator<object> {
  if (reply.thinking) yield chunk({ text: `**Thinking** ${reply.thinking}`, thought: true });
  for await (const text of wordsOf(reply)) yield chunk({ text });
  if (reply.cut) return;
  const call = functionCall(reply);
  yield lastChunk(call ? { functionCall: call } : { text: "" }, reply.finishReason);
}

/** Starts a Gemini API on loopback. Where the script gives nothing, the reply is `OK`. */
export function startGeminiApi(script: ChildScript): LoopbackApi<ChildRequest> {
  return new LoopbackApi<ChildRequest>(async (request, requests) => {
    const [, model = "", method] = /\/models\/(.+):(\w+)$/.exec(new URL(request.url).pathname) ?? [];
    if (method === "countTokens") return Response.json({ totalTokens: 1200 });
    if (method === "generateContent") return Response.json(lastChunk({ text: SIDE_ANSWER }));
    if (method !== "streamGenerateContent") return new Response(null, { status: 404 });
    const seen = describe(decodeURIComponent(model), await request.json(), request.headers);
    requests.push(seen);
    const reply = await script(seen) ?? { text: "OK" };
    return reply.status ? scriptedError(reply.status) : eventStream(replyEvents(reply));
  });
}

/** Points the Gemini CLI of a scratch HOME at a scripted API and at nothing else. Returns the variables that it needs. */
export function configureGemini(home: string, url: string, model?: string): Record<string, string> {
  const settings = {
    security: { auth: { selectedType: "gemini-api-key" } },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
    ...model && { model: { name: model } },
  };
  mkdirSync(join(home, ".gemini"), { recursive: true });
  writeFileSync(join(home, ".gemini/settings.json"), JSON.stringify(settings));
  return { GEMINI_API_KEY: "scripted-key", GOOGLE_GEMINI_BASE_URL: url };
}
