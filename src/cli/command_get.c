#include "cli/command.h"

const Command GET_COMMAND = {0};
