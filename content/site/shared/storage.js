// Preferences only: history lives on the server. Browsers may refuse storage altogether.

/**
 * @param {string} name
 * @returns {string | null}
 */
export function recall(name) {
  try {
    return localStorage.getItem(`dohyo.${name}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string | null} value Null forgets it.
 * @returns {void}
 */
export function remember(name, value) {
  try {
    if (value === null) localStorage.removeItem(`dohyo.${name}`);
    else localStorage.setItem(`dohyo.${name}`, value);
  } catch {
    // The choice still holds until the tab closes.
  }
}
