const MOST_FILTERS = 24;
const form = document.querySelector("form");
const box = form.querySelector("input");
const chosen = new Set();
const uses = new Map();
const rows = [...document.querySelectorAll(".entries > li")].map((item) => {
  const labels = [...item.querySelectorAll(".label")].map((label) => label.textContent);
  labels.forEach((label) => uses.set(label, (uses.get(label) || 0) + 1));
  return { item, labels, count: Number(item.dataset.count), text: fold(item.textContent) };
});

function fold(text) {
  return text.normalize("NFKC").toLowerCase();
}

function update() {
  const words = fold(box.value).split(/\s+/).filter(Boolean);
  const isFiltered = words.length > 0 || chosen.size > 0;
  let shown = 0;
  let total = 0;
  for (const { item, labels, count, text } of rows) {
    const fits = words.every((word) => text.includes(word)) && [...chosen].every((label) => labels.includes(label));
    item.hidden = !fits;
    shown += fits ? count : 0;
    total += count;
  }
  for (const section of document.querySelectorAll("section")) {
    section.hidden = isFiltered && !section.querySelector(".entries > li:not([hidden])");
  }
  document.querySelectorAll("details").forEach((details) => (details.open = isFiltered));
  form.querySelector("output").textContent = isFiltered ? `${shown} / ${total}` : "";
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
