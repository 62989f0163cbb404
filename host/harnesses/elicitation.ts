import type { Answer, ApprovalRequest, Question } from "../protocol/approvals.ts";

type Value = string | number | boolean | string[];

interface Choices {
  enum?: string[];
  oneOf?: { const: string; title?: string }[];
  anyOf?: { const: string; title?: string }[];
}

/** One field of a form. MCP allows only these flat types. */
interface Field extends Choices {
  type?: "string" | "number" | "integer" | "boolean" | "array";
  title?: string;
  description?: string;
  items?: Choices;
}

interface Form {
  properties?: Record<string, Field>;
  required?: string[];
}

interface ElicitationRequest {
  serverName: string;
  message: string;
  url?: string;
  requestedSchema?: unknown;
}

type ElicitationResult = { action: "accept" | "decline"; content?: Record<string, Value> };

function optionsOf(field: Field): Question["options"] {
  const { enum: values = field.type === "boolean" ? ["true", "false"] : [], oneOf, anyOf } = field.items ?? field;
  return (oneOf ?? anyOf)?.map(({ const: label, title = "" }) => ({ label, description: title })) ??
    values.map((label) => ({ label, description: "" }));
}

/** An answer as the field's type; nothing where it is not one. */
function valueOf(field: Field, text: string): Value | undefined {
  const offered = optionsOf(field).map(({ label }) => label);
  if (field.type === "array") return offered.filter((label) => `, ${text}, `.includes(`, ${label}, `));
  if (offered.length > 0 && !offered.includes(text)) return undefined;
  if (field.type === "boolean") return text === "true";
  if (field.type !== "number" && field.type !== "integer") return text;
  const number = Number(text.normalize("NFKC"));
  return (field.type === "integer" ? Number.isInteger : Number.isFinite)(number) ? number : undefined;
}

/** Puts an MCP server's request for input to the user: a form as questions, anything else as a permission. */
export async function elicit(
  { serverName, message, url, requestedSchema }: ElicitationRequest,
  ask: (card: ApprovalRequest) => Promise<Answer>,
): Promise<ElicitationResult> {
  const { properties = {}, required = [] }: Form = Object(requestedSchema);
  let open = Object.entries(properties);
  if (open.length === 0) {
    const answer = await ask({ kind: "permission", tool: serverName, input: { message, url }, alwaysAllows: [] });
    return answer.decision === "allow" ? { action: "accept", ...!url && { content: {} } } : { action: "decline" };
  }

  const content: Record<string, Value> = {};
  // A field whose answer does not fit its type is asked again.
  while (open.length > 0) {
    const questions = open.map(([name, field], index): Question => {
      const label = `${field.title ?? name} (${field.description ?? field.type})`;
      return {
        header: "",
        question: index === 0 ? `${message} — ${label}` : label,
        options: optionsOf(field),
        multiSelect: field.type === "array",
        optional: !required.includes(name),
      };
    });
    const answer = await ask({ kind: "question", questions, server: serverName });
    if (answer.decision !== "reply") return { action: "decline" };
    open = open.filter(([name, field], index) => {
      const text = answer.answers[questions[index]!.question]?.trim();
      if (!text) return required.includes(name);
      const value = valueOf(field, text);
      if (value !== undefined) content[name] = value;
      return value === undefined;
    });
  }
  return { action: "accept", content };
}
