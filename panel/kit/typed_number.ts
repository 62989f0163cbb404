export interface NumberRules {
  min?: number;
  /** What it must exceed. */
  above?: number;
  max?: number;
  isWhole?: boolean;
  mayBeEmpty?: boolean;
}

export interface NumberWords {
  notSaved(typed: string): string;
  notNumber: string;
  notWhole: string;
  atLeast(min: number): string;
  above(limit: number): string;
  atMost(max: number): string;
}

/** A comma is refused, since `1,500` is two different numbers in two countries. Full-width digits are fine. */
function parse(text: string): number {
  const plain = text.normalize("NFKC").trim();
  return /^[-+]?(\d{1,15}(\.\d*)?|\.\d+)$/.test(plain) ? Number(plain) : NaN;
}

function fault(value: number, { min, above, max, isWhole }: NumberRules): ((words: NumberWords) => string) | undefined {
  if (isWhole && !Number.isInteger(value)) return (words) => words.notWhole;
  if (Number.isNaN(value)) return (words) => words.notNumber;
  if (min !== undefined && value < min) return (words) => words.atLeast(min);
  if (above !== undefined && value <= above) return (words) => words.above(above);
  if (max !== undefined && value > max) return (words) => words.atMost(max);
}

/** The number that was typed, if it meets the rules. */
export function readNumber(text: string, rules: NumberRules): number | undefined {
  const value = parse(text);
  return fault(value, rules) ? undefined : value;
}

export function whyRefused(text: string, rules: NumberRules, words: NumberWords): string | undefined {
  return rules.mayBeEmpty && !text.trim() ? undefined : fault(parse(text), rules)?.(words);
}
