// The notes as they will be published, in each language.

import { button, element, fill, openDialog, withHtml } from "./dom.js";
import { request, whenSaved } from "./server.js";
import { languageName, state } from "./store.js";
import { say } from "./words.js";

export function showPreview() {
  const languages = [
    ...new Set([state.language, ...state.other_languages, ...state.written_languages]),
  ];
  const tabs = languages.map((code) => tab(languageName(code), code));
  if (languages.length > 1) tabs.push(tab(say("both_languages"), languages.join()));
  const asSource = element("input", { type: "checkbox" });
  const rendered = element("div", { class: "published", tabindex: "0", autofocus: "" });
  const source = element("pre", { class: "published", tabindex: "0", hidden: "" });
  const status = element("span", { role: "status", class: "hint" });
  const copy = button(say("copy"), copyMarkdown, { class: "primary" });
  const choice = element("label", {}, asSource, say("show_markdown"));
  const bar = element("div", { class: "bar wrap" }, ...tabs, status, choice, copy);
  openDialog(say("do_preview"), "preview", bar, rendered, source);
  asSource.addEventListener("change", showChosenForm);
  tabs[0].click();

  function showChosenForm() {
    source.hidden = !asSource.checked;
    rendered.hidden = asSource.checked;
  }

  /**
   * @param {string} label
   * @param {string} codes
   */
  function tab(label, codes) {
    const node = button(label, () => load(node, codes), { class: "chip" });
    return node;
  }

  /**
   * @param {HTMLElement} chosen
   * @param {string} codes
   */
  async function load(chosen, codes) {
    for (const each of tabs) each.ariaPressed = String(each === chosen);
    copy.disabled = true;
    for (const node of [status, rendered, source]) fill(node);
    await whenSaved();
    const found = await request(`preview?lang=${encodeURIComponent(codes)}`).catch((error) => {
      fill(status, error.message);
    });
    if (!found || chosen.ariaPressed !== "true") return;
    withHtml(rendered, found.html);
    rendered.lang = codes.split(",")[0];
    fill(source, found.markdown);
    copy.disabled = false;
  }

  async function copyMarkdown() {
    try {
      await navigator.clipboard.writeText(source.textContent ?? "");
      fill(status, say("copied"));
    } catch {
      asSource.checked = true;
      showChosenForm();
      getSelection()?.selectAllChildren(source);
      fill(status, say("copy_failed"));
    }
  }
}
