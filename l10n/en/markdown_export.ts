export const markdownExport = {};
