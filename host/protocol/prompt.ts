import * as z from "zod/mini";

export const attachmentSchema = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("image"),
    label: z.string(),
    mediaType: z.enum(["image/png", "image/jpeg", "image/gif", "image/webp"]),
    base64: z.string(),
  }),
  z.object({ kind: z.literal("pdf"), label: z.string(), base64: z.string() }),
  z.object({ kind: z.literal("text"), label: z.string(), text: z.string() }),
  /** A project file, which the host reads when the prompt is sent. */
  z.object({
    kind: z.literal("path"),
    label: z.string(),
    path: z.string(),
    lines: z.optional(z.tuple([z.int(), z.int()])),
  }),
]);
export type Attachment = z.infer<typeof attachmentSchema>;

export const draftSchema = z.object({ text: z.string(), attachments: z.array(attachmentSchema) });
export type Draft = z.infer<typeof draftSchema>;

/** The client makes the id, so a prompt sent again after a dropped socket runs once. */
export const promptSchema = z.extend(draftSchema, { id: z.uuid() });
export type Prompt = z.infer<typeof promptSchema>;
