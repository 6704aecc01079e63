#include "cli/command.h"

const Command CHECK_COMMAND = {0};
