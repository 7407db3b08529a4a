/** The command was used wrongly. The message names the cause and the cure. */
export class UsageError extends Error {}
