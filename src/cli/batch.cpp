#include "cli/command.h"

namespace matprev {

void add_batch_command(Commands& /*commands*/) {}

}  // namespace matprev
