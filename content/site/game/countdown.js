import { el, fill } from "../shared/dom.js";
import { t } from "../shared/i18n.js";
import { site, timeLeft } from "../shared/site.js";

/**
 * @param {number} milliseconds
 * @returns {string} Hours, minutes and seconds. A day may have 25 hours.
 */
function duration(milliseconds) {
  const seconds = Math.ceil(milliseconds / 1000);
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60];
  return Array.from(parts, (part) => String(Math.floor(part)).padStart(2, "0")).join(":");
}

/**
 * The time until the next word, or a link to today's when this day has passed.
 * @param {number} number The day being shown.
 * @returns {HTMLElement}
 */
export function countdown(number) {
  const time = el("b", { id: "countdown", role: "timer" });
  const node = el("p", { class: "countdown" }, t("next.title"), " ", time);

  /** @returns {void} */
  function tick() {
    if (number < site.today.number) {
      fill(node, el("a", { id: "play-today", class: "button", href: "/" }, t("nav.today")));
      return;
    }
    fill(time, duration(timeLeft()));
    setTimeout(() => node.isConnected && tick(), 1000);
  }
  tick();
  return node;
}
