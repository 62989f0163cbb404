export const typed = {
  number: {
    notSaved: (text: string) => `"${text}" was not saved. `,
    notNumber: "Enter a number such as 2.5, with no comma.",
    notWhole: "Enter a whole number, in digits only.",
    atLeast: (min: number) => `Enter ${min} or more.`,
    above: (limit: number) => `Enter more than ${limit}.`,
    atMost: (max: number) => `Enter ${max} or less.`,
  },
  editing: "Being edited",
  editingHint: "It waits, with those after it, until you save or cancel.",
  closeWithDraft: "This tab holds a message that you have not sent. Closing the tab discards it.",
  discardAndClose: "Discard and close",
};
