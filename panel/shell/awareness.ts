import type { DockStore } from "../state/dock_store.ts";
import { type Attention, attentionBetween } from "../state/tabs.ts";

function notify(store: DockStore, { reason, sessionId, title }: Attention): void {
  const words = store.messages.get()!.shell;
  const notification = new Notification(title || words.untitled, { body: words.notification[reason], tag: sessionId });
  notification.onclick = () => {
    globalThis.focus();
    store.openSession(sessionId);
    notification.close();
  };
}

/** Keeps the page's title and its badge current, and notifies while the page is hidden. For the standalone page. */
export function watchAttention(store: DockStore): void {
  let tabsBefore = store.host.get()!.tabs;
  let hasAsked = false;

  function update(): void {
    const { tabs, project } = store.host.get()!;
    const calling = tabs.filter(({ activity, unread }) => activity === "waiting" || unread).length;
    document.title = `${calling > 0 ? `(${calling}) ` : ""}${project.name} – ${store.messages.get()!.shell.product}`;

    const attentions = attentionBetween(tabsBefore, tabs);
    tabsBefore = tabs;
    if (!store.settings.get().notifications || !("Notification" in globalThis)) return;
    // The browser's question makes sense to a person once there is a turn to wait for.
    if (!hasAsked && Notification.permission === "default" && tabs.some(({ activity }) => activity === "running")) {
      hasAsked = true;
      Notification.requestPermission();
    }
    if (document.hidden && Notification.permission === "granted") attentions.forEach((each) => notify(store, each));
  }

  store.onMessage(({ type }) => (type === "state" || type === "hello") && update());
  update();
}
