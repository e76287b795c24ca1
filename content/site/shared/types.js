// The shapes of the JSON API. Only the type checker reads this file.

/**
 * @typedef {"yes" | "probably_yes" | "neither" | "probably_no" | "no"} Verdict
 * @typedef {"playing" | "won" | "lost"} Status
 *
 * @typedef {object} Site
 * @property {string} name
 * @property {string} url
 * @property {number} limit
 * @property {{number: number, date: string, ends_at: string}} today
 * @property {{ready: boolean, progress: number | null}} answerer
 * @property {string | null} oidc
 * @property {string[]} dispute_langs
 * @property {Record<string, Record<string, string>>} answers
 *
 * @typedef {object} Question
 * @property {number} number
 * @property {string} text
 * @property {string} answer
 * @property {string | null} not_the_answer
 *
 * @typedef {object} Reply
 * @property {string} answer
 * @property {string | null} not_the_answer
 * @property {number} left
 * @property {Status} status
 * @property {boolean} used_turn
 * @property {boolean} repeated
 *
 * @typedef {object} Dispute
 * @property {number} [number] The day; only in a player's list.
 * @property {string} question
 * @property {Verdict} given
 * @property {Verdict} proposed
 * @property {string | null} comment
 * @property {"open" | "adopted" | "rejected"} status
 *
 * @typedef {object} Game
 * @property {string | number} id
 * @property {number} number
 * @property {string} date
 * @property {boolean} archive
 * @property {Status} status
 * @property {number} left
 * @property {Question[]} questions
 * @property {{id: string, name: string, facts: string, facts_lang: string, model_written: boolean}} [word]
 * @property {{players: number, wins: number, histogram: number[]}} [everyone]
 * @property {Dispute | null} [dispute]
 *
 * @typedef {object} Day
 * @property {number} number
 * @property {string} date
 * @property {Status | null} status
 * @property {number | null} used
 *
 * @typedef {object} Me
 * @property {{name: string, admin: boolean, dispute_score: number} | null} account
 * @property {{played: number, won: number, streak: number, best_streak: number, histogram: number[]}} stats
 * @property {Dispute[]} disputes
 *
 * @typedef {object} Page
 * @property {string} title
 * @property {HTMLElement} node
 * @property {() => void} [mounted] Runs once the node is in the document.
 */

export {};
