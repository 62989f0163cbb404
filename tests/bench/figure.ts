/** One row of the report. */
export interface Figure {
  name: string;
  unit: string;
  samples: number[];
  /** The median must not exceed this. */
  budget?: number;
}

export function percentile(samples: number[], share: number) {
  if (samples.length === 0) throw new Error("Nothing was measured");
  return samples.toSorted((a, b) => a - b)[Math.ceil(share * samples.length) - 1];
}

export const median = (samples: number[]) => percentile(samples, 0.5);

export async function repeat<Result>(runs: number, measure: () => Promise<Result>) {
  const results: Result[] = [];
  while (results.length < runs) results.push(await measure());
  return results;
}

export async function timed(action: () => Promise<unknown>) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** Makes figures from the fields of each run's result. */
export function figuresOf<Run extends Record<string, number>>(runs: Run[]) {
  return (field: keyof Run, name: string, unit: string, budget?: number): Figure => ({
    name,
    unit,
    budget,
    samples: runs.map((run) => run[field]),
  });
}

export const isMet = ({ samples, budget = Infinity }: Figure) => median(samples) <= budget;

export function toTable(figures: Figure[]) {
  const show = (value: number) =>
    value.toLocaleString("en", { maximumFractionDigits: value < 2 ? 2 : value < 10 ? 1 : 0 });
  const rows = figures.map((figure) => {
    const { name, unit, samples, budget } = figure;
    const [least, most] = [show(Math.min(...samples)), show(Math.max(...samples))];
    const spread = least === most ? "" : ` (${least}–${most})`;
    const verdict = budget === undefined ? "" : `${show(budget)}${isMet(figure) ? "" : ", **missed**"}`;
    return `| ${name}${unit && `, ${unit}`} | ${show(median(samples))}${spread} | ${verdict} |`;
  });
  return ["| Measure | Median (min–max) | Budget |", "| --- | --- | --- |", ...rows].join("\n");
}
