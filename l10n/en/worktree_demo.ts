/** The scripted model's lines. Only the demo loads them. */
export const worktreeDemo = {
  opening: "A child will try it in a worktree, so your project stays as it is.",
  name: "Door ideas",
  task: "Write down one idea for the door.",
  idea: "The door could creak as it opens.",
  done: "The idea is in the child's worktree. Open its node and press **Apply** to bring it into the project.",
  declined: "Understood. Nothing was started.",
};
