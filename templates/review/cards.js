// The changes behind the selection, each with its facts and what can be done to it.

/** @import { Change, ChangeDetails } from "./types.js" */
import { chooseLabel, citeChanges, toggleBreaking } from "./choices.js";
import { button, byId, element, fill, searchable, tag, titleText } from "./dom.js";
import { editNote, editTitle } from "./editing.js";
import { isEditing } from "./editor.js";
import { changeMatches } from "./filter.js";
import { reasonOf } from "./line.js";
import { act, selectedLines } from "./selection.js";
import { request } from "./server.js";
import { changeOf, citedBy, languageName, state } from "./store.js";
import { say } from "./words.js";

const CARDS_AT_ONCE = 20;
/** A cursor that only passes by asks the server for nothing. */
const SETTLE_MILLISECONDS = 80;

/** @type {WeakMap<Change, Promise<ChangeDetails>>} */
const details = new WeakMap();

/** @type {unknown[]} What the cards on the screen were made from. */
let sources = [];
let shownFor = "";
let most = CARDS_AT_ONCE;

// A card asks for its description when it comes into view.
const inView = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting) continue;
    inView.unobserve(target);
    setTimeout(() => target.isConnected && addDetails(target), SETTLE_MILLISECONDS);
  }
});

export function drawCards() {
  const pane = byId("cards");
  if (isEditing(pane)) return;
  const selected = selectedLines();
  const ids = selected.map((line) => line.id).join();
  if (ids !== shownFor) {
    shownFor = ids;
    most = CARDS_AT_ONCE;
    pane.scrollTop = 0;
  }
  const cited = [...new Set(selected.flatMap((line) => line.keys))];
  // The buttons act only on the changes that match the filters, so those come first.
  const keys = [...new Set([...cited.filter(changeMatches), ...cited.filter(changeOf)])];
  const flags = selected.length === 1 ? (selected[0].row?.flags ?? []) : [];
  keys.sort((a, b) => nearFlags(b, flags).length - nearFlags(a, flags).length);
  const shown = keys.slice(0, most);
  const unknown = selected.length === 1 ? (selected[0].row?.unknown ?? []) : [];
  const now = [ids, keys.length, unknown.join(), flags.join(), ...shown.map(changeOf)];
  if (now.length === sources.length && now.every((each, at) => each === sources[at])) return;
  sources = now;
  inView.disconnect();
  const row = selected.length === 1 && selected[0].row ? selected[0].id : "";
  const hint = say(selected.length ? "cites_nothing" : "nothing_selected");
  const count = Math.min(keys.length - shown.length, CARDS_AT_ONCE);
  fill(
    pane,
    ...unknown.map((reference) => unknownCard(reference, row)),
    !keys.length && !unknown.length && element("p", { class: "empty" }, hint),
    ...shown.map((key) => card(key, row, keys.length, nearFlags(key, flags))),
    count > 0 && button(say("more_changes", { count }), showMore, { class: "quiet" }),
  );
}

/**
 * The flagged words that a change's title has in another spelling, such as `1_2` for `1.2`.
 * @param {string} key
 * @param {string[]} flags
 */
function nearFlags(key, flags) {
  const bare = (/** @type {string} */ text) => searchable(text).replace(/[^\p{L}\p{N}]/gu, "");
  return flags.filter(
    (flag) => bare(flag) && bare(changeOf(key)?.title ?? "").includes(bare(flag)),
  );
}

/**
 * @param {string} reference a citation of something that the release does not have
 * @param {string} row
 */
function unknownCard(reference, row) {
  const uncite = () => act({ type: "uncite", row, changes: [reference] });
  return element(
    "article",
    { class: "card" },
    element("p", { class: "problem" }, say("unknown", { reference })),
    element("div", { class: "links" }, button(say("do_uncite"), uncite, { class: "link" })),
  );
}

function showMore() {
  most += CARDS_AT_ONCE;
  drawCards();
}

/** @param {string} key */
export function editCardNote(key) {
  const host = byId("cards").querySelector(`[data-key="${CSS.escape(key)}"] .note`);
  if (host instanceof HTMLElement) editNote(key, host);
}

/**
 * @param {string} key
 * @param {string} row the bullet that cites it, if one is selected
 * @param {number} among how many changes the selection has
 * @param {string[]} near the bullet's flagged words that its title nearly has
 */
function card(key, row, among, near) {
  const change = /** @type {Change} */ (changeOf(key));
  const title = element("h3", {}, titleText(change.title));
  const original = change.original_title !== change.title && change.original_title;
  const node = element(
    "article",
    { class: among === 1 ? "card alone" : "card", "data-key": key },
    title,
    ...near.map((text) => element("p", { class: "problem" }, say("flag_near", { text }))),
    facts(key, change),
    original && element("p", { class: "hint" }, say("original_title", { title: original })),
    change.state !== "listed" && element("p", { class: "reason" }, reasonOf(change)),
    ...notes(key, change),
    cardButtons(key, change, title, row, among),
    element("div", { class: "fetched" }),
  );
  inView.observe(node);
  return node;
}

/**
 * @param {string} key
 * @param {Change} change
 */
function facts(key, change) {
  let reference = element("span", {}, change.reference);
  if (change.url && /^https?:/.test(change.url)) {
    reference = element("a", { href: change.url, target: "_blank" }, change.reference);
  }
  const labels = change.labels.map(({ name, origin }) => {
    const node = tag(name, origin);
    node.title = say(`origin_${origin}`);
    return node;
  });
  const count = citedBy.get(key)?.length ?? 0;
  const section = state.sections.find(({ id }) => id === change.section)?.title;
  return element(
    "p",
    { class: "facts" },
    reference,
    element("span", {}, change.author),
    ...labels,
    change.breaking && tag(say("need_breaking"), "urgent"),
    count > 1 && element("span", {}, say("cited_by", { count })),
    !count && section && element("span", {}, say("in_section", { section })),
  );
}

/**
 * The upgrade note in each language. Without one, an empty place for the editor.
 * @param {string} key
 * @param {Change} change
 */
function notes(key, change) {
  if (!change.note && !change.breaking) return [element("div", { class: "note" })];
  const languages = [state.language, ...(change.note ? state.other_languages : [])];
  return languages.map((language) => {
    const translation = change.note_translations?.[language];
    const text = language === state.language ? change.note || say("no_note") : translation?.text;
    const waits = translation && !["done", "same"].includes(translation.state);
    const label = say("note_in", { language: languageName(language) });
    const host = element("div", { class: "note" });
    fill(
      host,
      button(label, () => editNote(key, host, language), { class: "link" }),
      waits && tag(say(`translation_${translation.state}`), "warning"),
      element("p", { lang: language, class: change.note ? "" : "hint" }, text),
    );
    return host;
  });
}

/**
 * @param {string} key
 * @param {Change} change
 * @param {HTMLElement} title
 * @param {string} row
 * @param {number} among
 */
function cardButtons(key, change, title, row, among) {
  const changes = [key];
  /** @type {(name: string, run: () => unknown) => HTMLElement} */
  const link = (name, run) => button(say(name), run, { class: "link", "data-name": name + key });
  if (change.state !== "listed") {
    return element(
      "div",
      { class: "links" },
      link("do_show", () => act({ type: "show", changes })),
    );
  }
  const breaking = link("do_breaking", () => toggleBreaking(changes));
  breaking.ariaPressed = String(change.breaking);
  return element(
    "div",
    { class: "links" },
    row && among > 1 && link("do_split_off", () => act({ type: "split", row, changes })),
    state.has_notes && link(row ? "do_move" : "do_cite", () => citeChanges(changes)),
    row && link("do_uncite", () => act({ type: "uncite", row, changes })),
    link("do_hide", () => act({ type: "hide", changes })),
    link("do_labels", () => chooseLabel(changes)),
    breaking,
    // Beside a bullet, a title is printed only for a breaking change.
    (!row || change.breaking) && link("do_title", () => editTitle(key, title)),
  );
}

/** @param {Element} node a card */
async function addDetails(node) {
  const key = node.getAttribute("data-key") ?? "";
  const change = /** @type {Change} */ (changeOf(key));
  const place = /** @type {Element} */ (node.querySelector(".fetched"));
  const asked = details.get(change) ?? request(`change/${encodeURIComponent(key)}`);
  details.set(change, asked);
  try {
    fill(place, ...detailParts(await asked, node.matches(".alone")));
  } catch (error) {
    details.delete(change);
    fill(place, element("p", { class: "hint" }, /** @type {Error} */ (error).message));
  }
}

/**
 * @param {ChangeDetails} found
 * @param {boolean} open
 */
function detailParts({ description, paths, why }, open) {
  /** @type {(title: string, body: string, kind: string) => HTMLElement} */
  const part = (title, body, kind) => {
    // Every change's reasons begin alike.
    const start = kind !== "why" && element("span", {}, body.slice(0, 200));
    const summary = element("summary", {}, title, start);
    const node = element("details", {}, summary, element("div", { class: kind }, body));
    node.open = open;
    return node;
  };
  return [
    description && part(say("description"), description.replace(/\n\s*\n/g, "\n"), "prose"),
    paths.length > 0 && part(say("files", { count: paths.length }), paths.join("\n"), "paths"),
    why.length > 0 && part(say("why"), why.join("\n"), "why"),
  ];
}
