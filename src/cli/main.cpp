// Parses the command line, and is the one place that turns errors into an exit status.

#include <CLI/CLI.hpp>
#include <csignal>

#include "base/diagnostics.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/report.h"

namespace matprev {
namespace {

class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag("--version", "matprev " MATPREV_VERSION);
        app_.require_subcommand(0, 1);
        app_.footer(
            "Example: matprev render example:brass -o brass.png\n"
            "Each command has its own --help.");
        for (const auto add :
             {add_render_commands, add_view_command, add_compare_command, add_batch_command,
              add_regression_commands, add_check_command, add_models_command, add_plot_command,
              add_fit_command, add_import_command, add_export_command, add_examples_command,
              add_schema_command, add_completion_command})
            add(commands_);
    }

    int run(int argc, char** argv) {
        try {
            app_.parse(argc, argv);
            if (app_.get_subcommands().empty()) return fail(app_.help());
            if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
                throw Error("cannot write to standard output");
            return int(commands_.status);
        } catch (const CLI::Success& request) {
            return app_.exit(request);
        } catch (const CLI::ParseError& error) {
            return fail(fmt::format("{}\n  {}", error.what(), advice()));
        } catch (const std::bad_alloc&) {
            return fail("out of memory\n  try a smaller image, mesh or textures");
        } catch (const std::exception& error) {
            return fail(error.what());
        }
    }

private:
    /// Names the likeliest spelling of the first word that nothing took.
    std::string advice() const {
        const std::vector<CLI::App*> chosen = app_.get_subcommands();
        const CLI::App& command = chosen.empty() ? app_ : *chosen.front();
        std::vector<std::string> known;
        for (const CLI::App* child : command.get_subcommands({}))
            known.push_back(child->get_name());
        for (const CLI::Option* one : command.get_options()) known.push_back(one->get_name());
        const std::vector<std::string> extra = app_.remaining(/*recurse=*/true);
        if (!extra.empty() && !closest(extra.front(), known).empty())
            return suggest(extra.front(), known);
        return fmt::format("see: matprev {}--help", chosen.empty() ? "" : command.get_name() + " ");
    }

    int fail(const std::string& message) const {
        print_line(message, stderr);
        const auto asks_for_json = [](const CLI::App* command) {
            const CLI::Option* json = command->get_option_no_throw("--json");
            return json != nullptr && json->count() > 0;
        };
        if (std::ranges::any_of(app_.get_subcommands(), asks_for_json))
            print_report({{"error", message}});
        return int(ExitStatus::bad_input);
    }

    CLI::App app_{"Path-traced previews and turntables of materials.", "matprev"};
    Commands commands_{app_};
};

}  // namespace
}  // namespace matprev

int main(int argc, char** argv) {
    // A file past the size limit is then a failed write, which is reported and cleaned up.
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        return matprev::CommandLine().run(argc, argv);
    } catch (...) {
        return int(matprev::ExitStatus::bad_input);  // Even the message could not be printed.
    }
}
