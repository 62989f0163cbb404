/** A CLI's words for a failure, with the API's JSON body that they quote cut down to its message. */
export function withoutErrorBody(text: string): string {
  return text.replace(/\{.*\}/s, (body) => {
    try {
      const { message } = JSON.parse(body).error;
      return typeof message === "string" && message ? withoutErrorBody(message) : body;
    } catch {
      return body;
    }
  });
}
