const MOST_FILTERS = 24;
const form = document.querySelector("form");
const box = form.querySelector("input");
const chosen = new Set();
const uses = new Map();
const ROWS = ".entries > li, .written > :is(ul, ol) > li, .written > :not(ul, ol)";
const rows = [...document.querySelectorAll(ROWS)].map((item) => {
  const labels = [...item.querySelectorAll(".label")].map((label) => label.textContent);
  labels.forEach((label) => uses.set(label, (uses.get(label) || 0) + 1));
  const changes = [item, ...item.querySelectorAll("[data-changes]")].flatMap((part) => part.dataset.changes?.split(" ") ?? []);
  // A template of the user's own may give only their number.
  for (let count = changes.length; count < item.dataset.count; count++) changes.push(Symbol());
  return { item, labels, changes, text: fold(item.textContent) };
});
const total = new Set(rows.flatMap((row) => row.changes)).size;

function fold(text) {
  return text.normalize("NFKC").toLowerCase();
}

function update() {
  const words = fold(box.value).split(/\s+/).filter(Boolean);
  const isFiltered = words.length > 0 || chosen.size > 0;
  const shown = new Set();
  for (const { item, labels, changes, text } of rows) {
    const fits = words.every((word) => text.includes(word)) && [...chosen].every((label) => labels.includes(label));
    item.hidden = !fits;
    if (fits) changes.forEach((change) => shown.add(change));
  }
  for (const section of document.querySelectorAll("section")) {
    section.hidden = isFiltered && !section.querySelector(`:is(${ROWS}):not([hidden])`);
  }
  document.querySelectorAll("details").forEach((details) => (details.open = isFiltered));
  form.querySelector("output").textContent = isFiltered ? `${shown.size} / ${total}` : "";
}

for (const [label, count] of [...uses].sort((a, b) => b[1] - a[1]).slice(0, MOST_FILTERS)) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: `${label} ${count}` });
  button.setAttribute("aria-pressed", false);
  button.addEventListener("click", () => {
    if (!chosen.delete(label)) chosen.add(label);
    button.setAttribute("aria-pressed", chosen.has(label));
    update();
  });
  form.querySelector(".filters").append(button);
}
box.addEventListener("input", update);
form.addEventListener("submit", (event) => event.preventDefault());
form.hidden = rows.length === 0;
