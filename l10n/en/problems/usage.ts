export const usageProblems = {
  ledgerSetAside: (path: string) =>
    `The usage ledger was damaged and has been moved to ${path}. A new one is being built from the transcripts that still exist.`,
  badSplit: (typed: string, known: string) => `Usage cannot be split by "${typed}". Give --by one of: ${known}.`,
  badDay: (option: string, typed: string) => `${option} needs a day such as 2026-01-31, not "${typed}".`,
  daysReversed: (since: string, until: string) => `--since ${since} is after --until ${until}. Swap them.`,
  oneFormat: () => "Give --json or --csv, not both.",
};
