#pragma once

#include "worker/session.h"

// A device's `queries` and `notAsked`: everything that has no section of its own.
void capture_queries(Session *session);
