import { nothing } from "lit";
import { signal } from "@lit-labs/signals";

/** Defers a module until a template first needs it: `whenLoaded(html`…`)` renders nothing until it has arrived. */
export function lazy(load: () => Promise<unknown>): (content: unknown) => unknown {
  const loaded = signal(false);
  let loading: Promise<unknown> | undefined;
  return (content) => {
    loading ??= load().then(() => loaded.set(true), () => loading = undefined);
    return loaded.get() ? content : nothing;
  };
}
