import * as z from "zod/mini";
import type { BudgetRequest, PriceRequest } from "./budgets.ts";
import { runAnswerSchema, type RunRequest } from "./children.ts";
import type { HandOverRequest } from "./harnesses.ts";
import { PERMISSION_MODES } from "./models.ts";
import type { Problem } from "./problem.ts";
import { modelIdSchema } from "./settings.ts";

export interface PermissionRequest {
  kind: "permission";
  tool: string;
  input: Record<string, unknown>;
  /** The harness's own words for why it asks. */
  reason?: string;
  /** What "always allow" would grant; empty where it is not on offer. */
  alwaysAllows: string[];
  /** The file that each of those is saved in. One that is not named here ends with the agent's process. */
  savedIn?: Record<string, string>;
  /** Set where the agent keeps the grant itself, and does not say where or for how long. */
  keptByAgent?: true;
  /** The path that makes the harness ask. */
  blockedPath?: string;
  /** Set where no stray key may allow it. */
  defaultToNo?: true;
  /** What the file of an edit holds now. */
  fileText?: string;
  /** What this call puts at risk. */
  warnings?: Problem[];
  /** Set where a reason for a Deny would not reach the model. */
  takesNoReason?: true;
  /** Where the call would run, for a child on a remote. */
  place?: { remote: string; folder: string };
}

export interface Question {
  question: string;
  header: string;
  options: { label: string; description: string; preview?: string }[];
  multiSelect: boolean;
  /** May be left unanswered. */
  optional?: boolean;
}

export interface QuestionRequest {
  kind: "question";
  questions: Question[];
  /** The MCP server that asks and gets the answers; absent for the agent itself. */
  server?: string;
}

export interface PlanRequest {
  kind: "plan";
  plan: string;
}

/** Asked once, before the first session in a folder that defines code to run. */
export interface TrustRequest {
  kind: "trust";
  /** The name of the harness that would run it. */
  harness?: string;
  folder: string;
  entries: { kind: "hook" | "mcpServer" | "helper"; name: string; command: string }[];
}

/** Asked before a stored session goes on with its checks bypassed. `allow` may name another mode to go on in. */
export interface BypassRequest {
  kind: "bypass";
}

export interface FanOutRequest {
  kind: "fanOut";
  limit: number;
  waiting: { name: string; modelId?: string }[];
  /** What "go on with another model" can deliver; empty where a forced model leaves no choice. */
  models: string[];
}

export type ApprovalRequest =
  | PermissionRequest
  | QuestionRequest
  | PlanRequest
  | TrustRequest
  | BypassRequest
  | FanOutRequest
  | BudgetRequest
  | PriceRequest
  | RunRequest
  | HandOverRequest;

/** A request that waits for a person. */
export interface Approval {
  id: string;
  request: ApprovalRequest;
  /** The subagent or child that asks; absent for the session itself. */
  delegate?: { id: string; name: string };
}

/** `deny` answers any request; `allow` any but a question or a run request. */
export const answerSchema = z.discriminatedUnion("decision", [
  z.object({
    decision: z.literal("allow"),
    always: z.optional(z.boolean()),
    /** The mode to go on in after a plan. */
    permissionMode: z.optional(z.enum(PERMISSION_MODES)),
    /** What the model is told along with a plan's approval. */
    note: z.optional(z.string()),
    /** The model for a fan-out's waiting delegates, or for a session whose plan is approved or budget raised. */
    model: z.optional(modelIdSchema),
    budgetUsd: z.optional(z.number().check(z.minimum(0))),
  }),
  z.object({ decision: z.literal("deny"), reason: z.optional(z.string()) }),
  /** Keyed by each question's text. */
  z.object({ decision: z.literal("reply"), answers: z.record(z.string(), z.string()) }),
  runAnswerSchema,
]);
export type Answer = z.infer<typeof answerSchema>;
