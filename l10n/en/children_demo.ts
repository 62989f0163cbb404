/** The scripted models' lines in the scene with children. Only the demo loads them. */
export const childrenDemo = {
  opening: "I'll ask each installed harness. A card shows where each child will run, and you can change it there.",
  summary: (harness: string) => `A second opinion on the door script, from ${harness}.`,
  name: (harness: string) => `${harness} review`,
  task: "Review the door script and name one thing to improve. Change nothing.",
  reviews: {
    claude: "The door's speed is a bare number. Make it a `[SerializeField]`, so that designers can tune it.",
    codex: "`Update` runs on every frame, even while the door is at rest. A coroutine would do less work.",
    gemini: "Nothing stops the door from being opened twice. Keep its state in an enum and check that first.",
  },
  closing: "The reviews are in. Each line names the model that the child really ran on.",
  declined: "Understood. No child was launched.",
};
