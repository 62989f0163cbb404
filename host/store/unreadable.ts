/** A file can be deleted or closed to us at any moment, which must cost a list that file only. */
export function unlessUnreadable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (["ENOENT", "EACCES", "EPERM", "EISDIR", "ENOTDIR", "ELOOP"].includes((error as NodeJS.ErrnoException).code!)) {
      return;
    }
    throw error;
  }
}
