#include "inputs/sweep.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "json/values.h"

namespace matprev {
namespace {

constexpr size_t max_values = 32;

/// Splits outside brackets and quotes, and trims the parts.
Words split(std::string_view text, char separator) {
    Words parts(1);
    int depth = 0;
    bool quoted = false;
    for (const char c : text) {
        quoted = quoted != (c == '"');
        if (!quoted) depth += int(c == '[' || c == '{') - int(c == ']' || c == '}');
        if (c == separator && depth == 0 && !quoted) {
            parts.emplace_back();
        } else if (c != ' ' || !parts.back().empty()) {
            parts.back() += c;
        }
    }
    for (std::string& part : parts) part.erase(part.find_last_not_of(' ') + 1);
    return parts;
}

Words steps_of(const Words& parts, const Node& option) {
    const bool logarithmic = parts.size() == 4 && parts[3] == "log";
    if (parts.size() != 3 && !logarithmic)
        option.fail("this is not a range", "write FIRST:LAST:COUNT, or FIRST:LAST:COUNT:log");
    const auto part = [&](size_t i) { return parse_option_value(parts[i], option.place); };
    const double first = to_number(part(0), any_number), last = to_number(part(1), any_number);
    const int64_t count = to_integer(part(2), {2, max_values});
    if (logarithmic && std::min(first, last) <= 0)
        option.fail("both ends of a logarithmic range must be above 0");

    Words values;
    for (int64_t i = 0; i < count; ++i) {
        const auto done = double(i), left = double(count - 1 - i);
        const double value = logarithmic ? first * std::pow(last / first, done / (done + left))
                                         : (first * left + last * done) / (done + left);
        // The rounded value is the one rendered, so that the label is exact.
        values.push_back(fmt::format("{:.5g}", value));
    }
    return values;
}

}  // namespace

Sweep parse_sweep(const std::string& text) {
    const Node option =
        Node::make(Node::Kind::text, Place::named(fmt::format("--sweep {}", excerpt(text))));
    const size_t equals = text.find('=');
    if (equals == std::string::npos || equals == 0)
        option.fail("expected path=values", "as in gloss=8:256:9, gloss=8:256:6:log or gloss=8,40");

    const std::string values = text.substr(equals + 1);
    Sweep sweep{text.substr(0, equals), split(values, ',')};
    if (const Words parts = split(values, ':'); parts.size() > 1)
        sweep.values = steps_of(parts, option);
    if (sweep.values.size() > max_values)
        option.fail(fmt::format("a sweep has at most {} values", max_values));
    std::set<std::string> seen;
    for (const std::string& value : sweep.values) {
        if (value.empty()) option.fail("a value is missing");
        if (!seen.insert(value).second) option.fail(fmt::format("{} comes twice", excerpt(value)));
    }
    return sweep;
}

}  // namespace matprev
