/** What an ordinary first view words. The other problems load when one occurs. */
export const firstViewProblems = {
  harnessNotInstalled: (harness: string) => `${harness} is not installed. Install it, or set its path in Settings.`,
};
