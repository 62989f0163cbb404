/** The drag type under which an editor offers an `Attachment` as JSON. */
export const ATTACHMENT_TYPE = "application/x-agent-dock-attachment";

export function carriesAttachments(transfer: DataTransfer | null): transfer is DataTransfer {
  return transfer?.types.some((type) => type === "Files" || type === ATTACHMENT_TYPE) ?? false;
}
