/** The dialogs and menu actions, which the first view does without. */
export function loadActions(): Promise<typeof import("./session_actions.ts")> {
  return import("./session_actions.ts");
}
