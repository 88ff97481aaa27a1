#pragma once

#include <functional>

#include "json/node.h"

// NOLINTNEXTLINE(readability-identifier-naming)
namespace CLI {
class App;
class Option;
}  // namespace CLI

// A narrow face on CLI11, whose header is slow enough that only two files should include it.
namespace matprev {

enum class ExitStatus : uint8_t { success, some_failed, bad_input };

class Option {
public:
    explicit Option(CLI::Option* option) : option_(option) {}

    const Option& required() const;
    const Option& excludes(const Option& other) const;

private:
    CLI::Option* option_;
};

/// One command, such as `render`. A name without dashes is a positional argument, and `type`
/// stands for the value in the help.
class Command {
public:
    using Text = const std::string&;
    using Handler = std::function<void(Text)>;

    /// `example` is what follows the command's name. `action` leaves its result in `status`.
    Command(CLI::App& program, Text name, Text summary, Text example, ExitStatus& status);

    /// Keeps a `Value` for as long as the command exists, for options to be read into.
    template <class Value>
    Value& make() {
        const auto value = std::make_shared<Value>();
        values_->push_back(value);
        return *value;
    }

    Option handled(Text name, Text type, Text help, const Handler& handle);
    /// Calls `handle` for each time that the option is given.
    Option repeated(Text name, Text type, Text help, const Handler& handle);
    Option text(Text name, Text type, std::string& target, Text help);
    Option texts(Text name, Text type, std::vector<std::string>& target, Text help);
    Option path(Text name, Text type, fs::path& target, Text help);
    Option flag(Text name, bool& target, Text help);
    Option flag(Text name, Text help, const std::function<void()>& handle);

    /// Says what to do once the options are read. It throws an Error when it fails.
    void runs(const std::function<ExitStatus()>& action);

private:
    CLI::App* app_;
    ExitStatus& status_;
    std::shared_ptr<std::vector<std::shared_ptr<void>>> values_;
};

/// An option's value, for the functions of config/values.h to check.
inline Node typed(const std::string& option, const std::string& value) {
    return parse_option_value(value, Place::named(option));
}

/// A command as shell completion needs to know it.
struct CommandSummary {
    struct Option {
        std::vector<std::string> names;  ///< With their dashes; none for a positional argument.
        std::string type, help;          ///< A flag has no type.
    };

    std::string name, help;
    std::vector<Option> options;
};

/// Adds commands to the program.
class Commands {
public:
    explicit Commands(CLI::App& program) : program_(program) {}

    Command add(Command::Text name, Command::Text summary, Command::Text example) {
        return {program_, name, summary, example, status};
    }

    std::vector<CommandSummary> summaries() const;

    ExitStatus status = ExitStatus::success;

private:
    CLI::App& program_;
};

void add_render_commands(Commands& commands);
void add_view_command(Commands& commands);
void add_compare_command(Commands& commands);
void add_batch_command(Commands& commands);
void add_regression_commands(Commands& commands);
void add_check_command(Commands& commands);
void add_models_command(Commands& commands);
void add_plot_command(Commands& commands);
void add_fit_command(Commands& commands);
void add_import_command(Commands& commands);
void add_export_command(Commands& commands);
void add_examples_command(Commands& commands);
void add_schema_command(Commands& commands);
void add_completion_command(Commands& commands);

/// The path of the installed example that "example:NAME" stands for. Other text stays as it is.
std::string expand_example(const std::string& argument);

}  // namespace matprev
