/** The scripted model's lines. Only the demo loads them. */
export const runningDemo = {
  plan: "The build takes a while, so I will leave it in the background.",
  build: "Build the player",
  started: "The build is running. Click it in the strip above the box to watch or stop it. Meanwhile, try `!ls`.",
  declined: "Understood. Nothing is built.",
};
