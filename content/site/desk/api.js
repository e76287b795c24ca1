import { api } from "../shared/api.js";

/**
 * @param {string} path Below /api/desk/.
 * @param {object} [body] POSTs when given.
 * @returns {Promise<any>}
 */
export function desk(path, body) {
  return api(`/api/desk/${path}`, body);
}

/**
 * POSTs without a time limit, for work that waits on many model calls and is paid for either way.
 * @param {string} path Below /api/desk/.
 * @param {object} body
 * @returns {Promise<any>}
 */
export function deskJob(path, body) {
  return api(`/api/desk/${path}`, body, { patient: true });
}

/**
 * Makes a function that runs at most `limit` jobs at once, in the order given.
 * @param {number} limit
 * @returns {<T>(job: () => Promise<T>) => Promise<T>}
 */
export function throttle(limit) {
  /** @type {((value?: unknown) => void)[]} */
  const waiting = [];
  let free = limit;
  return async (job) => {
    if (free > 0) free -= 1;
    else await new Promise((resolve) => waiting.push(resolve));
    try {
      return await job();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else free += 1;
    }
  };
}

/**
 * Makes a GET whose reply is null once a later one has been sent, so that a slow reply never wins.
 * @returns {(path: string) => Promise<any>}
 */
export function latestOnly() {
  let latest = 0;
  return async (path) => {
    const turn = ++latest;
    const reply = await desk(path);
    return turn === latest ? reply : null;
  };
}
