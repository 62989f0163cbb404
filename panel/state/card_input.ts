import { type Signal, signal } from "@lit-labs/signals";
import { Kept } from "./kept.ts";
import type { SessionStore } from "./session_store.ts";

/** One thing that was typed or picked; undefined until then. An element that reads it follows it. */
export interface Input<Value> {
  get(): Value | undefined;
  set(value: Value | undefined): void;
}

type ByCard = Record<string, Record<string, unknown>>;

const bySession = new WeakMap<SessionStore, Input<ByCard>>();

function inputsOf(session: SessionStore): Input<ByCard> {
  const kept = new Kept<ByCard>("cards", session.id);
  const values: Signal.State<ByCard | undefined> = signal(kept.read());
  function set(all: ByCard = {}): void {
    const open = session.approvals.get().flatMap(({ id }) => all[id] ? [[id, all[id]]] : []);
    values.set(Object.fromEntries(open));
    kept.write(Object.fromEntries(open));
  }
  session.onEvent(({ type }) => type === "approval_closed" && set(values.get()));
  return { get: () => values.get(), set };
}

/**
 * A field of a request's card. Its value, which must be JSON, outlasts the card's element, and so a visit to another
 * tab and a reload. It goes when the request closes.
 */
export function cardInput<Value>(session: SessionStore, approvalId: string, name: string): Input<Value> {
  const inputs = bySession.get(session) ?? inputsOf(session);
  bySession.set(session, inputs);
  const card = (): Record<string, unknown> | undefined => inputs.get()?.[approvalId];
  return {
    get: () => card()?.[name] as Value | undefined,
    set: (value) => inputs.set({ ...inputs.get(), [approvalId]: { ...card(), [name]: value } }),
  };
}
