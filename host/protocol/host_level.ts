/** What a host offers, and what a panel of the same version needs. The first release says none. */
export const HOST_LEVEL = 2;
