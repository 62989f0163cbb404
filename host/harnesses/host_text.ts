const TAGGED = /^\s*<agent-dock-(?:report|context)>/;

/** Marks the host's own words to a model, so that a transcript's reader does not show them as a prompt. */
export function hostText(kind: "report" | "context", text: string): string {
  // What is quoted inside cannot close the tag.
  return `<agent-dock-${kind}>\n${text.replaceAll(/<\/(?=agent-dock-)/gi, "<\\/")}\n</agent-dock-${kind}>`;
}

export function isHostText(text: string): boolean {
  return TAGGED.test(text);
}
