/** The promise's result, or `undefined` after `ms`. The promise may then fail unnoticed. */
export async function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined;
  try {
    return await Promise.race([
      promise,
      new Promise<undefined>((resolve) => (timer = setTimeout(() => resolve(undefined), Math.max(ms, 0)))),
    ]);
  } finally {
    clearTimeout(timer);
  }
}
