// Renderers for the audit of a fleet. So that it stays small, its document says each thing once, and refers
// to it by its number in a list. docs/fleets.md describes the public JSON, which spells everything out.
//
//   hosts       {name, file, capturedAt, os, verdict}
//   gpus        {host: number, index, cohort: number, vramBytes, results: [numbers], capabilities: number}
//   findings    {kind, severity, message, model, path, value, expected, detail, hosts or gpus: [numbers]}
//   results     {profile, verdict, unmet: [numbers]}
//   unmet       as `check` has them
//   drift       as in the public JSON, but a group has `gpus: [numbers]`
//   catalogue   for the page, JSON values whose parts are the numbers of earlier ones: a scalar as it is,
//               ["[", item…], ["{", keys, value…], or ["~", object, place, value, place, value…] for an
//               earlier object with other values in some places
//   structs     for the page, name to {providers: [source…], twins: {member: [struct, member]}}
//   inventory, cohorts, compliance, skipped, superseded   as in the public JSON
#pragma once

#include "printer.h"

// The first few of each list.
void render_fleet_summary(Printer *printer, Json *audit);
void render_fleet_text(Printer *printer, Json *audit);
void render_fleet_json(Printer *printer, Json *audit);
void render_fleet_page(Printer *printer, Json *audit);

// An array's items by number.
Json **index_items(Arena *arena, Json *array);
