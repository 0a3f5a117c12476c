const { models, places, contends, wins, means, tests } = JSON.parse(byId("pairs").textContent);

function standing(i) {
  return `${models[i]} is in place ${places[i]}, and ${contends[i] ? "may be" : "is not"} the best.`;
}

function tested({ title, better, p }, i, j) {
  if (p && p[i][j] === null) return `${title} did not test this pair.`;
  const ahead = better[i][j] ? i : better[j][i] ? j : null;
  const finding = ahead === null ? "cannot tell them apart" : `finds ${models[ahead]} better`;
  return `${title} ${finding}${p ? ` (p = ${p[i][j]}, corrected for all its pairs)` : ""}.`;
}

function sentences(i, j) {
  if (i === j) return ["Choose two different models."];
  const rate = (100 * wins[i][j]).toFixed(1);
  const found = [standing(i), standing(j)];
  found.push(`${models[i]} beats ${models[j]} ${rate}% of the time, with a tie as half.`);
  if (means?.[i] && means[j]) {
    found.push(`Its geometric mean is ${(means[i] / means[j]).toPrecision(4)} times the other's.`);
  }
  return [...found, ...tests.map((test) => tested(test, i, j))];
}

function showPair() {
  byId("pair").replaceChildren();
  const [i, j] = [byId("first").selectedIndex, byId("second").selectedIndex];
  for (const sentence of sentences(i, j)) add(byId("pair"), "li", "", sentence);
}

for (const id of ["first", "second"]) byId(id).addEventListener("change", showPair);
showPair();
