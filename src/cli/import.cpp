#include "cli/command.h"

namespace matprev {

void add_import_command(Commands& /*commands*/) {}

}  // namespace matprev
