const { models, wins, n_series: nSeries, distances } = JSON.parse(byId("field").textContent);
const boxes = [...document.querySelectorAll("#entries input")];
const [slider, counter] = [byId("hopeless"), byId("hopeless-count")];
const search = addFilter(byId("entries"), "Find an entry", boxes.map((box) => box.parentElement));

// An entry's rank is one, plus the rivals that beat it, plus half of those that tie.
function ranked(entered) {
  const rows = entered.map((i) => {
    const netLosses = entered.reduce((sum, j) => sum + wins[j][i] - wins[i][j], 0);
    return { name: models[i], rank: (nSeries * (entered.length + 1) + netLosses) / 2 / nSeries };
  });
  return rows.sort((a, b) => a.rank - b.rank);
}

// The maximal runs with no differing pair, each in the first lane that has room for it.
function grouped(rows, distance) {
  const groups = [];
  const laneEnds = [];
  rows.forEach((row, first) => {
    const last = rows.findLastIndex((other) => other.rank <= row.rank + distance);
    if (groups.length && last === groups.at(-1).last) return;
    const free = laneEnds.findIndex((end) => end < first);
    const lane = free < 0 ? laneEnds.length : free;
    laneEnds[lane] = last;
    groups.push({ first, last, lane });
  });
  return { groups, lanes: laneEnds.length };
}

function verdict(rows, contenders, distance, hopeless) {
  const size = rows.length + hopeless;
  const contend = rows.length + (hopeless + 1) / 2 <= rows[0].rank + distance ? hopeless : 0;
  const leaders = rows.filter((row) => row.rank === rows[0].rank).map((row) => row.name);
  const lead = leaders.length > 1 ? `${leaders.join(", ")} share the lead` : `${leaders[0]} leads`;
  const all = `among ${contenders + contend} contenders${contend ? `, ${contend} of them hopeless` : ""}`;
  const count = contenders + contend === 1 ? "the only contender" : all;
  return `${lead}, ${count}. With ${size} entries the critical distance is ${distance.toFixed(3)}.`;
}

function drawRow(row, place, { groups, lanes }, distance, percent) {
  const line = add(byId("ranking"), "tr", place <= groups[0].last ? "contender" : "");
  add(line, "td", "text name", row.name);
  add(line, "td", "rank", row.rank.toFixed(3));
  const axis = add(line, "td", "axis");
  const [left, right] = [percent(row.rank - distance / 2), percent(row.rank + distance / 2)];
  add(axis, "span", "whisker", "", { left: `${left}%`, right: `${100 - right}%` });
  add(axis, "span", "dot", "", { left: `${percent(row.rank)}%` });
  const side = add(line, "td", "lanes", "", { minWidth: `${lanes * 7}px` });
  groups.forEach(({ first, last, lane }, number) => {
    if (place < first || place > last) return;
    const ends = { top: place === first ? "25%" : 0, bottom: place === last ? "25%" : 0 };
    add(side, "span", "bar", "", { left: `${8 + lane * 7}px`, ...ends }).dataset.group = number;
  });
}

function redraw() {
  const entered = boxes.flatMap((box, i) => (box.checked ? [i] : []));
  const hopeless = Number(slider.value);
  byId("ranking").replaceChildren();
  if (entered.length < 2) {
    byId("verdict").textContent = "Tick at least two entries.";
    return;
  }
  const rows = ranked(entered);
  const distance = distances[rows.length + hopeless];
  const grouping = grouped(rows, distance);
  const [low, high] = [rows[0].rank - distance / 2, rows.at(-1).rank + distance / 2];
  const percent = (rank) => (100 * (rank - low)) / (high - low);
  const contenders = grouping.groups[0].last + 1;
  byId("verdict").textContent = verdict(rows, contenders, distance, hopeless);
  rows.forEach((row, place) => drawRow(row, place, grouping, distance, percent));
}

function setField(isIn, hopeless = slider.value) {
  boxes.forEach((box, i) => (box.checked = isIn(i)));
  slider.value = counter.value = hopeless;
  redraw();
}

// A button that shows a finding takes the reader to it, and offers the way back.
for (const button of document.querySelectorAll("button[data-withdraw]")) {
  button.addEventListener("click", () => {
    const withdrawn = JSON.parse(button.dataset.withdraw);
    setField((i) => !withdrawn.includes(i), button.dataset.hopeless ?? 0);
    Object.assign(byId("back"), { hidden: false, onclick: () => button.focus() });
    byId("verdict").focus({ preventScroll: true });
    byId("verdict").scrollIntoView();
  });
}
byId("all-in").addEventListener("click", () => setField(() => true));
byId("all-out").addEventListener("click", () => setField(() => false));
byId("reset").addEventListener("click", () => {
  search.value = "";
  search.dispatchEvent(new Event("input"));
  setField(() => true, 0);
});
// The slider keeps a typed number within its range.
counter.addEventListener("input", () => (slider.value = counter.value || 0));
counter.addEventListener("change", () => (counter.value = slider.value));
slider.addEventListener("input", () => (counter.value = slider.value));
byId("explorer").addEventListener("input", redraw);
redraw();
