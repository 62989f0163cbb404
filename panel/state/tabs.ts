import type { SessionTab } from "../../host/protocol/session.ts";

/** A session that a person should come back to. */
export interface Attention {
  reason: "waiting" | "finished";
  sessionId: string;
  title: string;
}

/** The sessions that have begun to wait for an answer, or ended a turn, between two states of the tabs. */
export function attentionBetween(before: SessionTab[], after: SessionTab[]): Attention[] {
  return after.flatMap(({ id, title, activity }) => {
    const was = before.find((tab) => tab.id === id)?.activity ?? "idle";
    if (activity === was || activity === "running") return [];
    return { reason: activity === "waiting" ? "waiting" : "finished", sessionId: id, title };
  });
}

/** The tab that takes the place of a closed one. */
export function successorTab(before: SessionTab[], after: SessionTab[], closedId: string): SessionTab | undefined {
  return after[before.findIndex(({ id }) => id === closedId)] ?? after.at(-1);
}
