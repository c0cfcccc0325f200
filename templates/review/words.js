// The page's words, which the server takes from its catalog.

/** @type {Record<string, string | Record<string, string>>} */
let words = {};
let plurals = new Intl.PluralRules("en");

/**
 * Take the catalog, and fill in the words of the static page.
 * @param {typeof words} catalog
 * @param {string} language
 */
export function useWords(catalog, language) {
  words = catalog;
  plurals = new Intl.PluralRules(language);
  document.documentElement.lang = language;
  for (const node of document.querySelectorAll("[data-word]")) {
    node.textContent = say(node.getAttribute("data-word") ?? "");
  }
  for (const node of document.querySelectorAll("[data-label]")) {
    const label = say(node.getAttribute("data-label") ?? "");
    node.setAttribute("aria-label", label);
    if (node instanceof HTMLInputElement) node.placeholder = label;
  }
}

/**
 * A sentence with its fields filled in. The value `count` chooses the plural.
 * @param {string} key
 * @param {Record<string, unknown>} values
 */
export function say(key, values = {}) {
  let text = words[key] ?? key;
  if (typeof text !== "string") text = text[plurals.select(Number(values.count))] ?? text.other;
  return text.replace(/\{(\w+)(:,)?\}/g, (_, name, grouped) => {
    if (grouped) return Number(values[name]).toLocaleString(document.documentElement.lang);
    return String(values[name]);
  });
}
