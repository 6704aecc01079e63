// Problems, the GPUs' cards, and the groups of a GPU's overview.
/* global element, badge, plural, bytesText, valueText, breakable, lazyDetails, report, digests, entriesOf, listOf,
   valueNode, flagBadges, bytesNode, unknownGroup */
/* exported problemList, deviceCard, factsGroup, heapsGroup, probesGroup */

const SEVERITY_TONES = { error: "bad", warning: "warning", note: "" };
const PROBE_TONES = { passed: "good", failed: "bad", skipped: "warning" };

function problemNotice(problem) {
  return element(`div.notice.problem.${SEVERITY_TONES[problem.severity]}`,
    element("div", element("strong.severity", [problem.severity]),
      problem.device != null && `GPU ${problem.device}: `, valueText(problem.message)),
    problem.hint && element("div.hint", valueText(problem.hint)),
    element("div.muted.mono", [problem.code, problem.where].filter(Boolean).join(" · ")));
}

function failedProbeNotices(device) {
  return entriesOf(device.probes).filter(([, probe]) => probe && probe.status === "failed").map(([name, probe]) =>
    problemNotice({ severity: "error", device: device.index, message: `The ${name} probe failed: ${valueText(probe.detail)}` }));
}

// Failed probes, errors and warnings, then the notes folded away.
function problemList() {
  const withSeverity = (severity) =>
    listOf(report.problems).filter((problem) => problem && problem.severity === severity).map(problemNotice);
  const notes = withSeverity("note");
  return element("section.problems", { "aria-label": "Problems" },
    report.devices.map(failedProbeNotices), withSeverity("error"), withSeverity("warning"),
    notes.length > 0 && lazyDetails(plural(notes.length, "note"), () => notes));
}

function probeBadges(device) {
  const statuses = entriesOf(device.probes).map(([, probe]) => probe && probe.status);
  return Object.entries(PROBE_TONES).map(([status, tone]) => {
    const count = statuses.filter((other) => other === status).length;
    return count > 0 && badge(`${plural(count, "probe")} ${status}`, tone);
  });
}

function problemBadges(device) {
  return ["error", "warning"].map((severity) => {
    const count = listOf(report.problems)
      .filter((problem) => problem && problem.device === device.index && problem.severity === severity).length;
    return count > 0 && badge(plural(count, severity), SEVERITY_TONES[severity]);
  });
}

function deviceCard(position) {
  const device = report.devices[position];
  const summary = device.summary || {};
  const figure = (label, value) => element("div", element("dt", label), element("dd", valueText(value)));
  const isShared = summary.vramBytes === 0;
  const bytes = isShared ? summary.memoryBytes : summary.vramBytes;
  return element("a.card.gpu",
    element("div.kicker", element("b", `GPU ${device.index}`),
      [summary.driver || summary.vendor, summary.type, digests[position].location[0]].filter(Boolean).join(" · ")),
    element("h2", valueText(summary.name)),
    element("dl.figures",
      figure(isShared ? "Shared memory" : "Memory", bytes == null ? null : bytesText(bytes)),
      figure("Vulkan", summary.apiVersion),
      figure("Driver", summary.driverRelease || summary.driverVersion)),
    element("div.badges", problemBadges(device), probeBadges(device)));
}

function factsGroup(digest) {
  const location = { label: "PCI", phrases: digest.location.map((text) => ({ text })) };
  const phraseNode = ({ text, tone }) => (tone ? badge(text, tone) : element("span.phrase", breakable(text)));
  return {
    id: "facts",
    title: "At a glance",
    kind: "facts",
    rows: [...digest.facts, location].filter((fact) => fact.phrases.length).map(({ label, phrases }) => ({
      id: label,
      text: [label, ...phrases.map((phrase) => phrase.text)].join(" "),
      isSupported: label !== "Lacks",
      cells: () => [label, element("span.badges", phrases.map(phraseNode))],
    })),
  };
}

// The bar's length is the heap's size. Within it lies the budget: what one process may still expect to get.
function heapBar(heap, budget, largest) {
  const percent = (part, whole) => `${Math.min(100, (100 * Number(part)) / Number(whole))}%`;
  const isLocal = listOf(heap.flags).includes("VK_MEMORY_HEAP_DEVICE_LOCAL_BIT");
  return element(`div.bar.heap.${isLocal ? "local" : ""}`, { style: { width: percent(heap.size, largest) } },
    element("span", { style: { width: budget == null ? "100%" : percent(budget, heap.size) } }));
}

function heapsGroup(device) {
  const memory = device.memory || {};
  if (!Array.isArray(memory.memoryHeaps)) return unknownGroup("heaps", "Memory heaps");
  const heaps = memory.memoryHeaps.map((heap) => heap || {});
  const budgets = listOf((memory.VkPhysicalDeviceMemoryBudgetPropertiesEXT || {}).heapBudget);
  const largest = Math.max(...heaps.map((heap) => Number(heap.size) || 0));
  return {
    id: "heaps",
    title: "Memory heaps",
    kind: "heaps",
    rows: heaps.map((heap, index) => ({
      id: String(index),
      text: `heap ${index} ${valueText(heap)}`,
      isSupported: true,
      cells: (anchor) => [
        element("span.number", `Heap ${index}`, anchor),
        [
          element("div.caption", element("b", [bytesNode(heap.size)]),
            listOf(heap.flags).length > 0 && flagBadges(heap.flags, "VK_MEMORY_HEAP_"),
            budgets[index] != null && element("span.budget", `budget ${bytesText(budgets[index])}`)),
          heapBar(heap, budgets[index], largest),
        ],
      ],
    })),
  };
}

function probeRow([name, probe]) {
  const { status, detail, ...measurements } = probe || {};
  return {
    id: name,
    text: `${name} ${valueText(probe)}`,
    isSupported: status !== "unsupported",
    cells: (anchor) => [
      element("span.number", name, anchor),
      badge(valueText(status), Object.keys(PROBE_TONES).includes(status) ? PROBE_TONES[status] : ""),
      [detail, Object.keys(measurements).length > 0 && lazyDetails("Measurements", () => valueNode("", measurements))],
    ],
  };
}

function probesGroup(device) {
  return { id: "probes", title: "Probes", kind: "probes", rows: entriesOf(device.probes).map(probeRow) };
}
