#include "cli/command.h"

namespace matprev {

void add_plot_command(Commands& /*commands*/) {}

}  // namespace matprev
