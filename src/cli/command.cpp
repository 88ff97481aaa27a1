#include "cli/command.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "base/diagnostics.h"

namespace matprev {

namespace {

/// An example can stand for any positional argument, since those are the inputs.
Option finish(CLI::Option* option, const std::string& type) {
    if (option->get_positional()) option->transform(expand_example);
    return Option(option->type_name(type));
}

}  // namespace

const Option& Option::required() const {
    option_->required();
    return *this;
}

const Option& Option::excludes(const Option& other) const {
    option_->excludes(other.option_);
    return *this;
}

Command::Command(CLI::App& program, Text name, Text summary, Text example, ExitStatus& status)
    : app_(program.add_subcommand(name, summary)),
      status_(status),
      values_(std::make_shared<std::vector<std::shared_ptr<void>>>()) {
    app_->footer(fmt::format("Example: matprev {} {}", name, example));
}

Option Command::handled(Text name, Text type, Text help, const Handler& handle) {
    return finish(app_->add_option_function<std::string>(name, handle, help), type);
}

Option Command::repeated(Text name, Text type, Text help, const Handler& handle) {
    const auto handle_each = [handle](const std::vector<std::string>& values) {
        std::ranges::for_each(values, handle);
    };
    return Option(app_->add_option_function<std::vector<std::string>>(name, handle_each, help)
                      ->allow_extra_args(false)
                      ->type_name(type));
}

Option Command::text(Text name, Text type, std::string& target, Text help) {
    return finish(app_->add_option(name, target, help), type);
}

Option Command::texts(Text name, Text type, std::vector<std::string>& target, Text help) {
    return finish(app_->add_option(name, target, help), type);
}

Option Command::path(Text name, Text type, fs::path& target, Text help) {
    return handled(name, type, help, [name, &target](Text text) {
        // An unset shell variable must not come to mean the working folder, or no file at all.
        if (text.empty()) throw Error(name + ": the path is empty");
        target = text;
    });
}

Option Command::flag(Text name, bool& target, Text help) {
    return Option(app_->add_flag(name, target, help));
}

Option Command::flag(Text name, Text help, const std::function<void()>& handle) {
    return Option(app_->add_flag_callback(name, handle, help));
}

void Command::runs(const std::function<ExitStatus()>& action) {
    app_->callback([action, &status = status_, kept = values_] { status = action(); });
}

std::vector<CommandSummary> Commands::summaries() const {
    std::vector<CommandSummary> all;
    for (const CLI::App* command : program_.get_subcommands({})) {
        all.push_back({command->get_name(), command->get_description(), {}});
        for (const CLI::Option* option : command->get_options()) {
            std::vector<std::string> names;
            for (const std::string& name : option->get_snames())
                names.push_back(fmt::format("-{}", name));
            for (const std::string& name : option->get_lnames())
                names.push_back(fmt::format("--{}", name));
            const bool is_flag = option->get_items_expected_max() == 0;
            all.back().options.push_back({names, is_flag ? std::string() : option->get_type_name(),
                                          option->get_description()});
        }
    }
    return all;
}

}  // namespace matprev
