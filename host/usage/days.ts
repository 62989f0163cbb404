/** The first moment of the local day that lies `days` from a time's own. */
export function startOfDay(time: number, days = 0): number {
  const date = new Date(time);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + days).getTime();
}

/** A time's local day, as `2026-01-31`. */
export function dayOf(time: number): string {
  const date = new Date(time);
  const twoDigits = (number: number): string => String(number).padStart(2, "0");
  return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
}

/** The first moment of a local day written as `2026-01-31`, `2026/1/31` or `20260131`. Nothing for any other text. */
export function parseDay(text: string): number | undefined {
  const match = /^(\d{4})[-/](\d\d?)[-/](\d\d?)$/.exec(text.trim()) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(text.trim());
  const [year = NaN, month = NaN, day = NaN] = match?.slice(1).map(Number) ?? [];
  const date = new Date(year, month - 1, day);
  return date.getFullYear() === year && date.getMonth() === month - 1 ? date.getTime() : undefined;
}
