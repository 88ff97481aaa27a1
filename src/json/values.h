#pragma once

#include <span>

#include "base/color.h"
#include "base/diagnostics.h"
#include "contract/model_info.h"
#include "json/node.h"

// Turns Nodes into checked values. Each function throws an Error that says what would work.
namespace matprev {

using Names = std::span<const std::string_view>;

/// Coordinates and intensities: far beyond real use, yet safe to multiply in floats.
inline constexpr Range any_number{-1e15, 1e15};
/// Of lights and backgrounds.
inline constexpr Range light_color_range{0, 100};

struct ValueType;

double to_number(const Node& node, Range range);
int64_t to_integer(const Node& node, Range range);
bool to_flag(const Node& node);
const std::string& to_text(const Node& node);
size_t to_choice(const Node& node, Names choices);
std::span<const Node> to_list(const Node& node, size_t max_size);
/// Relative to the file that holds the node.
fs::path to_path(const Node& node, Disk& disk);
/// The same, for a file that must be there to read.
fs::path to_file(const Node& node, Disk& disk);
/// Throws at `node`, which leads to `file`, unless that is there to read.
void require_file_for(const Node& node, const fs::path& file, Disk& disk);

/// One number stands for both.
Float2 to_pair(const Node& node, Range range);
Double3 to_triple(const Node& node, Range range);
/// Linear, from `[r, g, b]`, one number, `"#rrggbb"` or `{"srgb": [r, g, b]}`.
Rgb to_color(const Node& node, Range range);

/// "a number from 1 to 4096"
std::string describe_type(const ParamInfo& parameter);
std::string describe_default(const ParamInfo& parameter);

/// Reads the members of one object. A bad value is noted in `problems` and reading goes on.
class Fields {
public:
    Fields(const Node& object, Problems& problems);

    /// Calls `use(node)` if the key is present, and says whether it was.
    template <class Use>
    bool with(std::string_view key, Use use) {
        known_.emplace_back(key);
        const Node* node = object_.find(key);
        if (node != nullptr) problems_.attempt([&] { use(*node); });
        return node != nullptr;
    }

    /// Sets `target` to `convert(node, arguments...)` if the key is present.
    template <class Target, class Convert, class... Arguments>
    bool read(std::string_view key, Target& target, Convert convert, Arguments&&... arguments) {
        return with(key, [&](const Node& node) { target = Target(convert(node, arguments...)); });
    }

    Problems& problems() const { return problems_; }

    /// Reports each key that nothing asked for. `owner` names the object, as in "a point light".
    /// `parameters` lets a suggestion say what the parameter takes.
    void reject_others(std::string_view owner, std::span<const ParamInfo> parameters = {});

private:
    const Node& object_;
    Problems& problems_;
    std::vector<std::string> known_;
};

}  // namespace matprev
