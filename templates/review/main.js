// Starts the page.

import { drawCards } from "./cards.js";
import { drawDocument } from "./document.js";
import { byId, element } from "./dom.js";
import { guardClosing } from "./editor.js";
import { drawFilters, listenToFilters } from "./filter-bar.js";
import { drawFrame } from "./frame.js";
import { onKey } from "./keys.js";
import { listenToMouse } from "./mouse.js";
import { drawOutline } from "./outline.js";
import { updateSelection } from "./selection.js";
import { poll, request } from "./server.js";
import { changed, onChange, receive, state } from "./store.js";
import { drawTools } from "./tools.js";
import { recover } from "./unsaved.js";
import { useWords } from "./words.js";

async function start() {
  const words = await request("words");
  useWords(words, "en");
  receive(await request("state"));
  useWords(words, state.ui_language);
  onChange(() => {
    updateSelection();
    drawFrame();
    drawFilters();
    drawTools();
    drawCards();
    // These two scroll, which needs a layout, so they come last.
    drawDocument();
    drawOutline();
  });
  listenToFilters();
  listenToMouse();
  document.addEventListener("keydown", onKey);
  guardClosing();
  recover();
  changed();
  poll();
}

start().catch((error) => {
  byId("alerts").append(element("div", { class: "alert" }, error.message));
  reportError(error);
});
