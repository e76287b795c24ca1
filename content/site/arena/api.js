import { api, ApiError } from "../shared/api.js";
import { lang } from "../shared/i18n.js";

const RECONNECT_MS = 5000;
const POLL_MS = 3000;

/**
 * @param {string} path Below /api/arena.
 * @returns {string} Its address, asking for the server's text in the reader's language.
 */
export function address(path) {
  return `/api/arena${path}${path.includes("?") ? "&" : "?"}lang=${lang}`;
}

/**
 * @param {string} path Below /api/arena.
 * @returns {Promise<any>}
 */
export function get(path) {
  return api(address(path));
}

/**
 * POSTs without a time limit, since a start may wait for a model to download and an adoption for a push.
 * @param {string} path Below /api/arena.
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export function post(path, body = {}) {
  return api(address(path), body, { patient: true });
}

/**
 * Follows the events at `path`/events, each of which is the whole document at `path`.
 * @template T
 * @param {string} path
 * @param {string} name The events' name.
 * @param {(state: T) => boolean} show Says whether more is to come.
 * @param {(error: unknown) => void} report Gets each failure, and null once it has passed.
 * @returns {void}
 */
export function follow(path, name, show, report) {
  const source = new EventSource(address(`${path}/events`));
  source.addEventListener(name, (event) => {
    report(null);
    if (!show(JSON.parse(event.data))) source.close();
  });
  source.addEventListener("error", () => {
    report(new ApiError("reconnecting"));
    if (source.readyState !== EventSource.CLOSED) return;
    // EventSource gives up on an error response without saying why; a plain request gets the reason.
    setTimeout(async () => {
      await get(path).then(show, report);
      follow(path, name, show, report);
    }, RECONNECT_MS);
  });
}

/**
 * Refreshes now and then, while there is something to wait for and someone to see it.
 * @param {() => boolean} wanted
 * @param {() => Promise<unknown>} refresh
 * @param {(error: unknown) => void} report Gets each failure, and null once it has passed.
 * @returns {void}
 */
export function poll(wanted, refresh, report) {
  setTimeout(async () => {
    if (wanted() && !document.hidden) await refresh().then(() => report(null), report);
    poll(wanted, refresh, report);
  }, POLL_MS);
}

/**
 * @param {"runs" | "matches" | "seat" | "league"} section
 * @param {string} id
 * @returns {string} A page's address.
 */
export function pagePath(section, id) {
  return `/arena/${section}/${encodeURIComponent(id)}`;
}

/**
 * Goes to where a run that has just begun is best followed.
 * @param {import("./types.js").Started} started
 * @param {boolean} [single] Whether it has one match.
 * @returns {Promise<never>} Never settles, so that a second press cannot start another while the page loads.
 */
export function enter({ run, match, seated }, single = true) {
  if (match && seated) location.assign(pagePath("seat", match));
  else location.assign(match && single ? pagePath("matches", match) : pagePath("runs", run));
  return new Promise(() => {});
}
