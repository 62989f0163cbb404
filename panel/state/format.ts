import type { Language } from "./language.ts";

/** Making a format costs far more than using one, and lists use one for each row. */
function cached<Options, Format>(
  Maker: new (language: string, options: Options) => Format,
): (language: Language, options: Options) => Format {
  const formats = new Map<string, Format>();
  return (language, options) => {
    const key = language + JSON.stringify(options);
    if (!formats.has(key)) formats.set(key, new Maker(language, options));
    return formats.get(key)!;
  };
}

const numberFormat = cached(Intl.NumberFormat);
const dateFormat = cached(Intl.DateTimeFormat);

export function formatTokens(tokens: number, language: Language): string {
  return numberFormat(language, { notation: "compact", maximumFractionDigits: 1, useGrouping: true }).format(tokens);
}

/** The time of day, with the date unless it is today's and the year unless it is this one. */
export function formatMoment(time: number, language: Language): string {
  const [date, now] = [new Date(time), new Date()];
  const day = date.toDateString() === now.toDateString() ? {} : { month: "short", day: "numeric" } as const;
  const year = date.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return dateFormat(language, { ...day, year, hour: "numeric", minute: "2-digit" }).format(date);
}
