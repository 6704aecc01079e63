#include "cli/command.h"

const Command FLEET_COMMAND = {0};
