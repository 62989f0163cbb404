function decodeStrictly(encoding: string, bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

export function utf16Encoding([first, second]: Uint8Array): string | undefined {
  return first === 0xff && second === 0xfe ? "utf-16le" : first === 0xfe && second === 0xff ? "utf-16be" : undefined;
}

/**
 * A file's text, if it is UTF-8 or what Windows tools save: UTF-16 with a byte order mark, or Shift_JIS. Other
 * encodings often pass for Shift_JIS too, but give no kana.
 */
export function decodeText(bytes: Uint8Array): string | undefined {
  const text = decodeStrictly(utf16Encoding(bytes) ?? "utf-8", bytes);
  if (text !== undefined) return text;
  const japanese = decodeStrictly("shift_jis", bytes);
  return japanese && /[ぁ-ヶ]/.test(japanese) ? japanese : undefined;
}
