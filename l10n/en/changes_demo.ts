/** The scripted model's lines. Only the demo loads them. */
export const changesDemo = {
  plan: "The door needs a flag, and a key to clear it.",
  done: "The door is locked until the key is picked up. Open **Changes**, above the box, to review or revert that.",
  declined: "Understood. The door stays as it is.",
};
