// Measures the built product from outside, and ends with status 1 if a budget is missed.
import { availableParallelism, cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { changes } from "./changes.ts";
import { completion } from "./completion.ts";
import { costlyText } from "./costly_text.ts";
import { type Figure, isMet, toTable } from "./figure.ts";
import { history } from "./history.ts";
import { startup } from "./startup.ts";
import { streaming } from "./streaming.ts";
import { usage } from "./usage.ts";

const GROUPS: Record<string, (runs: number) => Promise<Figure[]>> = {
  startup,
  history,
  streaming,
  costlyText,
  completion,
  changes,
  usage,
};

function refuse(reason: string): never {
  console.error(`${reason}\nUsage: npm run bench -- [--runs N] [--json] [${Object.keys(GROUPS).join("] [")}]`);
  Deno.exit(2);
}

function readArguments() {
  try {
    const options = { runs: { type: "string", default: "5" }, json: { type: "boolean" } } as const;
    return parseArgs({ args: Deno.args, options, allowPositionals: true });
  } catch (error) {
    refuse((error as Error).message);
  }
}

const { values, positionals } = readArguments();
if (!/^[1-9]\d*$/.test(values.runs)) refuse(`--runs needs a whole number above 0, not "${values.runs}".`);
for (const name of positionals) if (!Object.hasOwn(GROUPS, name)) refuse(`There is no group "${name}".`);
if (Deno.build.os !== "linux") refuse("The benchmark reads /proc, so it runs on Linux only.");

const machine = `${availableParallelism()} cores of ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)} at the start`;
const figures: Figure[] = [];
for (const name of positionals.length > 0 ? positionals : Object.keys(GROUPS)) {
  console.error(`Measuring ${name}…`);
  // A group that fails must not cost the figures of the others.
  figures.push(
    ...await GROUPS[name](Number(values.runs)).catch((error) => {
      console.error(error);
      Deno.exitCode = 1;
      return [];
    }),
  );
}
console.log(values.json ? JSON.stringify({ machine, figures }) : `${machine}\n\n${toTable(figures)}`);
Deno.exit(figures.every(isMet) ? Deno.exitCode : 1);
