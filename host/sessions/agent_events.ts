import type { AgentEvent } from "../harnesses/harness.ts";
import { problem } from "../protocol/problem.ts";
import type { DelegationBook } from "./delegation_book.ts";
import type { EventLog } from "./event_log.ts";
import type { LiveConversation } from "./live_conversation.ts";
import type { Services } from "./services.ts";
import type { SessionMemory } from "./session_memory.ts";
import type { SessionSelection } from "./session_selection.ts";
import type { Turns } from "./turns.ts";

interface Parts {
  log: EventLog;
  memory: SessionMemory;
  conversation: Pick<LiveConversation, "add" | "needsRecording">;
  delegations: Pick<DelegationBook, "put" | "addItem">;
  selection: Pick<SessionSelection, "reported" | "switched" | "agentGone" | "publish" | "choice">;
  turns: Pick<Turns, "answered">;
}

/** Shows what an event of a session's own agent means. What it means for the life cycle is the coordinator's part. */
export function showAgentEvent(
  event: AgentEvent,
  { catalogs }: Pick<Services, "catalogs">,
  { log, memory, conversation, delegations, selection, turns }: Parts,
): void {
  switch (event.type) {
    case "item":
    case "item_removed":
    case "delta":
    case "tool_result": {
      const { delegationId } = event;
      if (delegationId === undefined) return conversation.add(event);
      return delegations.addItem({ ...event, delegationId }, { keep: conversation.needsRecording });
    }
    case "delegation":
      return delegations.put(event.delegation);
    case "retrying":
      return log.updateInfo({ problem: event.problem, isRateLimited: event.refusal === "rateLimit" || undefined });
    case "context": {
      const { tokens, window } = event;
      turns.answered();
      if (window && window !== memory.thread.contextWindow) memory.note({ thread: { contextWindow: window } });
      return selection.publish(tokens === undefined ? {} : { context: { tokens } });
    }
    case "selection":
      return selection.reported(event.selection);
    case "model_switched": {
      const last = log.view.items.at(-1);
      if (last?.kind !== "notice" || !last.problem.args.includes(event.to)) {
        const notice = problem("turnFellBack", event.from, event.to);
        conversation.add({
          type: "item",
          item: { kind: "notice", id: crypto.randomUUID(), severity: "warning", problem: notice },
        });
      }
      return selection.switched(event.to);
    }
    case "status":
      // A name that the user gave in the host outranks one that the harness makes up.
      return log.updateInfo({
        ...event.status,
        ...event.status.title && { title: memory.values.title ?? event.status.title },
      });
    case "catalog":
      return catalogs.of(memory.harness).accept(event.catalog, selection.choice.model);
    case "closed":
      selection.agentGone();
      return log.updateInfo({ mcpServers: [] });
  }
}
