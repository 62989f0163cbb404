/** Whether a key belongs to an input method. Safari sends the confirming Enter after composition, as code 229. */
export function isImeKey(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

/** Whether the event is that key, pressed as a command. */
export function isKey(event: KeyboardEvent, key: string): boolean {
  return event.key === key && !isImeKey(event);
}

/** The entry that an arrow, Home or End key moves to from `current`, wrapping around. */
export function entryAfterKey<Entry>(
  event: KeyboardEvent,
  entries: Entry[],
  current: number,
  direction: "horizontal" | "vertical",
): Entry | undefined {
  const [back, forward] = direction === "horizontal" ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
  const index = { [back]: current - 1, [forward]: (current + 1) % entries.length, Home: 0, End: -1 }[event.key];
  if (index === undefined || isImeKey(event)) return undefined;
  event.preventDefault();
  return entries.at(index);
}
