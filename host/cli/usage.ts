import { HarnessSet } from "../harnesses/harness_set.ts";
import { totalTokens } from "../protocol/delegation.ts";
import { describeProblem, dockError, type Problem } from "../protocol/problem.ts";
import type { Figures, Split, UsageRow } from "../protocol/usage.ts";
import { describeCost, sumFigures } from "../rules/figures.ts";
import { SettingsFile } from "../store/settings_file.ts";
import { parseDay, startOfDay } from "../usage/days.ts";
import { Indexer } from "../usage/indexer.ts";
import { Ledger } from "../usage/ledger.ts";
import { loadUsageLogs } from "../usage/logs.ts";
import { readQuickly } from "../usage/quick_reading.ts";
import { splitBy, SPLITS } from "../usage/report.ts";
import { type CliCommand, type Invocation, printJson, table } from "./invocation.ts";

const DEFAULT_DAYS = 30;
const TOKEN_KINDS = ["inputTokens", "cacheReadTokens", "cacheWriteTokens", "outputTokens"] as const;
const FIGURES = [...TOKEN_KINDS, "costUsd", "unpricedTokens"] as const;
/** A shorter first reading needs no word. */
const LONG_READING_BYTES = 50e6;

function readSplit(typed = "day"): Split {
  const splits = Object.keys(SPLITS) as Split[];
  const split = splits.find((each) => each.toLowerCase() === typed.toLowerCase().replace(/[-_]/g, ""));
  if (!split) throw dockError("badSplit", typed, splits.join(", "));
  return split;
}

/** Both days count. With neither, the last 30; with only `--until`, the 30 that end then. */
function readDays({ values }: Invocation): { since: number; until?: number } {
  const [first, last] = ["since", "until"].map((option) => {
    const typed = values[option] as string | undefined;
    const day = typed === undefined ? undefined : parseDay(typed);
    if (typed !== undefined && day === undefined) throw dockError("badDay", `--${option}`, typed);
    return day;
  });
  if (first! > last!) throw dockError("daysReversed", values.since as string, values.until as string);
  return {
    since: first ?? startOfDay(last ?? Date.now(), 1 - DEFAULT_DAYS),
    until: last === undefined ? undefined : startOfDay(last, 1),
  };
}

/** Without the noise that adding up binary fractions leaves. */
function rounded<Row extends Figures>(row: Row): Row {
  return { ...row, costUsd: Number(row.costUsd.toFixed(10)) };
}

/** A spreadsheet would run a cell that starts like a formula. */
function csvText(text: string): string {
  const inert = /^\s*[=+\-@]|^[\t\r]/.test(text) ? `'${text}` : text;
  return /[",\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

function toCsv(rows: UsageRow[]): string {
  const plain = (number: number): string => number.toFixed(10).replace(/\.?0+$/, "");
  const lines = rows.map((row) => [csvText(row.key), ...FIGURES.map((name) => plain(row[name]))]);
  return [["key", ...FIGURES], ...lines].map((cells) => cells.join(",")).join("\n");
}

async function printTable(invocation: Invocation, ledger: Ledger, split: Split, rows: UsageRow[]): Promise<void> {
  const words = (await invocation.messages()).usage;
  const total = sumFigures(rows);
  if (totalTokens(total) === 0) {
    return console.log(invocation.values["all-projects"] ? words.nothing : words.nothingHere);
  }
  const printable = (text: string): string => text.replace(/\p{Cc}/gu, " ");
  const cells = (row: UsageRow): string[] => [
    printable(row.key) || "-",
    ...TOKEN_KINDS.map((kind) => row[kind].toLocaleString("en")),
    describeCost(row, words),
    split === "session" ? printable(ledger.titleOf(row.key)).slice(0, 60) : "",
  ];
  const heads = [words.splits[split], ...TOKEN_KINDS.map((kind) => words.kinds[kind]), words.cost, ""];
  const lines = [heads, ...rows.map(cells), cells({ key: words.total, ...total })];
  console.log(table(lines, { alignsRight: (column) => column > 0 && column < heads.length - 1 }));
  if (total.unpricedTokens > 0) console.log(`\n${words.setPrices}`);
  if (Object.keys(ledger.plans()).length > 0) console.log(`\n${words.apiEquivalent}`);
}

export const command: CliCommand = {
  options: {
    "by": { type: "string" },
    "since": { type: "string" },
    "until": { type: "string" },
    "all-projects": { type: "boolean" },
    "csv": { type: "boolean" },
  },
  async run(invocation) {
    const { place: { dataDir, project, env }, values, json } = invocation;
    if (json && values.csv) throw dockError("oneFormat");
    const split = readSplit(values.by as string | undefined);
    const scope = { ...readDays(invocation), project: values["all-projects"] ? undefined : project };
    const settings = new SettingsFile(dataDir);
    settings.close();
    // Other prices than the user's would be wrong without a word.
    settings.requireReadable();

    const problems: Problem[] = [];
    const report = (problem?: Problem): void => void (problem && problems.push(problem));
    const ledger = new Ledger({ dataDir, prices: () => settings.values.prices, report });
    invocation.onExit(() => ledger.close());
    const waiting = Deno.stderr.isTerminal() && (await invocation.messages()).usage.reading;
    await new Indexer(ledger, {
      env,
      logs: () => loadUsageLogs(new HarnessSet(invocation.place, settings)),
      readAlone: readQuickly(invocation.place, settings.values),
    }).catchUp(
      (done, total) => {
        if (!waiting || total < LONG_READING_BYTES) return;
        const text = done < total ? waiting(Math.floor(100 * done / total)) : "";
        Deno.stderr.writeSync(new TextEncoder().encode(`\r\x1b[K${text}`));
      },
    );

    const rows = splitBy(split, ledger.parts(scope, { byTime: split === "day" }));
    if (json) printJson({ rows: rows.map(rounded), total: rounded(sumFigures(rows)) });
    else if (values.csv) console.log(toCsv(rows));
    else await printTable(invocation, ledger, split, rows);

    const damaged = ledger.damagedLines();
    if (damaged > 0) console.error((await invocation.messages()).usage.damaged(damaged));
    for (const problem of problems) console.error(describeProblem(await invocation.messages(), problem));
  },
};
