// The page's data, and how values and tables of them are shown.
//
// A tab (a GPU, or the system) has sections, a section has groups, and a group has rows. These are plain
// data, which the search reads. Elements are built only for the rows on show.
//   group  { id, title, rows }, and at will: kind, headings, controls(), note, isIncomplete, startsClosed,
//          isRepeat (another section has it too, so a search leaves it out)
//   row    { id, text, isSupported, cells(anchor) }
// `headings` and `text` may be functions that give them.
/* global readDocument, element, badge, isObject, bytesText, valueText, referenceLink, breakable */
/* exported report, digests, hostFacts, once, entriesOf, listOf, valueNode, flagBadges, bytesNode,
   structGroups, memberGroup, recordGroup, unknownGroup */

const report = readDocument();
const { digests, hostFacts, byteMembers } = readDocument("notes");

const entriesOf = (value) => (isObject(value) ? Object.entries(value) : []);
const listOf = (value) => (Array.isArray(value) ? value : []);
const isInteger = (value) => Number.isInteger(value) || typeof value === "bigint";
const isContainer = (value) => value !== null && typeof value === "object";

function once(compute) {
  let result;
  return () => result || (result = compute());
}

function bytesNode(bytes) {
  return isInteger(bytes) ? [bytesText(bytes), element("span.aside", ` (${bytes} bytes)`)] : valueNode("", bytes);
}

// What a number stands for, where its digits do not tell.
function meaningOf(name, number) {
  if (!isInteger(number) || number < 1024) return null;
  const packed = Number(number);
  if (byteMembers.includes(name)) return bytesText(number);
  if (name === "apiVersion" || name === "specVersion") {
    return `${(packed >>> 22) & 0x7f}.${(packed >>> 12) & 0x3ff}.${packed & 0xfff}`;
  }
  return name.endsWith("ID") || name === "drmFormatModifier" ? `0x${number.toString(16)}` : null;
}

function nestedNode(members) {
  const pairs = entriesOf(members).map(([name, value]) =>
    element("div", element("dt", referenceLink(name)), element("dd", valueNode(name, value))));
  return element("dl.nested", pairs);
}

function valueNode(name, value) {
  if (value == null) return badge("unknown", "warning");
  if (typeof value === "boolean") return element(value ? "span.yes" : "span.no", String(value));
  if (!isContainer(value)) {
    const meaning = meaningOf(name, value);
    return element("span", element("span.value", breakable(value)), meaning && element("span.aside", ` (${meaning})`));
  }
  const items = Object.values(value);
  if (!items.length) return element("span.muted", "none");
  if (isObject(value)) {
    const isSmall = items.length <= 3 && items.every(isInteger) && "width" in value;
    return isSmall ? element("span.value", items.join(" × ")) : nestedNode(value);
  }
  const isInline = items.every(isInteger) && !byteMembers.includes(name);
  if (isInline) return element("span.value", items.join(", "));
  return element("ul.values", items.map((item) => element("li", valueNode(name, item))));
}

// Flags in short, such as "device local" for VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT.
function flagBadges(flags, prefix) {
  if (!Array.isArray(flags) || !flags.length) return valueNode("", flags);
  const words = (flag) => String(flag).replace(prefix, "").replace(/_BIT(_[A-Z]+)?$/, "").replace(/_/g, " ");
  return element("span.badges", flags.map((flag) =>
    element("span.badge", { title: flag }, words(flag).toLowerCase())));
}

function memberRow([name, value]) {
  return {
    id: name,
    text: `${name} ${valueText(value)}`,
    isSupported: value !== false && !(Array.isArray(value) && !value.length),
    cells: (anchor) => [element("span.mono", referenceLink(name), anchor), valueNode(name, value)],
  };
}

function unknownGroup(id, title) {
  return { id, title, rows: [], isIncomplete: true, note: "Unknown: the query failed, or is not in this report." };
}

function memberGroup(id, members, title = id) {
  if (!isObject(members)) return unknownGroup(id, title);
  const rows = Object.entries(members).map(memberRow);
  return { id, title, kind: "members", rows, note: rows.length ? null : "None." };
}

// A group for each struct. The limits, which Vulkan nests in the properties, get their own.
function structGroups(structs, title) {
  if (!isObject(structs)) return [unknownGroup("all", title)];
  return Object.entries(structs).flatMap(([name, members]) => {
    if (name !== "VkPhysicalDeviceProperties" || !isObject(members)) return [memberGroup(name, members)];
    const { limits, sparseProperties, ...general } = members;
    return [
      memberGroup(name, general),
      memberGroup("VkPhysicalDeviceLimits", limits),
      memberGroup("VkPhysicalDeviceSparseProperties", sparseProperties),
    ];
  });
}

// Any answer: a list of structs is a table with a column for each member, if that many fit.
function recordGroup(id, answer, title = id) {
  const MOST_COLUMNS = 6;
  if (answer == null || isObject(answer)) return memberGroup(id, answer, title);
  const records = Array.isArray(answer) ? answer : [answer];
  const names = [...new Set(records.flatMap((record) => entriesOf(record).map(([name]) => name)))];
  const hasColumns = records.every(isObject) && names.length <= MOST_COLUMNS;
  const cellsOf = (record) => (hasColumns
    ? names.map((name) => name in record && valueNode(name, record[name]))
    : [valueNode("", record)]);
  return {
    id, title,
    kind: "records",
    headings: hasColumns && ["#", ...names.map(breakable)],
    note: records.length ? null : "None.",
    rows: records.map((record, index) => ({
      id: String(index),
      text: valueText(record),
      isSupported: true,
      cells: (anchor) => [element("span.number", index, anchor), ...cellsOf(record)],
    })),
  };
}
