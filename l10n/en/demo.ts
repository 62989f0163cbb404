/** The scripted model's lines. Only the demo loads them. */
export const demo = {
  thinking: "The project is small, so a short table and one code sample will do.",
  tour: `## A small Unity project

This reply comes from a **scripted model**, through the real CLI. Nothing is billed.

| Place | What it holds |
| --- | --- |
| \`Assets\` | the scripts |
| \`NOTES.md\` | the to-do list |

A door turns a little on every frame:

\`\`\`csharp
void Update()
{
    transform.Rotate(Vector3.up, speed * Time.deltaTime);
}
\`\`\`

Pick another model or harness in the header and ask again: the status line shows which one ran.`,
  reading: "I'll read the notes first.",
  note: "Give the door a creak",
  edited: "The to-do is now in `NOTES.md`.",
  editDenied: "Understood. The notes stay as they are.",
  delegating: "I'll split this three ways, each on the model that it needs.",
  delegated: "All three have reported. Open a node to see what it ran on, and why.",
  delegates: {
    find: {
      name: "Find door scripts",
      task: "List the scripts that move the door.",
      report: "One script moves the door, and nothing else refers to it.",
    },
    plan: {
      name: "Plan a lock",
      task: "Plan how the door could be locked.",
      report: "Add a locked flag, check it before opening, and clear it when the player picks up the key.",
    },
    review: {
      name: "Review the notes",
      task: "Check the notes against the project.",
      report: "The notes match the project: the door exists, and no finished task is missing.",
    },
  },
  handOver: {
    opening:
      "I'll read the notes, and then the scripted API will refuse me. Its notice offers each other harness that is installed.",
    goingOn:
      "I have the conversation so far, and the notes that Claude Code read. Pick Claude Code in the header to go back: it gets only what it missed.",
    claudeOnly: "This scene starts on Claude Code. Pick it in the header, or ask me for a tour of the project.",
  },
  offScript: "This demo's model is scripted, so it knows only the suggested prompts. Start a new session to see them.",
};
