// The findings, one row for each cause, and how the policy's rules fared.
/* global audit, element, badge, table, plural, lazyDetails, pathLabel, stackedBar, growingList, section, countText,
   tableRow, someNames, valueCell, hostsButton, hostMap */
/* exported findingsSection, policySection */
"use strict";

const LONGEST_HOST_LIST = 90;

function shortList(list) {
  return list.length > LONGEST_HOST_LIST ? `${list.slice(0, LONGEST_HOST_LIST).replace(/,[^,]*$/, "")},…` : list;
}

function causeRow(cause) {
  const [{ path, value, expected, detail, relation, varies, detailVaries }, ...others] = cause.facts;
  const state = { new: badge("new", "bad"), still: badge("still there") }[cause.state];
  const acceptance = cause.reason && element("div", `${cause.until ? `Until ${cause.until}: ` : ""}${cause.reason}`);
  const where = element("span", { title: cause.hostList }, shortList(cause.hostList).replace(/,/g, ",\u200b"));
  const hasValues = path !== "host.name" && relation !== "to hold";
  return tableRow([
    badge(cause.severity, cause.tone),
    [element("div", element("span.strong", cause.headline), " ", state), acceptance,
      element("div.muted", [cause.kind, detail ? `${detailVaries ? "such as: " : ""}${detail}` : cause.message].join(" · "))],
    cause.hosts.length ? hostsButton(where, cause.kind, () => cause.hosts) : where,
    [pathLabel(path), others.length > 0 && lazyDetails(element("span.muted", `and ${countText(others.length)} more`),
      () => others.map((fact) => element("div", pathLabel(fact.path))))],
    hasValues && [varies && element("span.muted", "such as "), valueCell(path, value, cause.tone)],
    hasValues && (expected !== null || path.includes(".")) && [relation && element("span.muted", `${relation} `), valueCell(path, expected)],
  ]);
}

function causeTable(causes) {
  const headings = ["", "Finding", "Where", "Path", "Value", "Expected"];
  return element("div.card.flush.causes", growingList(table(headings, []), causes, causeRow, 15, "row"));
}

function findingsSection() {
  return section("findings", "Findings",
    audit.findings.length ? causeTable(audit.findings) : element("p.notice", audit.accepted.length ? "None but those that the policy accepts." : "None."),
    audit.resolved.length > 0 && [element("h3", "Resolved since the baseline"), causeTable(audit.resolved)],
    audit.hosts.length > 1 && hostMap());
}

function expectationRow({ line, hosts, require, met, unmet, missing }) {
  const counts = [[met, "met", "good"], [unmet, "not met", "bad"], [missing, "without a report", "warning"]].filter(([count]) => count);
  return tableRow([line, shortList(hosts), element("span.mono", require.join(", ")),
    stackedBar(counts.map(([count, , tone]) => [count, tone]), met + unmet + missing),
    counts.map(([count, words, tone]) => [badge(`${countText(count)} ${words}`, tone), " "])]);
}

function acceptanceRow({ line, hosts, kind, reason, until, state, findings }) {
  return tableRow([line, shortList(hosts), kind, reason, element("span.nowrap", until || "for good"),
    [badge(state === "unused" ? "matches nothing" : state, state === "active" ? "good" : "warning"), findings > 0 && ` ${plural(findings, "finding")}`]]);
}

function policySection() {
  const { file, expect, accept, unexpectedHosts } = audit.policy;
  const rules = (title, headings, items, row) => items.length > 0 &&
    [element("h3", title), element("div.card.flush", growingList(table(headings, []), items, row, 10, "rule"))];
  const unexpected = new Set(unexpectedHosts);
  return section("policy", "Policy", element("p.muted", file),
    rules("Expected", ["Line", "Hosts", "Must have", "", ""], expect, expectationRow),
    unexpected.size > 0 && element("p", "In no rule: ",
      hostsButton(someNames(unexpectedHosts, String), "in no rule", () => audit.hosts.filter((host) => unexpected.has(host.name)))),
    rules("Acceptances", ["Line", "Hosts", "Kind", "Reason", "Until", ""], accept, acceptanceRow),
    audit.accepted.length > 0 && [element("h3", "Accepted findings"), causeTable(audit.accepted)]);
}
