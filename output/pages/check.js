// Each device's verdict on each profile, and what it lacks.
/* global readDocument, element, table, badge, masthead, lazyDetails, plural, valueText, searchBox, breakable,
   valueNode, absentNode, groupedRows, errorNotices, matchesSearch, driverText */

const check = readDocument();
const TONES = { pass: "good", fail: "bad", unknown: "warning" };
const MOST_OPEN_RESULTS = 3;
const MOST_UNMET_ALWAYS_OPEN = 5;

function requiredNode(unmet) {
  if (unmet.relation === "revision") return unmet.required > 1 ? `revision ${unmet.required}` : "the extension";
  const isPlain = unmet.relation === "exactly" || unmet.relation === "with";
  return [!isPlain && element("span.note", `${unmet.relation} `), valueNode(unmet.path, unmet.required)];
}

function actualNode(unmet) {
  return [unmet.state === "present" ? valueNode(unmet.path, unmet.actual) : absentNode(unmet.state),
    unmet.reason && element("div.note", unmet.reason)];
}

// For an `or`, a `not` or a condition on a row: the comparisons at fault.
function partsCell(unmet) {
  const parts = (unmet.parts || []).map((part) => element("li.part", element("div.note", breakable(part.path)),
    "needs ", requiredNode(part), "; has ", actualNode(part)));
  return element(`td.value.marked.${TONES[unmet.verdict]}`, { colspan: 2 }, element("ul", parts),
    unmet.reason && element("div.note", unmet.reason));
}

function unmetCells(unmet) {
  if (unmet.relation === "to hold") return partsCell(unmet);
  const block = unmet.block ? `optional: ${unmet.block}` : unmet.alternative && `alternative: ${unmet.alternative}`;
  return [
    element("td.value", [requiredNode(unmet)], block && element("div.note", block)),
    element(`td.value.marked.${TONES[unmet.verdict]}`, actualNode(unmet)),
  ];
}

function unmetTable(entries) {
  const rank = (unmet) => `${unmet.verdict} ${unmet.alternative ? `1${unmet.alternative}` : 0} ${unmet.path}`;
  const sorted = [...entries].sort((first, second) => rank(first).localeCompare(rank(second), "en"));
  return entries.length > 0 && table(["Requirement", "Needs", "Has"], groupedRows(sorted, unmetCells));
}

function resultHeading(result) {
  const count = (verdict) => result.unmet.filter((unmet) => unmet.verdict === verdict).length;
  const facts = [result.label, count("fail") && `${count("fail")} unmet`, count("unknown") && `${count("unknown")} unknown`,
    result.optional.length && `${result.optional.length} optional not met`];
  const verdict = badge(result.verdict, TONES[result.verdict]);
  verdict.classList.add("verdict-badge");
  return [verdict, element("strong", { title: result.file }, result.profile),
    element("span.muted", facts.filter(Boolean).map((fact) => ` · ${fact}`))];
}

function resultCard(result, search) {
  const isShown = (unmet) => matchesSearch(search, [result.profile, unmet.path, unmet.required]);
  const [unmet, optional] = [result.unmet, result.optional].map((entries) => entries.filter(isShown));
  if (!unmet.length && !optional.length) {
    return matchesSearch(search, [result.profile]) && element("div.card.sheet.result", element("p", resultHeading(result)));
  }
  const isShort = result.counts && unmet.length <= MOST_UNMET_ALWAYS_OPEN;
  const isOpen = Boolean(search) || (unmet.length > 0 && (isShort || check.results.length <= MOST_OPEN_RESULTS));
  const contents = () => [unmetTable(unmet), optional.length > 0 && element("h3", "Optional"), unmetTable(optional)];
  return element("div.card.sheet.result", lazyDetails(resultHeading(result), contents, isOpen));
}

function deviceSection(results, search) {
  const [first] = results;
  const cards = results.map((result) => resultCard(result, search)).filter(Boolean);
  return element("section",
    element("h2", `GPU ${first.deviceIndex}: ${valueText(first.device)} `, !first.counts && badge(`${first.notCounted}: not counted`)),
    element("p.muted.driver", `Driver ${valueText(driverText(first))} · Vulkan ${valueText(first.apiVersion)}`),
    cards.length ? cards : element("p.muted", "Nothing matches."));
}

const indexes = [...new Set(check.results.map((result) => result.deviceIndex))];
const resultList = element("main");

function showResults(search) {
  resultList.replaceChildren(...indexes.map((index) =>
    deviceSection(check.results.filter((result) => result.deviceIndex === index), search)));
}

showResults("");
document.body.append(element("div",
  masthead(check.host, [plural(indexes.length, "device"),
    indexes.length && plural(check.results.length / indexes.length, "profile")]),
  element(`p.notice.verdict.${TONES[check.verdict]}`, element("strong", check.verdict), check.explanation),
  errorNotices(check.problems),
  indexes.length > 0 && element("div.toolbar", searchBox("Search profiles and requirements", showResults)),
  resultList));
