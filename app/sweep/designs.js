// The table of every cell begins with a column for each setting that varies.
const { start, labels } = JSON.parse(byId("choice").textContent);
const [header, ...cells] = [...document.querySelectorAll("#cells tr")].map((row) =>
  [...row.cells].map((cell) => cell.textContent),
);

const choices = start.map((first, column) => {
  const select = add(add(byId("design"), "label", "", `${header[column]} `), "select");
  for (const value of new Set(cells.map((cell) => cell[column]))) {
    select.add(new Option(value, value, false, value === first));
  }
  return select;
});

function showDesign() {
  const cell = cells.find((each) => choices.every((select, column) => select.value === each[column]));
  byId("numbers").replaceChildren();
  if (!cell) add(byId("numbers"), "dt", "", "That design is not among the cells below.");
  cell?.forEach((value, column) => {
    if (column < start.length || !value) return;
    add(byId("numbers"), "dt", "", labels[header[column]] ?? header[column]);
    add(byId("numbers"), "dd", "", value);
  });
}

byId("design").addEventListener("change", showDesign);
showDesign();
