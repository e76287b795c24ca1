/** What browsers report for a press that an input method has taken. */
const IME_KEY_CODE = 229;
/** Long enough for the last syllable to be committed, and for the echo of the press to pass. */
const COMMIT_MS = 60;

/**
 * Calls `send` when Enter means "send".
 *
 * In Japanese and Chinese, Enter during composition only confirms the conversion. Safari reports
 * that press after `compositionend`, where only its code gives it away. Korean has no conversion
 * to confirm: the last syllable is always still composing, so that press does send, and some
 * browsers then report it a second time.
 * @param {HTMLInputElement} input
 * @param {() => void} send
 * @returns {void}
 */
export function sendOnEnter(input, send) {
  let committing = false;
  input.addEventListener("keydown", (event) => {
    // Windows names the press "Process", which leaves only its position to go by.
    if (event.key !== "Enter" && !event.code.endsWith("Enter")) return;
    event.preventDefault();
    if (committing || event.repeat) return;
    if (!event.isComposing && event.keyCode !== IME_KEY_CODE) {
      send();
      return;
    }
    const beforeCaret = input.value.slice(0, input.selectionEnd ?? undefined);
    if (!/\p{Script=Hangul}[\s?!.]*$/u.test(beforeCaret)) return;
    committing = true;
    setTimeout(() => {
      committing = false;
      send();
    }, COMMIT_MS);
  });
}
