// A note on an approved plan becomes its last section. So the model gets it with the approval, and finds it in the
// plan's file after a compaction.
const HEADING = "\n\n## Note from the user, on approving this plan\n\n";

export function withNote(plan: string, note: string): string {
  return plan.trimEnd() + HEADING + note;
}

export function noteOn(plan: string): string | undefined {
  const at = plan.lastIndexOf(HEADING);
  return at < 0 ? undefined : plan.slice(at + HEADING.length);
}
