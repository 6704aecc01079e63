// The report's page: its address, the search, and drawing what the two select.
// An address is #TAB/SECTION/GROUP/ROW?q=WORDS&supported=1&tiling=NAME&use=NAME, cut short anywhere.
/* global element, masthead, searchBox, lazyDetails, referenceLink, plural, valueText, report, hostFacts, listOf,
   problemList, deviceCard, deviceSections, systemSections, TILINGS */

const ROWS_AT_FIRST = 100; // of one group
const ROWS_OPEN_IN_A_SEARCH = 300;
const DEFAULTS = { q: "", supported: "", tiling: "optimal", use: "" };
const state = { path: [], ...DEFAULTS };
const evaluated = (value) => (typeof value === "function" ? value() : value);

const tabs = [
  ...listOf(report.devices).map((device, position) => ({
    id: `gpu${device.index}`, title: `GPU ${device.index}`, name: valueText((device.summary || {}).name),
    position, sections: deviceSections(position, state, update),
  })),
  { id: "system", title: "System", name: "Drivers, PCI cards, layers", sections: systemSections() },
];

function readAddress() {
  const [path, query] = location.hash.slice(1).split("?");
  const parameters = new URLSearchParams(query);
  state.path = path.split("/").filter(Boolean).map((part) => new URLSearchParams(`part=${part}`).get("part"));
  for (const [key, fallback] of Object.entries(DEFAULTS)) state[key] = parameters.get(key) || fallback;
  if (!Object.keys(TILINGS).includes(state.tiling)) state.tiling = DEFAULTS.tiling;
}

function address(path, changes = {}) {
  const settings = { ...state, ...changes };
  const changed = Object.keys(DEFAULTS).filter((key) => settings[key] !== DEFAULTS[key]);
  const query = new URLSearchParams(changed.map((key) => [key, settings[key]])).toString();
  const escaped = (part) => new URLSearchParams({ part }).toString().slice("part=".length);
  return `#${path.map(escaped).join("/")}${query && `?${query}`}`;
}

// Changes a setting without a new entry in the history.
function update(changes) {
  Object.assign(state, changes, { path: state.path.slice(0, "q" in changes && changes.q ? 1 : 2) });
  history.replaceState(null, "", address(state.path));
  draw();
}

const searchWords = () => state.q.toLowerCase().split(/\s+/).filter(Boolean);

// The groups of a section that pass the search and the switch, each with the rows that do.
function selectGroups(section, words) {
  return section.groups().flatMap((group) => {
    if (group.isRepeat && words.length) return [];
    const title = group.kind === "grid" ? "formats" : group.title.toLowerCase();
    const wanted = words.filter((word) => !title.includes(word));
    const rows = group.rows.filter((row) => {
      if (state.supported && !row.isSupported) return false;
      if (wanted.length && !row.lowerText) row.lowerText = evaluated(row.text).toLowerCase();
      return wanted.every((word) => row.lowerText.includes(word));
    });
    const staysEmpty = !wanted.length && (!group.rows.length || (group.controls && !words.length));
    return rows.length || staysEmpty ? [{ group, rows }] : [];
  });
}

const countRows = (selection) => selection.reduce((sum, { rows }) => sum + rows.length, 0);
const countMatches = (tab, words) => countRows(tab.sections.flatMap((section) => selectGroups(section, words)));

function anchorLink(path) {
  return element("a.anchor.screen-only", { href: address(path, { q: "" }), "aria-label": `Link to ${path[path.length - 1]}` });
}

function rowNode(row, path) {
  const cells = row.cells(anchorLink([...path, row.id]));
  return element("tr", { "data-path": [...path, row.id].join("/") }, cells.map((cell, column) =>
    element(column ? "td" : "th", { scope: !column && "row" }, cell)));
}

function groupBody({ group, rows }, path, showsAll) {
  const shown = showsAll || rows.length < 1.5 * ROWS_AT_FIRST ? rows.length : ROWS_AT_FIRST;
  const body = element("tbody", rows.slice(0, shown).map((row) => rowNode(row, path)));
  const more = element("button.more", {
    type: "button",
    onclick: () => {
      body.append(...rows.slice(shown).map((row) => rowNode(row, path)));
      more.remove();
    },
  }, `Show all ${rows.length}`);
  const headings = evaluated(group.headings);
  return [
    group.controls && group.controls(),
    rows.length > 0 && element("div.scrolls", element(`table.${group.kind || "list"}`,
      headings && element("thead", element("tr", headings.map((cell) => element("th", { scope: "col" }, cell)))), body)),
    shown < rows.length && more,
    group.note && element(`p.note.${group.isIncomplete ? "warning" : "muted"}`, group.note),
  ];
}

function groupNode(selected, sectionPath, { isOpen, showsAll }) {
  const { group, rows } = selected;
  const path = [...sectionPath, group.id];
  const title = element(/^[Vv]k[A-Z]/.test(group.title) ? "h3.mono" : "h3", referenceLink(group.title));
  const count = group.kind !== "facts" && group.rows.length > 0 &&
    element("span.count", rows.length < group.rows.length ? `${rows.length} of ${group.rows.length}` : rows.length);
  const details = lazyDetails([title, anchorLink(path), count], () => groupBody(selected, path, showsAll), isOpen);
  details.classList.add("group");
  details.dataset.path = path.join("/");
  return details;
}

function sectionNodes(tab, sections, words, isPrinting) {
  let openRows = 0;
  return sections.map((section) => {
    const groups = selectGroups(section, words).map((selected) => {
      const isTarget = section.id === state.path[1] && selected.group.id === state.path[2];
      const isOpen = words.length ? openRows < ROWS_OPEN_IN_A_SEARCH : !selected.group.startsClosed;
      const showsAll = isPrinting || isTarget || !(words.length || selected.group.startsClosed);
      openRows += Math.min(selected.rows.length, ROWS_AT_FIRST);
      return groupNode(selected, [tab.id, section.id], { isOpen: isOpen || isTarget || isPrinting, showsAll });
    });
    const heading = element(sections.length > 1 ? "h2" : "h2.unseen", `${tab.title}: ${section.title}`);
    return groups.length > 0 && element("section", heading, groups);
  }).filter(Boolean);
}

function navigationLink(path, title, isCurrent, count) {
  return element(`a.${count === 0 ? "empty" : ""}`,
    { href: address(path), "aria-current": isCurrent && "page", "data-focus": title },
    title, count != null && element("span.count", count));
}

function markMatches(words) {
  if (!window.Highlight) return;
  const ranges = [];
  for (const cell of words.length ? content.querySelectorAll("h3, tbody th, td:not(:empty)") : []) {
    const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
    const pieces = [];
    let text = "";
    for (let node; (node = walker.nextNode()); text += node.data) pieces.unshift({ node, start: text.length });
    for (const word of words) {
      const at = text.toLowerCase().indexOf(word);
      if (at < 0) continue;
      const first = pieces.find(({ start }) => start <= at);
      const last = pieces.find(({ start }) => start < at + word.length);
      ranges.push(new StaticRange({
        startContainer: first.node, startOffset: at - first.start,
        endContainer: last.node, endOffset: at + word.length - last.start,
      }));
    }
  }
  CSS.highlights.set("match", new window.Highlight(...ranges));
}

function replaceContents(parent, ...children) {
  parent.replaceChildren(...children.flat().filter(Boolean));
}

// A search that finds nothing on the chosen tab moves to the first tab where it does.
function chooseTab(counts) {
  const chosen = tabs.find((tab) => tab.id === state.path[0]) || tabs[0];
  return (counts && !counts.get(chosen) && tabs.find((tab) => counts.get(tab))) || chosen;
}

// On a phone, the cards and the navigation scroll sideways.
function centreSideways(node) {
  const middle = (box) => box.getBoundingClientRect().left + box.clientWidth / 2;
  node.parentNode.scrollLeft += middle(node) - middle(node.parentNode);
}

function drawNavigation(tab, section, words, counts) {
  const kept = section && !words.length ? [section.id] : [];
  replaceContents(tabBar, tabs.map((other) =>
    navigationLink([other.id, ...kept], other.title, other === tab, counts && counts.get(other))));
  replaceContents(sectionBar,
    element("div.subject", tab.name),
    counts && navigationLink([tab.id], "All matches", !section, counts.get(tab)),
    tab.sections.map((other) => navigationLink([tab.id, other.id], other.title, other === section,
      counts && countRows(selectGroups(other, words)))));
  cards.querySelectorAll(".gpu").forEach((card, position) => {
    card.href = address([tabs[position].id, ...kept]);
    card.classList.toggle("chosen", tabs[position] === tab);
  });
  document.querySelectorAll("[aria-current], .chosen").forEach(centreSideways);
}

// On paper, all sections of the chosen GPU follow one another, then the system's.
function draw(isPrinting = false) {
  const focused = document.activeElement.dataset.focus;
  const words = searchWords();
  const counts = words.length ? new Map(tabs.map((tab) => [tab, countMatches(tab, words)])) : null;
  const tab = chooseTab(counts);
  const section = tab.sections.find(({ id }) => id === state.path[1]) || (counts ? null : tab.sections[0]);
  const printed = () => [...new Set([tab, tabs[tabs.length - 1]])].flatMap((each) =>
    sectionNodes(each, each.sections.filter(({ id }) => id !== "queries" || id === state.path[1]), words, true));
  const nodes = isPrinting ? printed() : sectionNodes(tab, section ? [section] : tab.sections, words, false);
  drawNavigation(tab, section, words, counts);
  replaceContents(content, nodes.length ? nodes : element("p.nothing", counts ? "Nothing matches here." : "Nothing supported here."));
  announcement.textContent = counts ? `${plural(counts.get(tab), "result")} on ${tab.title}` : "";
  markMatches(words);
  const successor = [...document.querySelectorAll("[data-focus]")].find((node) => node.dataset.focus === focused);
  if (successor) successor.focus({ preventScroll: true });
  if (workspace.getBoundingClientRect().top < 0 || counts) workspace.scrollIntoView();
}

function followAddress() {
  readAddress();
  search.value = state.q;
  supportedOnly.checked = Boolean(state.supported);
  draw();
  const target = [...content.querySelectorAll("[data-path]")].find((node) => node.dataset.path === state.path.join("/"));
  if (!target) return;
  target.classList.add("target");
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: target.matches("tr") ? "center" : "start" });
}

const search = searchBox("Search everything", (q) => update({ q }));
const supportedOnly = element("input", {
  type: "checkbox", role: "switch", onchange: () => update({ supported: supportedOnly.checked ? "1" : "" }),
});
const cards = element("section.cards", { "aria-label": "GPUs" }, tabs.slice(0, -1).map((tab) => deviceCard(tab.position)));
const tabBar = element("nav.tabs", { "aria-label": "GPU or system" });
const sectionBar = element("nav.sections.screen-only", { "aria-label": "Sections" });
const content = element("main");
const announcement = element("span.unseen", { role: "status" });
const workspace = element("div.workspace",
  element("div.toolbar", tabBar, search, element("label.switch", supportedOnly, "Supported only"), announcement),
  element("div.columns", sectionBar, content));

// The embedded text itself, since JSON.parse would round its long integers.
function saveJson() {
  const text = document.getElementById("document").textContent.replace(/\{"\$integer":"(-?\d+)"\}/g, "$1");
  const href = URL.createObjectURL(new Blob([text, "\n"], { type: "application/json" }));
  element("a", { href, download: `${(report.host && report.host.name) || "report"}.json` }).click();
}

const capturedAt = report.capturedAt && valueText(report.capturedAt).replace("T", " ").replace(/:\d\dZ$/, " UTC");
const header = masthead((report.host && report.host.name) || "Vulkan report", [...hostFacts, capturedAt]);
header.prepend(element("button.save.screen-only", { type: "button", onclick: saveJson }, "Save JSON"));
document.body.append(
  header,
  problemList(),
  tabs.length > 1 ? cards : element("p.card.nothing", "No Vulkan device."),
  workspace);
addEventListener("hashchange", followAddress);
addEventListener("beforeprint", () => draw(true), { capture: true }); // before the folded parts open
addEventListener("afterprint", () => draw());
followAddress();
