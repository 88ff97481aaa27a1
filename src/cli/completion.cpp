// Shell completion, written from the commands' own options.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/command.h"
#include "json/values.h"

namespace matprev {
namespace {

using Summaries = std::vector<CommandSummary>;

/// "sphere ball" for the type "sphere|ball". A type in capitals, such as NAME|FILE, lists nothing.
std::string choices_of(std::string type) {
    if (type.find('|') == std::string::npos || type != lowercase(type)) return {};
    std::ranges::replace(type, '|', ' ');
    return type;
}

/// The body of a function that sets `choices`, from `command`, the `previous` word and the
/// `current` one. Bash and zsh both run it.
std::string choose_words(const Summaries& commands) {
    std::vector<std::string> names;
    std::string values, options, arguments;
    for (const CommandSummary& command : commands) {
        names.push_back(command.name);
        std::vector<std::string> spellings;
        for (const CommandSummary::Option& option : command.options) {
            const std::string choices = choices_of(option.type);
            for (const std::string& name : option.names) {
                spellings.push_back(name);
                if (choices.empty()) continue;
                values +=
                    fmt::format("    {}/{}/*) choices='{}' ;;\n", command.name, name, choices);
            }
            if (option.names.empty() && !choices.empty())
                arguments += fmt::format("    {}/*) choices='{}' ;;\n", command.name, choices);
        }
        options +=
            fmt::format("    {}/*/-*) choices='{}' ;;\n", command.name, fmt::join(spellings, " "));
    }
    return fmt::format(
        "    case $command/$previous/$current in\n    /*) choices='{} --help --version' ;;\n{}{}{} "
        "   esac\n",
        fmt::join(names, " "), values, options, arguments);
}

std::string bash_script(const Summaries& commands) {
    return fmt::format(R"sh(_matprev() {{
    local command='' previous=$3 current=$2 choices=''
    ((COMP_CWORD > 1)) && command=${{COMP_WORDS[1]}}
{}    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$current")
}}
complete -o default -F _matprev matprev
)sh",
                       choose_words(commands));
}

std::string zsh_script(const Summaries& commands) {
    return fmt::format(R"sh(#compdef matprev
_matprev() {{
    local command='' previous=$words[CURRENT-1] current=$words[CURRENT] choices=''
    ((CURRENT > 2)) && command=$words[2]
{}    if [[ -n $choices ]]; then compadd -- ${{=choices}}; else _files; fi
}}
if [[ $funcstack[1] == _matprev ]]; then _matprev; else compdef _matprev matprev; fi
)sh",
                       choose_words(commands));
}

std::string fish_quoted(std::string_view text) {
    std::string escaped;
    for (const char c : text) escaped.append(c == '\'' || c == '\\' ? 1 : 0, '\\').push_back(c);
    return fmt::format("'{}'", escaped);
}

std::string fish_script(const Summaries& commands) {
    std::string script;
    for (const CommandSummary& command : commands) {
        script += fmt::format("complete -c matprev -n __fish_use_subcommand -f -a {} -d {}\n",
                              command.name, fish_quoted(command.help));
        for (const CommandSummary::Option& option : command.options) {
            std::string words;
            for (const std::string& name : option.names) {
                words += name.starts_with("--") ? fmt::format(" -l {}", name.substr(2))
                                                : fmt::format(" -s {}", name.substr(1));
            }
            if (!option.names.empty() && !option.type.empty()) words += " -r";
            if (const std::string choices = choices_of(option.type); !choices.empty())
                words += fmt::format(" -f -a '{}'", choices);
            if (words.empty()) continue;
            script +=
                fmt::format("complete -c matprev -n '__fish_seen_subcommand_from {}'{} -d {}\n",
                            command.name, words, fish_quoted(option.help));
        }
    }
    return script;
}

}  // namespace

void add_completion_command(Commands& commands) {
    Command command =
        commands.add("completion", "Print a shell's completion script", "bash > matprev.bash");
    auto& shell = command.make<std::string>();
    command.text("shell", "bash|zsh|fish", shell, "The shell").required();
    command.runs([&] {
        constexpr std::array<std::string_view, 3> shells{"bash", "zsh", "fish"};
        constexpr std::array scripts{bash_script, zsh_script, fish_script};
        fmt::print("{}",
                   scripts.at(to_choice(typed("completion", shell), shells))(commands.summaries()));
        return ExitStatus::success;
    });
}

}  // namespace matprev
