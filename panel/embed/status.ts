import { computed, Signal, signal } from "@lit-labs/signals";
import type { Figures } from "../../host/protocol/usage.ts";
import { describeCost } from "../../host/rules/figures.ts";
import type { DockStore } from "../state/dock_store.ts";
import type { Status } from "./types/elements.d.ts";

/** The ledger changes with every request, and a report adds up a month of it. */
const SPEND_AT_MOST_EVERY_MS = 2000;
/** Midnight, and what is spent in a terminal, come with no word from the host. */
const SPEND_AT_LEAST_EVERY_MS = 300_000;

function statusOf(store: DockStore, today: Figures | undefined): Status {
  const [info, t, host] = [store.session.get()?.info.get(), store.messages.get(), store.host.get()];
  const count = (activity: string): number => host?.tabs.filter((tab) => tab.activity === activity).length ?? 0;
  return {
    model: info && (info.modelId || info.model || t?.shell.cliDefault(store.catalogOf(info.harness).cliDefaultModelId)),
    running: count("running"),
    waiting: count("waiting"),
    today: today && t &&
      { costUsd: today.costUsd, unpricedTokens: today.unpricedTokens, text: describeCost(today, t.usage) },
  };
}

async function followSpend(
  store: DockStore,
  today: Signal.State<Figures | undefined>,
  stop: AbortSignal,
): Promise<void> {
  let last: { revision?: number; at: number } | undefined;
  while (!stop.aborted) {
    const revision = store.host.get()?.usage?.revision;
    if (!last || revision !== last.revision || Date.now() - last.at > SPEND_AT_LEAST_EVERY_MS) {
      last = { revision, at: Date.now() };
      const asking = store.call("usage.report", { period: "today", allProjects: true });
      today.set(await asking.then(({ totals }) => totals.today, () => undefined));
    }
    await new Promise((resolve) => setTimeout(resolve, SPEND_AT_MOST_EVERY_MS));
  }
}

export function watchStatus(store: DockStore, listener: (status: Status) => void, stop: AbortSignal): void {
  const today = signal<Figures | undefined>(undefined);
  const status = computed(() => statusOf(store, today.get()));
  const watcher = new Signal.subtle.Watcher(() => queueMicrotask(tell));
  let told: string | undefined;

  function tell(): void {
    if (stop.aborted) return watcher.unwatch(status);
    const now = status.get();
    watcher.watch();
    if (JSON.stringify(now) === told) return;
    told = JSON.stringify(now);
    listener(now);
  }

  watcher.watch(status);
  tell();
  followSpend(store, today, stop);
}
