// What the pages of diff and check share.
/* global element, isObject, bytesText, valueText, referenceLink, breakable, lazyDetails, plural */
/* exported valueNode, absentNode, groupedRows, errorNotices, matchesSearch, driverText */

const LONGEST_OPEN_LIST = 8;
const SMALLEST_SIZE_IN_UNITS = 2 ** 20;

function lines(items) {
  return element("ul", items.map((item) => element("li", breakable(item))));
}

// A value with one line for each flag or member. Long ones are folded.
function valueNode(path, value) {
  if (value === null || typeof value !== "object") {
    const isSize = /(Bytes|\.size|Size)$/.test(path) && value >= SMALLEST_SIZE_IN_UNITS && value < 2 ** 63 - 1;
    return [breakable(valueText(value)), isSize && element("span.note", ` (${bytesText(value)})`)];
  }
  if (Array.isArray(value) && value.every((item) => typeof item === "number")) return valueText(value);
  const items = isObject(value)
    ? Object.entries(value).map(([key, member]) => `${key}: ${valueText(member)}`)
    : value.map(valueText);
  return items.length > LONGEST_OPEN_LIST ? lazyDetails(plural(items.length, "value"), () => lines(items)) : lines(items);
}

// Such as "radv 24.1.2", from a summary or a result.
function driverText({ driver, driverVersion, driverRelease }) {
  return [driver, driverVersion, driverRelease && `(${driverRelease})`].filter(Boolean).join(" ") || null;
}

function absentNode(text) {
  return element("span.absent", text);
}

// A path as the struct, format or query that it lies in, and the rest.
function splitPath(path) {
  const parts = /^(extensions|summary|memory|instance\.extensions|[^.[]+(?:\[\d+\]|\.[^.[]+))\.?(.+)$/.exec(path);
  const isWhole = !parts || !/^[.[]/.test(path.slice(parts[1].length));
  return isWhole ? ["", path] : parts.slice(1);
}

// Table rows for entries with a `path`, under a heading for each struct. `cellsOf` gives the other cells.
function groupedRows(entries, cellsOf) {
  let previous = "";
  return entries.flatMap((entry) => {
    const [group, rest] = entry.relation === "to hold" ? ["", entry.path] : splitPath(entry.path);
    const names = group.split(".").map((name, index) => [index ? " › " : "", referenceLink(name)]);
    const heading = group !== previous && element("tr.group", element("th", { colspan: 3 }, group ? names : "other"));
    previous = group;
    const row = element("tr.entry", element("th.mono", { scope: "row", title: entry.path }, referenceLink(rest)),
      cellsOf(entry));
    return heading ? [heading, row] : [row];
  });
}

function errorNotices(problems) {
  return problems.map((problem) => element("p.notice.warning", `Incomplete report: ${problem.message}`));
}

// Whether each word of the search is in one of the values.
function matchesSearch(search, values) {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const text = words.length ? values.map(valueText).join(" ").toLowerCase() : "";
  return words.every((word) => text.includes(word));
}
