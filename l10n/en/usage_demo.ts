/** The titles of the earlier sessions that the demo's Usage view shows. */
export const usageDemo = [
  "Snap tiles to the grid",
  "Find the leak in the matchmaker",
  "Add undo to the brush",
  "Speed up the lobby query",
  "Review the save format",
];
