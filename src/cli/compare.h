#pragma once

#include "cli/command.h"

namespace matprev {

void add_compare_command(Commands& commands);

}  // namespace matprev
