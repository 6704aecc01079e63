#include "cli/command.h"

const Command DIFF_COMMAND = {0};
