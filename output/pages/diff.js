// Two reports side by side.
/* global readDocument, element, table, badge, masthead, lazyDetails, plural, bytesText, valueText, breakable,
   searchBox, valueNode, absentNode, groupedRows, errorNotices, matchesSearch */

const diff = readDocument();
const EFFECTS = [
  { name: "loss", heading: "Losses", counted: "lost", tone: "bad" },
  { name: "gain", heading: "Gains", counted: "gained", tone: "good" },
  { name: "neutral", heading: "Other changes", counted: "otherwise changed", tone: "accent" },
];
const MACHINE_ROWS = [
  ["Report", (side) => fileName(side)],
  // An imported report takes its file's name for its host's.
  ["Host", (side) => side.format === "capsdump" && side.host],
  ["System", (side) => side.os],
  ["Captured", (side) => side.capturedAt],
];
const SUMMARY_ROWS = [
  ["Name", (summary) => summary.name],
  ["Driver", (summary) => [summary.driver, summary.driverVersion].filter(Boolean).join(" ") || null],
  ["Vulkan", (summary) => summary.apiVersion],
  ["Memory", (summary) => summary.vramBytes && bytesText(summary.vramBytes)],
  ["PCI address", (summary) => summary.pciAddress],
];
const filter = { search: "", hidden: new Set() };

function fileName(side) {
  return side.file.split("/").pop();
}

// `values` are those of the two sides, and `missing` what to say in place of each.
function factRow(label, values, missing = ["unknown", "unknown"]) {
  const differs = values.every(Boolean) && values[0] !== values[1];
  const cells = values.map((value, index) => element("td", [value ? breakable(value) : absentNode(missing[index])]));
  return values.some(Boolean) && element(differs ? "tr.differs" : "tr", element("th", { scope: "row" }, label), cells);
}

function pairRows(pair) {
  const summaries = [pair.before, pair.after];
  const missing = summaries.map((summary) => (summary ? "unknown" : "no such device"));
  const rows = SUMMARY_ROWS.map(([label, read]) =>
    factRow(label, summaries.map((summary) => summary && read(summary)), missing));
  return [element("tr.group", element("th", { colspan: 3 }, "device")), ...rows];
}

function sidesCard() {
  const machineRows = MACHINE_ROWS.map(([label, read]) => factRow(label, [diff.before, diff.after].map(read)));
  const rows = [...machineRows, ...diff.devices.flatMap(pairRows)].filter(Boolean);
  return element("div.card.sheet.sides", table(["", "Before", "After"], rows));
}

// For a list of flags, only those that came or went; the rest are folded away.
function listCell(changed, whole, tone) {
  const kept = whole.filter((item) => !changed.includes(item));
  return element(changed.length ? `td.value.marked.${tone}` : "td.value",
    changed.length > 0 && element("ul", changed.map((item) => element("li", breakable(valueText(item))))),
    kept.length > 0 && lazyDetails(`${kept.length} ${changed.length ? "more" : "unchanged"}`,
      () => element("ul.muted", kept.map((item) => element("li", breakable(valueText(item)))))),
    whole.length === 0 && absentNode("none"));
}

function valueCell(change, value, tone) {
  if (value === null) return element("td.value", absentNode(change.path === "device" ? "absent" : "unsupported"));
  const shown = /extensions\./.test(change.path) ? `revision ${value}` : value;
  return element(tone ? `td.value.marked.${tone}` : "td.value",
    [change.path === "device" ? valueText(value.name) : valueNode(change.path, shown)]);
}

function changeCells(change) {
  if (change.lost) {
    return [listCell(change.lost, change.before, "bad"), listCell(change.gained, change.after, "good")];
  }
  const { tone } = EFFECTS.find((effect) => effect.name === change.effect);
  return [valueCell(change, change.before, change.after === null && tone), valueCell(change, change.after, tone)];
}

function effectSection(effect, changes) {
  const pairs = [...new Set(changes.map((change) => change.pair))];
  return element(`section.effect-${effect.name}`,
    element("h2", `${effect.heading} `, badge(changes.length, effect.tone)),
    pairs.map((pair) => {
      const own = changes.filter((change) => change.pair === pair);
      const title = pair === null ? "The machine" : `GPU ${own[0].deviceIndex}: ${valueText(own[0].device)}`;
      return [diff.devices.length > 1 && element("h3", title),
        element("div.card.sheet", table(["Capability", "Before", "After"], groupedRows(own, changeCells)))];
    }));
}

const changeList = element("main");

function showChanges() {
  const isShown = (change) => !filter.hidden.has(change.effect) &&
    matchesSearch(filter.search, [change.path, change.device, change.lost || change.before, change.gained || change.after]);
  const shown = diff.changes.filter(isShown);
  const sections = EFFECTS.map((effect) => [effect, shown.filter((change) => change.effect === effect.name)])
    .filter(([, changes]) => changes.length)
    .map(([effect, changes]) => effectSection(effect, changes));
  changeList.replaceChildren(...(shown.length ? sections : [element("p.notice", "No change matches.")]));
}

function effectSwitch(effect) {
  const count = diff.changes.filter((change) => change.effect === effect.name).length;
  const onchange = (event) => {
    filter.hidden[event.target.checked ? "delete" : "add"](effect.name);
    showChanges();
  };
  return element(`label.tally.${effect.tone}`, element("input", { type: "checkbox", checked: true, onchange }),
    `${count.toLocaleString("en")} ${effect.counted}`);
}

function diffToolbar() {
  const onSearch = (search) => {
    filter.search = search;
    showChanges();
  };
  return element("div.toolbar", element("div.tallies", EFFECTS.map(effectSwitch)), searchBox("Search the changes", onSearch));
}

function notCompared() {
  const describe = (entry) => (diff.devices.length > 1 && entry.device ? `${entry.device}: ${entry.path}` : entry.path);
  return diff.notCompared.length > 0 && [
    element("h2", "Not compared"),
    lazyDetails(`${plural(diff.notCompared.length, "path")} that only one of the reports has a value for`,
      () => element("ul.paths.mono", diff.notCompared.map((entry) => element("li", describe(entry))))),
  ];
}

const hasChanges = diff.changes.length > 0;
if (hasChanges) showChanges();
document.body.append(element("div",
  masthead(hasChanges ? plural(diff.changes.length, "difference") : "No differences", []),
  errorNotices(diff.problems), sidesCard(),
  hasChanges ? [diffToolbar(), changeList] : element("p.notice.good", "The reports agree on all that both of them hold."),
  notCompared()));
