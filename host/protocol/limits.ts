const MEGABYTE = 1024 * 1024;

/** Input past one of these is refused at once. `docs/settings.md` lists them. */
export const LIMITS = {
  messageBytes: 48 * MEGABYTE,
  messageNesting: 32,
  promptCharacters: 1_000_000,
  imageBytes: 5 * MEGABYTE,
  pdfBytes: 20 * MEGABYTE,
  textAttachmentBytes: MEGABYTE,
  attachments: 20,
  queuedPrompts: 50,
  shellCharacters: 8000,
  shellRuns: 20,
  modelIdCharacters: 2048,
} as const;

/** Find counts and marks no more than this in one item. */
export const MATCHES_PER_ITEM = 200;
