// The grid of formats by features.
/* global element, valueText, referenceLink, isObject, entriesOf, listOf, valueNode, once, unknownGroup */
/* exported formatGroup, TILINGS */

const TILINGS = {
  optimal: { title: "Optimal tiling", member: "optimalTilingFeatures" },
  linear: { title: "Linear tiling", member: "linearTilingFeatures" },
  buffer: { title: "Buffers", member: "bufferFeatures" },
};

// The words of the "uses" view, as questions.
const USES = {
  sample: "Sampled", filter: "Filtered", render: "Rendered to", blend: "Blended",
  depth: "Depth or stencil", store: "Stored to", atomics: "Atomics",
};

const featureName = (flag) =>
  String(flag).replace(/^VK_FORMAT_FEATURE_(\d_)?/, "").replace(/_BIT(_[A-Z]+)?$/, "").replace(/_/g, " ").toLowerCase();

// A format's features from all its structs, whose flags overlap. Null if none of them is known.
function featuresOf(structs, member) {
  const lists = entriesOf(structs).map(([, members]) => members && members[member]).filter(Array.isArray);
  return lists.length ? new Set(lists.flat().map(featureName)) : null;
}

// Features that many formats have come first, which makes the grid easy to scan.
function featureColumns(formats) {
  const counts = new Map();
  for (const { features } of formats) {
    for (const feature of features || []) counts.set(feature, (counts.get(feature) || 0) + 1);
  }
  return [...counts.keys()].sort((left, right) => counts.get(right) - counts.get(left));
}

function choices(label, options, chosen, onChoose) {
  return element("div.choices", { role: "group", "aria-label": label }, options.map(([value, title]) =>
    element("button", {
      type: "button", "aria-pressed": String(value === chosen), "data-focus": `${label} ${value}`,
      onclick: () => onChoose(value),
    }, title)));
}

function formatControls(formats, state, update) {
  const tilings = Object.entries(TILINGS).map(([value, { title }]) => [value, title]);
  const uses = Object.entries(USES).map(([use, title]) =>
    [use, [title, element("span.count", formats.filter((format) => format.uses.includes(use)).length)]]);
  return element("div.controls.screen-only",
    choices("Tiling", tilings, state.tiling, (tiling) => update({ tiling, use: "" })),
    state.tiling === "optimal" &&
      choices("Use", uses, state.use, (use) => update({ use: use === state.use ? "" : use })));
}

// Opens or closes a row under the format's own, with all that the report says of it.
function toggleFormatDetails(button, structs) {
  const row = button.closest("tr");
  const wasOpen = button.getAttribute("aria-expanded") === "true";
  button.setAttribute("aria-expanded", String(!wasOpen));
  if (wasOpen) row.nextSibling.remove();
  else row.after(element("tr.details", element("td", { colspan: row.cells.length }, valueNode("", structs))));
}

function formatCells({ name, structs, features }, columns, anchor) {
  const button = element("button.format", {
    type: "button", "aria-expanded": "false", onclick: () => toggleFormatDetails(button, structs),
  }, name);
  const marks = columns.map((feature) => {
    if (!features) return element("span.warning", { title: "unknown" }, "?");
    return features.has(feature) && element("span.mark", { title: feature, role: "img", "aria-label": feature });
  });
  return [element("span.number", button, anchor), ...marks];
}

// `state` has the chosen `tiling` and `use`, and `update` changes them.
function formatGroup(device, usesView, state, update) {
  if (!isObject(device.formats)) return unknownGroup("grid", "Formats by feature");
  const uses = new Map(usesView.rows);
  const formats = Object.entries(device.formats).map(([name, structs]) => ({
    name, structs, features: featuresOf(structs, TILINGS[state.tiling].member), uses: (uses.get(name) || "").split(", "),
  }));
  const columns = featureColumns(formats);
  if (!columns.length) columns.push("any feature");
  const modifiers = (structs) => entriesOf(structs)
    .flatMap(([, members]) => listOf(members && members.pDrmFormatModifierProperties))
    .map((modifier) => `drmFormatModifier ${valueText(modifier && modifier.drmFormatModifier)}`);
  const flags = (structs) => entriesOf(structs).map(([, members]) =>
    Object.values(TILINGS).map(({ member }) => listOf(members && members[member]).join(" ")).join(" "));
  return {
    id: "grid",
    title: `Formats by feature: ${TILINGS[state.tiling].title.toLowerCase()}`,
    kind: "grid",
    isIncomplete: usesView.isIncomplete,
    note: usesView.isIncomplete && usesView.note,
    controls: () => formatControls(formats, state, update),
    headings: () => [referenceLink("VkFormat"), ...columns.map((feature) => element("span", feature))],
    rows: formats.filter((format) => !state.use || format.uses.includes(state.use)).map((format) => ({
      id: format.name,
      text: once(() => [format.name, ...format.uses, ...flags(format.structs), ...modifiers(format.structs)].join(" ")),
      isSupported: !format.features || format.features.size > 0,
      cells: (anchor) => formatCells(format, columns, anchor),
    })),
  };
}
