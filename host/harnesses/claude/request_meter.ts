import type { SDKAssistantMessage, SDKPartialAssistantMessage } from "@anthropic-ai/claude-agent-sdk";
import type { AgentEvent, ModelRequest } from "../harness.ts";
import { type ApiUsage, contextTokensOf, SYNTHETIC_MODEL, usageOf } from "./transcript/entry.ts";

type Asker = Pick<ModelRequest, "thinkingLevel" | "delegationId"> & { modelId?: string };

/** An API may answer under a longer name than it was asked for, such as a dated one. */
function requestOf({ id, model }: { id: string; model: string }, usage: ApiUsage, asker: Asker): AgentEvent {
  const { modelId = model, thinkingLevel, delegationId } = asker;
  const asAsked = model.startsWith(modelId);
  const request = { id, modelId: asAsked ? modelId : model, usage: usageOf(usage), delegationId };
  return { type: "request", request: asAsked ? { ...request, thinkingLevel } : request };
}

/** Tells of each model request that a CLI's messages show, and of how full they leave the agent's own context. */
export class RequestMeter {
  #streaming?: { id: string; model: string; usage: ApiUsage };

  reply({ message, error }: SDKAssistantMessage, asker: Asker): AgentEvent[] {
    if (error || message.model === SYNTHETIC_MODEL) return [];
    const usage = this.#streaming?.id === message.id ? this.#streaming.usage : message.usage;
    return this.#events(message, usage, asker);
  }

  /** A reply's output is counted only at its end, and by some gateways its input too. */
  streamed({ event }: SDKPartialAssistantMessage, asker: Asker): AgentEvent[] {
    if (event.type === "message_start") {
      const { id, model, usage } = event.message;
      this.#streaming = { id, model, usage };
      return [requestOf(event.message, usage, asker)];
    }
    if (event.type !== "message_delta" || !this.#streaming) return [];
    const counted = Object.entries(event.usage).filter(([, count]) => count);
    this.#streaming.usage = { ...this.#streaming.usage, ...Object.fromEntries(counted) };
    return this.#events(this.#streaming, this.#streaming.usage, asker);
  }

  #events(reply: { id: string; model: string }, usage: ApiUsage, asker: Asker): AgentEvent[] {
    const request = requestOf(reply, usage, asker);
    return asker.delegationId ? [request] : [request, { type: "context", tokens: contextTokensOf(usage) || undefined }];
  }
}
