import type { ConsoleEntry } from "../../host/protocol/editor.ts";
import { consoleText, isCompileError, isRuntimeError } from "../../host/rules/console_text.ts";
import type { Messages } from "../../l10n/en.ts";

type Words = Messages["editor"]["unity"];

export interface Chip {
  label: string;
  text: string;
}

// A chip's first lines tell the model what it holds. They also tell a page, after any reload, which chips are these.
const HEADINGS = {
  compile: "Unity's compile errors:\n",
  runtime: "Unity's runtime errors:\n",
  entry: "From Unity's Console:\n",
};
const OUT_OF_DATE = "This is out of date: Unity's Console has changed since it was attached.\n";

export type ErrorGroup = "compile" | "runtime";
const GROUPS = { compile: isCompileError, runtime: isRuntimeError };

/** A chip of all the errors of one group, if it has any. */
export function groupChip(group: ErrorGroup, entries: ConsoleEntry[], words: Words): Chip | undefined {
  const errors = entries.filter(GROUPS[group]);
  const label = group === "compile" ? words.errorsLabel : words.runtimeErrorsLabel;
  return errors.length > 0 ? { label, text: HEADINGS[group] + consoleText(errors) } : undefined;
}

/** An entry's file name and line. */
export function placeOf({ path, line }: ConsoleEntry): string {
  return [path?.split("/").at(-1), line].filter(Boolean).join(":");
}

export function entryChip(entry: ConsoleEntry): Chip {
  const kind = entry.code || entry.message.split(/[:\n]/)[0]!.slice(0, 40).toWellFormed();
  return { label: `${kind} ${placeOf(entry)}`.trim(), text: HEADINGS.entry + consoleText([entry]) };
}

/** What a chip was made from, where that was the Console. */
export function originOf({ text }: Chip): keyof typeof HEADINGS | undefined {
  const start = text.startsWith(OUT_OF_DATE) ? OUT_OF_DATE.length : 0;
  return (["compile", "runtime", "entry"] as const).find((origin) => text.startsWith(HEADINGS[origin], start));
}

export function outOfDate({ label = "", text }: { label?: string; text: string }, words: Words): Chip {
  return { label: words.outOfDate + label, text: OUT_OF_DATE + text };
}

/** An error that goes on repeating is the same error. */
const withoutCounts = (text: string): string => text.replace(/ \(\d+ times\)$/gm, "");

/** The chip, marked or not by whether the Console still says the same. It is the same object if it was right. */
export function reviewed<Each extends Chip>(chip: Each, entries: ConsoleEntry[], words: Words): Each {
  const origin = originOf(chip);
  if (!origin) return chip;
  const isMarked = chip.text.startsWith(OUT_OF_DATE);
  const text = chip.text.slice(isMarked ? OUT_OF_DATE.length : 0);
  const current = origin === "entry" ? entries.map(entryChip) : [groupChip(origin, entries, words)];
  const same = current.find((each) => each && withoutCounts(each.text) === withoutCounts(text));
  if (same) return isMarked ? { ...chip, label: same.label, text } : chip;
  return isMarked ? chip : { ...chip, ...outOfDate(chip, words) };
}
