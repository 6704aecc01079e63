// src/capture/ makes the report of this machine, and never loads a driver: workers do, so that nothing a
// driver does is fatal. It first gathers evidence, from workers and from host/; then diagnosis/ turns it into
// problems.
#pragma once

#include "base/error.h"
#include "capture/request.h"

// NULL only when the selector matches none of them.
Json *capture_report(Arena *arena, const CaptureRequest *request, Error *error);
