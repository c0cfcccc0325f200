// What stands around the text: the title, the progress, the alerts and the offer of a draft.

import { button, byId, draw, element } from "./dom.js";
import { editName } from "./editing.js";
import { commandButton, commandNamed } from "./keys.js";
import { connection, send } from "./server.js";
import { changed, languageName, lines, state } from "./store.js";
import { say } from "./words.js";

/** The most that was left at any time, against which the progress is drawn. */
let mostLeft = 0;

export function drawFrame() {
  const { project, version, job, writer } = state;
  const busy = Boolean(job && !job.error);
  const commands = ["go", "undo", "redo", "preview", "help"].map(commandNamed);
  document.title = say("title", { project, version });
  draw("title", [project, version, state.range], () => [
    `${project} ${version}`,
    element("small", {}, state.range),
  ]);
  draw(
    "page-commands",
    commands.map((each) => each.when?.()),
    () => commands.map((each) => commandButton(each, `quiet do-${each.name}`)),
  );
  const needs = new Set([...lines.values()].flatMap((line) => line.needs));
  const first = needs.size ? "next" : "preview";
  draw("next", [first], () => [commandButton(commandNamed(first), "primary")]);
  draw("alerts", [connection.lost, connection.failure, state.error, job?.error], alerts);
  draw("job", [job], jobProgress);
  draw("offer", [writer, state.change_order.length], offer);
  draw("warnings", state.warnings, warnings);
  const hasLater = needs.has("later");
  const hasUntranslated = needs.has("missing") || needs.has("outdated");
  const languages = [state.language, state.other_languages, state.written_languages];
  draw(
    "columns",
    [state.files, languages, writer, busy, state.name, hasLater, hasUntranslated],
    () => columns(hasLater && !busy, hasUntranslated && !busy),
  );
  byId("job").hidden = !busy;
  byId("offer").hidden = state.has_notes || busy;
  byId("warnings").hidden = !state.warnings.length;
  drawStatus();
}

function drawStatus() {
  const failed = connection.failure || byId("unsaved").childElementCount > 0;
  let status = connection.waiting ? "saving" : "saved";
  if (failed) status = "not_saved";
  byId("status").className = status;
  draw("status", [status, connection.lost], () => [(failed || !connection.lost) && say(status)]);
  const count = [...lines.values()].filter((line) => line.needs.length).length;
  mostLeft = Math.max(mostLeft, count);
  draw("left", [count], () => [count ? say("left", { count }) : say("nothing_left")]);
  /** @type {HTMLProgressElement} */ (byId("progress")).value = count ? 1 - count / mostLeft : 1;
}

function alerts() {
  const { error, job } = state;
  /** @param {import("./dom.js").Child[]} children */
  const alert = (...children) => element("div", { class: "alert" }, ...children);
  const dismiss = () => {
    connection.failure = "";
    changed();
  };
  const broken = error?.file && say(error.line ? "broken_line" : "broken", error);
  return [
    connection.lost && alert(element("p", {}, say("lost"))),
    error && alert(element("p", {}, element("b", {}, broken), element("code", {}, error.message))),
    job?.error && alert(element("p", {}, job.error)),
    connection.failure &&
      !error &&
      alert(element("p", {}, connection.failure), button(say("close"), dismiss)),
  ];
}

function jobProgress() {
  if (!state.job) return [];
  const text = say(`job_${state.job.kind}`);
  const bar = element("progress", { "aria-label": text });
  // An empty bar looks stuck, and a small release is one long step.
  if (state.job.done) bar.value = state.job.done / state.job.total;
  return [text, bar];
}

function offer() {
  const { writer } = state;
  const count = [...lines.values()].filter((line) => line.change?.state === "listed").length;
  const draft = (/** @type {boolean} */ use_writer) => () => send("draft", { use_writer });
  return [
    element("h2", {}, say("offer_title")),
    element("p", {}, say("offer", { count })),
    element(
      "div",
      { class: "buttons" },
      writer && button(say("draft_writer", { writer }), draft(true), { class: "primary" }),
      button(say("draft_plain"), draft(false), { class: writer ? "" : "primary" }),
    ),
  ];
}

function warnings() {
  const summary = element("summary", {}, say("warnings", { count: state.warnings.length }));
  return [summary, ...state.warnings.map((text) => element("p", {}, text))];
}

/** Buttons that turn to the release's other written files. */
function otherFiles() {
  const others = state.written_languages.filter((language) => language !== state.language);
  return others.map((language) => {
    const label = say("other_file", { language: languageName(language) });
    return button(label, () => send("language", { language }), { class: "link" });
  });
}

/**
 * @param {boolean} canDraft
 * @param {boolean} canTranslate
 */
function columns(canDraft, canTranslate) {
  const draft = () => send("draft", { use_writer: Boolean(state.writer) });
  const { writer } = state;
  const heads = [state.language, ...state.other_languages].map((language) => {
    const written = language === state.language;
    const name = state.name[language] || say("do_name");
    const translate = () => send("translate", { language });
    return element(
      "div",
      {},
      element(
        "b",
        { title: state.files[written ? "notes" : `po:${language}`] ?? "" },
        languageName(language),
      ),
      button(name, () => editName(language), { class: "link" }),
      ...(written ? otherFiles() : []),
      written && canDraft && button(say("draft_later"), draft, { class: "link" }),
      !written &&
        writer &&
        canTranslate &&
        button(say("translate_all", { writer }), translate, { class: "link" }),
    );
  });
  return [element("span"), ...heads];
}
