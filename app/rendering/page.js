const MANY_ROWS = 15;

function byId(id) {
  return document.getElementById(id);
}

function add(parent, tag, className = "", text = "", style = {}) {
  const element = parent.appendChild(document.createElement(tag));
  Object.assign(element, { className, textContent: text });
  Object.assign(element.style, style);
  return element;
}

// A box above `anchor` that hides those of the `items` which lack its text.
function addFilter(anchor, name, items) {
  const label = document.createElement("label");
  Object.assign(label, { className: "filter", textContent: `${name} ` });
  anchor.before(label);
  const input = Object.assign(add(label, "input"), { type: "search" });
  const count = Object.assign(add(label, "span", "muted"), { role: "status" });
  const text = (item) => [...(item.cells ?? [item])].map((cell) => cell.textContent).join(" ");
  input.addEventListener("input", () => {
    const wanted = input.value.trim().toLowerCase();
    for (const item of items) item.hidden = !text(item).toLowerCase().includes(wanted);
    const shown = items.filter((item) => !item.hidden).length;
    count.textContent = input.value ? ` ${shown} of ${items.length}` : "";
  });
  return input;
}

let heading = document.title;
for (const element of document.querySelectorAll("h2, .scroll")) {
  if (element.matches("h2")) {
    heading = element.textContent;
    continue;
  }
  const rows = [...element.querySelectorAll("tbody tr")];
  const kind = element.querySelector("table") ? "table" : "figure";
  Object.assign(element, { tabIndex: 0, role: "group", ariaLabel: `${heading}: ${kind}` });
  if (rows.length > MANY_ROWS) addFilter(element, "Filter", rows).ariaLabel = `Filter ${heading}`;
}

for (const [number, figure] of document.querySelectorAll("figure").entries()) {
  const image = figure.querySelector("img");
  const button = add(figure, "button", "", "Enlarge");
  Object.assign(button, { ariaPressed: "false", ariaLabel: `Enlarge figure ${number + 1}` });
  button.addEventListener("click", () => (button.ariaPressed = figure.classList.toggle("enlarged")));
  new ResizeObserver(() => {
    button.hidden = button.ariaPressed === "false" && image.width >= 0.9 * image.naturalWidth;
  }).observe(image);
}

addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details")) details.open = true;
});
