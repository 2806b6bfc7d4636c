// Asking the server, and finding the page's parts.

/**
 * @typedef {object} Diagnostic
 * @property {"error" | "warning"} severity
 * @property {string} message
 * @property {string} drawn As the terminal shows it.
 * @property {Place | null} place Where it is in the script box, if it is there.
 *
 * @typedef {{line: number, column: number, length: number}} Place In characters, from 1.
 *
 * @typedef {object} Report What a run had to say.
 * @property {string} output
 * @property {Diagnostic[]} diagnostics
 * @property {[string, string][]} diff Marks and their texts.
 * @property {string} verdict
 * @property {boolean} failed
 *
 * @typedef {object} Frame
 * @property {string | null} image A PNG in base64.
 * @property {string[]} boards
 * @property {string} board
 * @property {string} about
 * @property {string | null} position A game, as text.
 * @property {string[]} themes
 * @property {string} theme
 * @property {string} generation
 * @property {string} population
 * @property {string} zoom
 * @property {string} speed
 * @property {number} delay Milliseconds until the next frame is due.
 * @property {string | null} halt Why the board cannot go on.
 *
 * @typedef {object} Replies
 * @property {Report} execute
 * @property {Report} reset
 * @property {null} stop
 * @property {Frame} frame
 * @property {{version: number, file: string | null, report: Report | null}} changes
 */

/**
 * Any failure is shown in the header, and gives `undefined`.
 * @template {keyof Replies} Route
 * @param {Route} route
 * @param {object} request
 * @returns {Promise<Replies[Route] | undefined>}
 */
export async function ask(route, request = {}) {
  const trouble = element("trouble", HTMLElement);
  try {
    const response = await fetch(route, { method: "POST", body: JSON.stringify(request) });
    if (response.ok) return await response.json();
    trouble.textContent = await response.text();
  } catch {
    trouble.textContent = "the server has stopped; run `life serve` again and open its new address";
  }
  return undefined;
}

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page has no #${id}`);
}

/**
 * A new element. Its text is never read as markup.
 * @param {string} tag
 * @param {string} textContent
 * @param {string} [className]
 */
export function make(tag, textContent, className) {
  return Object.assign(document.createElement(tag), { textContent }, className && { className });
}

/**
 * Replaces an element's children, however many there are.
 * @param {Element} parent
 * @param {Node[]} children
 */
export function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) parent.append(child);
}
