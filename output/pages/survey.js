// The survey's page: what the population is made of, and one searchable table of all capabilities.
/* global element, masthead, searchBox, breakable, plural, survey, notes, unit, percentText, countText, segmentName,
   segmentsBy, shareCell, reachText, topicDetails, requirementsSection, dimensions */
"use strict";

const ROWS_AT_ONCE = 100;
const isOf = (kind) => (topic) => topic.index >= survey.firstOfRegistry && topic.kind === kind;
const TABS = {
  Highlights: (topic) => topic.index < (topic.kind === "value" ? survey.shown : survey.firstOfRegistry),
  Extensions: isOf("extension"),
  Features: isOf("feature"),
  Limits: (topic) => isOf("limit")(topic) || (topic.index >= survey.shown && topic.kind === "value" && topic.reach),
  Formats: isOf("format"),
};
const REACH_OF_95 = 2;

const state = { tab: "Highlights", words: [], segment: survey.segments[0], by: "platform", sortBy: null, rowCount: ROWS_AT_ONCE };
const opened = new Set();
const areas = { makeUp: element("div.make-up"), requirements: element("div"), tabs: element("div.tabs"), list: element("div.card.list") };

survey.topics.forEach((topic, index) => {
  topic.index = index;
  topic.searchText = `${topic.name} ${topic.path}`.toLowerCase();
});

function update(changes) {
  Object.assign(state, { rowCount: ROWS_AT_ONCE }, changes);
  const focused = document.activeElement.dataset.name;
  draw();
  document.querySelectorAll("[data-name]").forEach((node) => node.dataset.name === focused && node.focus());
}

function makeUpCard(by) {
  const total = survey.segments[0].population;
  const line = (segment) => element("button.segment", {
    "data-name": `segment ${segment.index}`, "aria-pressed": String(segment === state.segment),
    onclick: () => update({ segment: segment === state.segment ? survey.segments[0] : segment }),
  }, element("span", segmentName(segment)),
    element("div.column", { style: { width: `${(100 * segment.population) / segmentsBy(by)[0].population}%` } }),
    element("span.number.muted", countText(segment.population)), element("span.number", percentText(segment.population, total)));
  return element("section.card", element("h3", `By ${by}`), segmentsBy(by).map(line));
}

// A limit shows what 95% reach, where enough have it for that; all else shows a share.
function cellOf(topic, segment, digits) {
  const counts = topic.counts[segment.index];
  if (topic.reach && survey.words[topic.reach[segment.index][REACH_OF_95]] !== null) {
    return element("div.reach", { title: "what 95% reach" }, reachText(topic, segment, REACH_OF_95));
  }
  return shareCell(counts, digits);
}

function topicRows(topic, columns) {
  const isOpen = opened.has(topic);
  const toggle = () => {
    if (!opened.delete(topic)) opened.add(topic);
    update({ rowCount: state.rowCount });
  };
  const [, struct = ""] = topic.path.match(/^(?:features|properties)\.VkPhysicalDevice(\w+)/) || [];
  const holder = struct.replace(/^(Features|Properties)$/, "Vulkan 1.0");
  const name = element("button.name", { "data-name": `topic ${topic.index}`, "aria-expanded": String(isOpen) },
    element("code", breakable(topic.name)), holder && element("small.muted", breakable(holder)));
  return [
    element("tr.topic", { onclick: toggle }, element("th", { scope: "row" }, name),
      columns.map((segment, place) => element(place ? "td.minor" : "td.major", cellOf(topic, segment, place ? 0 : 1)))),
    isOpen && element("tr.opened", element("td", { colspan: columns.length + 1 }, topicDetails(topic, state.segment))),
  ];
}

function matches(topic) {
  return state.words.every((word) => topic.searchText.includes(word));
}

function sortButton(label, sortBy) {
  return element("button.sort", { "data-name": `sort ${label}`, "aria-pressed": String(state.sortBy === sortBy),
    onclick: () => update({ sortBy: state.sortBy === sortBy ? null : sortBy }) }, label);
}

function drawList() {
  const columns = [state.segment, ...segmentsBy(state.by).filter((segment) => segment !== state.segment)];
  const isSearch = state.words.length > 0 && state.tab === null;
  const topics = survey.topics.filter((topic) => matches(topic) && (isSearch || TABS[state.tab](topic)));
  const support = (topic) => topic.counts[(state.sortBy || state.segment).index][0];
  if (state.sortBy === "name") topics.sort((first, second) => first.name.localeCompare(second.name, "en", { numeric: true }));
  else if (state.sortBy || !["Highlights", "Limits"].includes(state.tab)) topics.sort((first, second) => support(second) - support(first));
  const head = element("tr", element("th", sortButton("Capability", "name")), columns.map((segment, place) =>
    element(place ? "th.minor" : "th.major", { scope: "col" }, sortButton(segmentName(segment), segment))));
  const hidden = topics.length - state.rowCount;
  areas.list.replaceChildren(
    element("table", element("thead", head), element("tbody", topics.slice(0, state.rowCount).map((topic) => topicRows(topic, columns)))),
    topics.length ? "" : element("p.muted", "Nothing has that name."),
    hidden > 0 ? element("button.more", { onclick: () => update({ rowCount: Infinity }) }, `Show ${countText(hidden)} more`) : "");
}

function drawTabs() {
  const tab = (label, key, count) => element("button", { "data-name": `tab ${label}`, "aria-pressed": String(state.tab === key),
    onclick: () => update({ tab: key }) }, label, " ", element("span.muted", countText(count)));
  const found = survey.topics.filter(matches);
  areas.tabs.replaceChildren(state.words.length ? tab("All", null, found.length) : "",
    ...Object.entries(TABS).map(([label, holds]) => tab(label, label, found.filter(holds).length)));
}

function draw() {
  areas.makeUp.replaceChildren(...dimensions.map(makeUpCard));
  areas.requirements.replaceChildren(state.segment.requirements ? requirementsSection(state.segment) : "");
  drawTabs();
  drawList();
}

function search(text) {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  update({ words, tab: words.length ? (state.words.length ? state.tab : null) : state.tab || "Highlights" });
}

const columnChoice = element("select", { "aria-label": "Columns", onchange: (event) => update({ by: event.target.value, sortBy: null }) },
  dimensions.map((by) => element("option", { value: by }, `Columns: ${by}`)));
state.by = columnChoice.value = dimensions.at(dimensions.length > 2 ? -1 : 0);
survey.topics.slice(0, survey.shown).forEach((topic) => opened.add(topic));

document.body.append(
  masthead(`What ${plural(survey.counted.population, unit)} can do`, [notes.counting.join(" ")]),
  areas.makeUp, areas.requirements, element("h2", "Capabilities"),
  element("p.muted", "Hatching is what the reports do not say. A limit shows what 95% reach, or else the share that has it. ",
    "Choose a platform or a vendor above to put it first; open a row for its values and first driver versions."),
  element("div.toolbar", searchBox("Search all capabilities", search), areas.tabs, columnChoice),
  areas.list);
draw();
