// Two reports side by side.
/* global readDocument, element, table, badge, masthead, lazyDetails, plural, bytesText, valueText, breakable,
   searchBox, valueNode, absentNode, groupedRows, errorNotices, matchesSearch, driverText */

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
  ["Loader", (side) => side.loader],
  ["Captured", (side) => side.capturedAt],
];
const SUMMARY_ROWS = [
  ["Name", (summary) => summary.name],
  ["Vulkan", (summary) => summary.apiVersion],
  ["Driver", driverText],
  ["Memory", (summary) => summary.memoryBytes && bytesText(summary.memoryBytes) + (summary.vramBytes === 0 ? " shared" : "")],
  ["PCI address", (summary) => summary.pciAddress],
];
// The order of the changes under one heading. Formats follow, in groups.
const TOPICS = ["device", "version", "extension", "feature", "detail", "format"];
const LONGEST_OPEN_NAMES = 12;
const filter = { search: "", hidden: new Set() };

function fileName(side) {
  return side.file.split(/[/\\]/).pop();
}

// `values` are those of the two sides, and `missing` what to say in place of each.
function factRow(label, values, missing = ["unknown", "unknown"]) {
  const differs = values.every(Boolean) && values[0] !== values[1];
  const cells = values.map((value, index) => element("td", [value ? breakable(value) : absentNode(missing[index])]));
  return values.some(Boolean) && element(differs ? "tr.differs" : "tr", element("th", { scope: "row" }, label), cells);
}

// Names with commas between. Many are folded behind their count.
function namesNode(names, noun) {
  const list = () => names.map((name, index) => [index ? ", " : "", breakable(name)]);
  return names.length > LONGEST_OPEN_NAMES ? lazyDetails(plural(names.length, noun), list) : list();
}

// What was lost stands under Before, and what was gained under After.
function lostAndGainedRow(label, noun, { lost, gained }) {
  const cell = (names, verb, tone) => element(names.length ? `td.value.marked.${tone}` : "td.value",
    names.length ? [element("div.note", verb), namesNode(names, noun)] : absentNode(`none ${verb}`));
  return lost.length + gained.length > 0 && element("tr.overview", element("th", { scope: "row" }, label),
    cell(lost, "lost", "bad"), cell(gained, "gained", "good"));
}

// "GPU 0", or "GPUs 0, 1, 2" for those that changed alike.
function pairTitle(number) {
  const indexes = diff.devices.filter((pair, index) => index === number || pair.sameAs === number)
    .map((pair) => pair.deviceIndex);
  return `GPU${indexes.length > 1 ? "s" : ""} ${indexes.join(", ")}`;
}

function pairRows(pair, number) {
  if (pair.sameAs !== null) return [];
  const summaries = [pair.before, pair.after];
  const missing = summaries.map((summary) => (summary ? "unknown" : "no such device"));
  const rows = SUMMARY_ROWS.map(([label, read]) =>
    factRow(label, summaries.map((summary) => summary && read(summary)), missing));
  return [element("tr.group", element("th", { colspan: 3 }, pairTitle(number))), ...rows,
    lostAndGainedRow("Headline capabilities", "headline", pair.headlines),
    lostAndGainedRow("Extensions", "extension", pair.extensions)];
}

function sidesCard() {
  const machineRows = MACHINE_ROWS.map(([label, read]) => factRow(label, [diff.before, diff.after].map(read)));
  const rows = [...diff.devices.flatMap(pairRows), element("tr.group", element("th", { colspan: 3 }, "machine")),
    ...machineRows, lostAndGainedRow("Instance extensions", "extension", diff.instanceExtensions)];
  return element("div.card.sheet.sides", table(["", "Before", "After"], rows.filter(Boolean)));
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

function changeCard(changes) {
  const sorted = [...changes].sort((first, second) => TOPICS.indexOf(first.topic) - TOPICS.indexOf(second.topic));
  return changes.length > 0 &&
    element("div.card.sheet", table(["Capability", "Before", "After"], groupedRows(sorted, changeCells)));
}

function formatCard(effect, groups) {
  const rows = groups.map((group) => element("tr.formats",
    element("th.mono", { scope: "row" }, [namesNode(group.formats, "format")]),
    element(`td.value.marked.${effect.tone}`, [namesNode(group.flags, "flag")]),
    element("td.value", [namesNode(group.members, "member")])));
  return groups.length > 0 && element("div.card.sheet", table(["Formats", effect.counted, "in"], rows));
}

// A search shows each change by itself. Otherwise formats are grouped, and devices that changed alike shown once.
function pairCards(effect, changes, number) {
  const pair = diff.devices[number];
  const own = changes.filter((change) => change.pair === number);
  const isGrouped = pair !== undefined && !filter.search;
  const groups = isGrouped ? pair.formats.filter((group) => group.effect === effect.name) : [];
  if ((isGrouped && pair.sameAs !== null) || own.length + groups.length === 0) return [];
  const indexes = pair && (isGrouped ? pairTitle(number) : `GPU ${pair.deviceIndex}`);
  const title = pair ? `${indexes}: ${valueText((pair.after || pair.before).name)}` : "The machine";
  return [(diff.devices.length > 1 || !pair) && element("h3", title),
    changeCard(own.filter((change) => !isGrouped || change.topic !== "format")), formatCard(effect, groups)];
}

function effectSection(effect, changes) {
  const cards = [...diff.devices.keys(), null].flatMap((number) => pairCards(effect, changes, number));
  return cards.length > 0 && element(`section.effect-${effect.name}`,
    element("h2", `${effect.heading} `, badge(changes.length, effect.tone)), cards);
}

const changeList = element("main");

function showChanges() {
  const shown = diff.changes.filter((change) =>
    matchesSearch(filter.search, [change.path, change.device, change.lost || change.before, change.gained || change.after]));
  const sections = EFFECTS.filter((effect) => !filter.hidden.has(effect.name))
    .map((effect) => effectSection(effect, shown.filter((change) => change.effect === effect.name))).filter(Boolean);
  changeList.replaceChildren(...(sections.length ? sections : [element("p.notice", "No change matches.")]));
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
