import type { DockStore } from "../state/dock_store.ts";

/** Shares the connection's one list of watched paths among the windows. */
export class FileWatcher {
  readonly #watches = new Map<object, { paths: string[]; onChange(path: string): void }>();

  constructor(private readonly store: DockStore) {
    store.onMessage((message) => {
      if (message.type === "hello") this.#subscribe();
      for (const { paths, onChange } of this.#watches.values()) {
        // Anything may have changed while the connection was down.
        if (message.type === "hello") paths.forEach((path) => onChange(path));
        if (message.type === "file_changed" && paths.includes(message.path)) onChange(message.path);
      }
    });
  }

  /** Replaces what `owner` watches. Read the paths after this has resolved, and no change is missed. */
  watch(owner: object, paths: string[], onChange: (path: string) => void): Promise<void> {
    this.#watches.set(owner, { paths, onChange });
    return this.#subscribe();
  }

  #subscribe(): Promise<void> {
    return this.store.run("files.watch", { paths: [...this.#watches.values()].flatMap(({ paths }) => paths) });
  }
}
