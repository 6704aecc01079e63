// From an input as the report has it to the structs that a command takes.
#pragma once

#include "worker/session.h"

// The members of a struct that a member points to stand beside that member, and each chained struct
// under its own name. What `input` leaves out is zero.
void *encode_input(Session *session, const StructInfo *structure, Draft *input);
