// Helpers for every page. A page's own script names those that it uses in a `global` comment.
/* exported readDocument, element, svgElement, table, badge, masthead, lazyDetails, plural, isObject,
   bytesText, valueText, referenceLink, breakable, searchBox */
"use strict";

// The embedded document. Integers too long for a Number are BigInts.
function readDocument(id = "document") {
  const text = document.getElementById(id).textContent;
  const root = JSON.parse(text);
  return text.includes('{"$integer":') ? reviveIntegers(root) : root;
}

function reviveIntegers(value) {
  if (value === null || typeof value !== "object") return value;
  if (typeof value.$integer === "string" && /^-?\d+$/.test(value.$integer)) return BigInt(value.$integer);
  for (const key of Object.keys(value)) {
    if (typeof value[key] === "object") value[key] = reviveIntegers(value[key]);
  }
  return value;
}

function isObject(value) {
  return value !== null && typeof value === "object" && !Array.isArray(value);
}

// element("a.class.other", { href, onclick, style: { width } }, ...children); the options may be left out.
// Children are nodes, text or lists of them. Null, undefined and false are skipped, as options too.
// Text is only ever set as text.
function element(selector, ...contents) {
  const [tag, ...classes] = selector.split(".");
  return fillElement(document.createElement(tag), classes, contents);
}

function svgElement(selector, ...contents) {
  const [tag, ...classes] = selector.split(".");
  return fillElement(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, contents);
}

function fillElement(node, classes, contents) {
  const isPresent = (value) => value != null && value !== false;
  const options = isObject(contents[0]) && !(contents[0] instanceof Node) ? contents.shift() : {};
  node.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(options)) {
    if (!isPresent(value)) continue;
    if (name === "style") Object.assign(node.style, value);
    else if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value === true ? "" : value);
  }
  for (const child of contents.flat(Infinity)) {
    if (isPresent(child)) node.append(child instanceof Node ? child : String(child));
  }
  return node;
}

// A table that scrolls sideways on a narrow screen. Each row is a <tr>, or a list of its cells' contents.
function table(headings, rows) {
  const toRow = (row) => (row instanceof Node ? row : element("tr", row.map((cell) => element("td", [cell]))));
  const head = element("tr", headings.map((heading) => element("th", { scope: "col" }, heading)));
  return element("div.scrolls", element("table", element("thead", head), element("tbody", rows.map(toRow))));
}

// `tone` is "good", "warning", "bad", "accent" or nothing.
function badge(text, tone) {
  return element(`span.badge.${tone || ""}`, [text]);
}

// The top of a page: its heading, and a line of facts, of which empty ones are left out.
function masthead(heading, facts) {
  return element("header.masthead", element("div.brand", "capsdump"), element("h1", [heading]),
    element("p.muted", facts.filter(Boolean).join(" · ")));
}

// A <details> whose contents are built when it first opens, or when the page is printed.
function lazyDetails(summary, buildContents, open = false) {
  const details = element("details", element("summary", [summary]));
  const fill = () => {
    if (details.children.length === 1) details.append(element("div", [buildContents()]));
  };
  details.addEventListener("toggle", fill);
  details.expand = () => {
    fill();
    details.open = true;
  };
  if (open) details.expand();
  return details;
}

addEventListener("beforeprint", () => {
  const closed = [...document.querySelectorAll("details:not([open])")].filter((details) => details.expand);
  closed.forEach((details) => details.expand());
  addEventListener("afterprint", () => closed.forEach((details) => (details.open = false)), { once: true });
});

// A search field that "/" focuses and Escape clears. `onSearch` gets its text.
function searchBox(label, onSearch) {
  const input = element("input", {
    type: "search", placeholder: label, "aria-label": label, "aria-keyshortcuts": "/",
    autocomplete: "off", spellcheck: "false", oninput: () => onSearch(input.value),
    onkeydown: (event) => {
      if (event.key !== "Escape") return;
      input.value = "";
      onSearch("");
    },
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("[type=search]")) return;
    event.preventDefault();
    input.focus();
    input.select();
  });
  return input;
}

function plural(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

// Such as "79.6 GiB", from a Number or a BigInt.
function bytesText(bytes) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
  let size = Number(bytes);
  let unit = 0;
  for (; size >= 1024 && unit < units.length - 1; unit++) size /= 1024;
  return `${Number.isInteger(size) ? size : size.toFixed(1)} ${units[unit]}`;
}

// Any value on one line: a string without quotes, a list with commas, "unknown" for null.
function valueText(value) {
  if (value == null) return "unknown";
  if (typeof value !== "object") return String(value);
  const nested = (item) => (item && typeof item === "object" ? `(${valueText(item)})` : valueText(item));
  const parts = Array.isArray(value)
    ? value.map(nested)
    : Object.entries(value).map(([key, item]) => `${key}=${nested(item)}`);
  return parts.join(", ") || "none";
}

// A long name, with places to wrap between its words.
function breakable(name) {
  const words = String(name).match(/[^]+?(?:[a-z](?=[A-Z])|[_./]|$)/g) || [];
  return words.flatMap((word, index) => (index ? [element("wbr"), word] : [word]));
}

// A struct, command, extension or format as a link to its Vulkan reference page; any other name as text.
function referenceLink(name, contents = breakable(name)) {
  const hasPage = /^([Vv]k[A-Z]\w+|VK_[A-Z]+_[a-z0-9]\w*)$/.test(name) && !name.startsWith("VK_LAYER_");
  const page = /^VK_FORMAT_\w+$/.test(name) ? "VkFormat" : hasPage && name;
  if (!page) return element("span", [contents]);
  const href = `https://docs.vulkan.org/refpages/latest/refpages/source/${page}.html`;
  return element("a.reference", { href, target: "_blank", rel: "noreferrer" }, contents);
}
