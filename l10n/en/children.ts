export const children = {};
