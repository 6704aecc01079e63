// What each tab holds. A section is { id, title, groups() }.
/* global element, isObject, valueText, referenceLink, report, digests, once, entriesOf, listOf, valueNode,
   flagBadges, structGroups, memberGroup, recordGroup, unknownGroup, formatGroup, factsGroup, heapsGroup,
   probesGroup */
/* exported deviceSections, systemSections */

function section(id, title, makeGroups) {
  return { id, title, groups: once(() => makeGroups().filter(Boolean)) };
}

// A table with a numbered row for each item of a list.
function listGroup(id, title, headings, list, cellsOf) {
  if (!Array.isArray(list)) return unknownGroup(id, title);
  return {
    id, title,
    headings: ["#", ...headings],
    note: list.length ? null : "None.",
    rows: list.map((item, index) => ({
      id: String(index),
      text: valueText(item),
      isSupported: true,
      cells: (anchor) => [element("span.number", index, anchor), ...cellsOf(item || {})],
    })),
  };
}

function viewGroup(view) {
  const { id, title, note, isIncomplete } = view;
  const rows = view.rows.map((cells, index) => ({
    id: String(index),
    text: cells.join(" "),
    isSupported: true,
    cells: () => cells.map((cell, column) => element("span", { "data-label": view.columns[column] }, cell)),
  }));
  return { id, title, note, isIncomplete, kind: "view", headings: view.columns, rows };
}

function extensionGroup(id, title, extensions) {
  if (!isObject(extensions)) return unknownGroup(id, title);
  const rows = Object.entries(extensions).map(([name, revision]) => ({
    id: name,
    text: name,
    isSupported: true,
    cells: (anchor) => [element("span.mono", referenceLink(name), anchor), valueNode("", revision)],
  }));
  return { id, title, kind: "members", headings: ["Name", "Revision"], rows, note: rows.length ? null : "None." };
}

function memoryGroups(device) {
  const { memoryTypes, ...others } = device.memory || {};
  return [
    heapsGroup(device),
    listGroup("types", "Memory types", ["Heap", "Properties"], memoryTypes, (type) =>
      [valueNode("", type.heapIndex), flagBadges(type.propertyFlags, "VK_MEMORY_PROPERTY_")]),
    ...entriesOf(others).filter(([name]) => name !== "memoryHeaps").map(([name, value]) => memberGroup(name, value)),
  ];
}

function queueGroups(device) {
  const families = device.queueFamilies && device.queueFamilies.map((family) => {
    const { VkQueueFamilyProperties, ...others } = family || {};
    return { core: VkQueueFamilyProperties, others };
  });
  const headings = ["Queues", "Can do", "Timestamp bits", "Transfer granularity"];
  const table = listGroup("families", "Queue families", headings, families && families.map(({ core }) => core), (core) => [
    valueNode("", core.queueCount),
    flagBadges(core.queueFlags, "VK_QUEUE_"),
    valueNode("", core.timestampValidBits),
    valueNode("", core.minImageTransferGranularity),
  ]);
  return [table, ...listOf(families).map(({ others }, index) => Object.keys(others).length > 0 &&
    { ...memberGroup(`family${index}`, others, `More on queue family ${index}`), startsClosed: true })];
}

function queryGroups(device) {
  if (!isObject(device.queries)) return [unknownGroup("all", "Queries")];
  const notAsked = listOf(device.notAsked).map((name) =>
    ({ id: name, text: name, isSupported: true, cells: () => [element("span.mono", referenceLink(name))] }));
  return [
    ...Object.entries(device.queries).map(([name, answer]) => ({ ...recordGroup(name, answer), startsClosed: true })),
    notAsked.length > 0 && { id: "notAsked", title: "Not asked: these need --full", rows: notAsked },
  ];
}

// `formatState` and `update` are those of the format grid.
function deviceSections(position, formatState, update) {
  const device = report.devices[position];
  const digest = digests[position];
  const views = Object.fromEntries(digest.views.map((view) => [view.id, view]));
  const identity = { ...device.summary, fingerprint: device.fingerprint, driverManifest: device.driverManifest };
  const grids = {};
  const grid = () => {
    const key = `${formatState.tiling} ${formatState.use}`;
    return grids[key] || (grids[key] = [formatGroup(device, views.uses, formatState, update)]);
  };
  return [
    section("overview", "Overview", () => [
      factsGroup(digest), device.probes && probesGroup(device), { ...heapsGroup(device), isRepeat: true },
      memberGroup("identity", identity, "Identity"),
    ]),
    section("extensions", "Extensions", () => [extensionGroup("device", "Device extensions", device.extensions)]),
    section("features", "Features", () => structGroups(device.features, "Features")),
    section("properties", "Properties", () => structGroups(device.properties, "Properties")),
    section("memory", "Memory", () => memoryGroups(device)),
    section("queues", "Queues", () => queueGroups(device)),
    { id: "formats", title: "Formats", groups: grid },
    section("matrices", "Matrices", () => [views.matrices, views.vectors].map(viewGroup)),
    section("video", "Video", () => [viewGroup(views.video)]),
    section("tosa", "TOSA", () => [viewGroup(views.tosa)]),
    section("queries", "Raw queries", () => queryGroups(device)),
  ];
}

function linkText(link) {
  const part = (now, most, unit) => `${unit(valueText(now))}${most == null || most === now ? "" : ` of ${unit(most)}`}`;
  if (!isObject(link) || link.width == null) return valueNode("", null);
  return `${part(link.width, link.maxWidth, (lanes) => `x${lanes}`)}, ${part(link.speed, link.maxSpeed, String)} GT/s`;
}

const gpuNumbers = (indexes) => (Array.isArray(indexes) ? indexes.map((index) => `GPU ${index}`).join(", ") || "none" : valueNode("", null));

function cardsGroup(cards) {
  const hex = (id) => (Number.isInteger(id) ? id.toString(16).padStart(4, "0") : valueText(id));
  const headings = ["Address", "Vendor:device", "Kernel driver", "Link", "NUMA node", "Devices"];
  return listGroup("pci", "PCI cards", headings, cards, (card) => [
    element("span.mono", [card.address]), element("span.mono", `${hex(card.vendorID)}:${hex(card.deviceID)}`),
    card.kernelDriver || "none", linkText(card.link), valueNode("", card.numaNode), gpuNumbers(card.devices),
  ]);
}

function driversGroup() {
  return listGroup("drivers", "Drivers", ["Manifest and library", "Status", "Devices"], report.drivers, (driver) => [
    [element("div.mono", [driver.manifest]), element("div.mono.muted", [driver.library])],
    [element("b", valueText(driver.status)), element("div.muted", [driver.detail])],
    gpuNumbers(driver.devices),
  ]);
}

function systemSections() {
  const { pciGpus, environment, ...host } = report.host || {};
  const instance = report.instance || {};
  const { schemaVersion, tool, capturedAt, source } = report;
  return [
    section("overview", "Overview", () => [
      driversGroup(),
      cardsGroup(pciGpus),
      memberGroup("host", host, "Host"),
      memberGroup("environment", environment, "Environment"),
      memberGroup("report", { capturedAt, tool, source, schemaVersion }, "This report"),
    ]),
    section("instance", "Instance", () => [
      memberGroup("version", { apiVersion: instance.apiVersion }, "Loader"),
      extensionGroup("extensions", "Instance extensions", instance.extensions),
      recordGroup("layers", instance.layers, "Layers"),
      recordGroup("groups", instance.deviceGroups, "Device groups"),
    ]),
    section("problems", "Problems", () => [
      listGroup("all", "Problems", ["Severity", "Code", "What", "Hint"], report.problems, (problem) => [
        problem.severity, element("span.mono", [problem.code]),
        [problem.message, element("div.mono.muted", [problem.where])], problem.hint,
      ]),
    ]),
  ];
}
