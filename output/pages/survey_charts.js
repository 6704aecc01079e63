// The survey's data, and the bars and histograms that are drawn from it. page_document.c has its layout.
/* global readDocument, element, bytesText, valueText */
/* exported survey, notes, unit, percentText, countText, segmentName, segmentsBy, shareBar, shareCell, wordText,
   binText, histogram, reachText, REACH_PERCENTS */
"use strict";

const survey = readDocument();
const notes = readDocument("notes");
const unit = survey.counted.unit === "models" ? "model" : "device";
const byteMembers = new Set(notes.byteMembers);
const REACH_PERCENTS = [50, 90, 95, 99];
const PLATFORM_NAMES = { windows: "Windows", linux: "Linux", android: "Android", macos: "macOS", ios: "iOS" };

survey.segments.forEach((segment, index) => (segment.index = index));

function countText(count) {
  return count.toLocaleString("en");
}

// Never 0% for some, or 100% for less than all.
function percentText(count, total, digits = 1) {
  if (!total) return "–";
  if (!count || count === total) return count ? "100%" : "0%";
  const step = 10 ** -digits;
  const text = ((100 * count) / total).toFixed(digits);
  return Number(text) === 0 ? `<${step}%` : Number(text) === 100 ? `>${100 - step}%` : `${text}%`;
}

function segmentName({ by, key, isRest }) {
  if (by === null) return "All";
  if (isRest) return "Others";
  if (typeof key === "boolean") return key ? "yes" : "no";
  return (by === "platform" && Object.hasOwn(PLATFORM_NAMES, key) && PLATFORM_NAMES[key]) || valueText(key);
}

function segmentsBy(by) {
  return survey.segments.filter((segment) => segment.by === by);
}

// Those that have it from the left, and the unknown ones hatched after them.
function shareBar([supported, unsupported, unknown]) {
  const total = supported + unsupported + unknown || 1;
  const part = (kind, count) => element(`span.${kind}`, { style: { width: `${(100 * count) / total}%` } });
  const title = `${countText(supported)} yes, ${countText(unsupported)} no, ${countText(unknown)} unknown`;
  return element("div.bar", { title, role: "img", "aria-label": title }, part("yes", supported), part("unsure", unknown));
}

function shareCell(counts, digits = 1) {
  const total = counts[0] + counts[1] + counts[2];
  const text = total && counts[2] === total ? "unknown" : percentText(counts[0], total, digits);
  return element("div.share", element(counts[0] ? "span" : "span.muted", text), shareBar(counts));
}

function wordText(topic, word) {
  const value = survey.words[word];
  const isNumber = typeof value === "number" || typeof value === "bigint";
  if (isNumber && value >= 1024 && value < 2 ** 63 && byteMembers.has(topic.path.split(".").pop())) return bytesText(value);
  if (isNumber && (typeof value === "bigint" || Number.isInteger(value))) return countText(value);
  return valueText(value);
}

function reachText(topic, segment, place) {
  const word = topic.reach[segment.index][place];
  if (survey.words[word] !== null) return wordText(topic, word);
  return topic.counts[segment.index][2] === segment.population ? "unknown" : "none";
}

function binText(topic, bin) {
  if (!Array.isArray(bin)) return wordText(topic, bin);
  return [...new Set(bin.map((word) => wordText(topic, word)))].join(" to ");
}

// A row for each value. Ordered values go from the worst to the best, with the share that reaches each.
function histogram(topic, segment) {
  const [supported] = topic.counts[segment.index];
  const counts = topic.inBins[segment.index];
  const isOrdered = topic.shape === "rising" || topic.shape === "falling";
  const rows = topic.bins.map((bin, index) => ({ label: binText(topic, bin), count: counts[index] }));
  if (topic.shape === "falling") rows.reverse();
  const others = supported - counts.reduce((sum, count) => sum + count, 0);
  if (topic.shape === "unordered") rows.push({ label: "other values", count: others });
  const tallest = topic.shape === "flags" ? segment.population : Math.max(...rows.map((row) => row.count));
  let reaching = supported;
  const lines = rows.filter((row) => row.count).map(({ label, count }) => {
    const line = element("tr", element("th.mono", { scope: "row" }, label),
      element("td.grows", element("div.column", { style: { width: `${(100 * count) / tallest}%` } })),
      element("td.number", countText(count)), element("td.number", percentText(count, segment.population)),
      isOrdered && element("td.number", percentText(reaching, segment.population)));
    reaching -= count;
    return line;
  });
  const headings = [`${unit}s`, "share", isOrdered && "this or better"].filter(Boolean);
  const head = element("tr", element("td"), element("td"), headings.map((text) => element("th.number", text)));
  return element("div.scrolls", element("table.histogram", element("thead", head), element("tbody", lines)));
}
