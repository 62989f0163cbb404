import type * as z from "zod/mini";

/** What a schema wanted, in a notation that needs no translation, such as `boolean` or `"en" | "ja"`. */
export function describeIssue(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case "invalid_type":
      return issue.expected;
    case "invalid_value":
      return issue.values.map((value) => JSON.stringify(value)).join(" | ");
    case "too_small":
      return `${issue.inclusive ? "≥" : ">"} ${issue.minimum}`;
    case "too_big":
      return `${issue.inclusive ? "≤" : "<"} ${issue.maximum}`;
    case "invalid_format":
      return issue.format === "regex" ? `${issue.pattern}` : issue.format;
    case "unrecognized_keys":
      return issue.keys.map((key) => `≠ ${JSON.stringify(key)}`).join(", ");
    default:
      return issue.code;
  }
}
