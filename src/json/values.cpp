#include "json/values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

#include "base/lists.h"

namespace matprev {
namespace {

using Kind = Node::Kind;

[[noreturn]] void expected(const Node& node, std::string_view what) {
    node.fail(fmt::format("found {}", node.describe()), fmt::format("expected {}", what));
}

bool is_number_in(const Node& node, Range range) {
    return node.is(Kind::number) && node.number >= range.low && node.number <= range.high;
}

bool is_list_of(const Node& node, size_t size) {
    return node.is(Kind::array) && node.children.size() == size;
}

Rgb from_hex(const Node& node) {
    const std::string& text = node.text;
    uint32_t bytes = 0;
    if (text.size() != 7 || text[0] != '#' ||
        std::from_chars(&text[1], &text[7], bytes, 16).ptr != &text[7]) {
        expected(
            node,
            R"(a colour such as "#ffe0c0" or [1, 0.7, 0.5], or an image as {"texture": "file.png"})");
    }
    return decode_srgb(Rgb(float(bytes >> 16), float(bytes >> 8 & 255), float(bytes & 255)) /
                       Rgb(255));
}

Rgb from_channels(const Node& node, Range range) {
    const auto channel = [&](const Node& value) {
        if (value.is(Kind::number) && value.number > range.high) {
            value.fail(
                fmt::format("{} is far above 1", value.number),
                fmt::format(
                    R"(colours are fractions up to {:.3g}, not bytes; for bytes write "#rrggbb")",
                    range.high));
        }
        return float(to_number(value, range));
    };
    if (node.is(Kind::number)) return Rgb(channel(node));
    if (!is_list_of(node, 3))
        expected(node, R"(a colour: [r, g, b], one number, "#rrggbb" or {"srgb": [r, g, b]})");
    return {channel(node.children[0]), channel(node.children[1]), channel(node.children[2])};
}

}  // namespace

double to_number(const Node& node, Range range) {
    if (!is_number_in(node, range))
        expected(node, fmt::format("a number from {:g} to {:g}", range.low, range.high));
    return node.number;
}

int64_t to_integer(const Node& node, Range range) {
    if (!is_number_in(node, range) || node.number != floor(node.number)) {
        expected(node, fmt::format("a whole number from {:.0f} to {:.0f}", range.low, range.high));
    }
    return int64_t(node.number);
}

bool to_flag(const Node& node) {
    if (!node.is(Kind::flag)) expected(node, "true or false");
    return node.number != 0;
}

const std::string& to_text(const Node& node) {
    if (!node.is(Kind::text)) expected(node, "text in quotes");
    return node.text;
}

size_t to_choice(const Node& node, Names choices) {
    const auto found = std::ranges::find(choices, node.text);
    if (!node.is(Kind::text) || found == choices.end()) {
        node.fail(fmt::format("found {}", node.describe()),
                  suggest(node.text, {choices.begin(), choices.end()}));
    }
    return size_t(found - choices.begin());
}

std::span<const Node> to_list(const Node& node, size_t max_size) {
    if (!node.is(Kind::array) || node.children.size() > max_size) {
        expected(node, fmt::format("a list, [...], of at most {}", max_size));
    }
    return node.children;
}

fs::path to_path(const Node& node, Disk& disk) {
    if (!node.is(Kind::text) || node.text.empty()) expected(node, "a file name");
    if (std::ranges::any_of(node.text, [](unsigned char c) { return c < ' '; })) {
        node.fail(fmt::format("{} holds a control character", node.describe()),
                  "a backslash starts an escape in JSON; write paths with /");
    }
    return disk.resolve(node.place.source->folder, node.text);
}

void require_file_for(const Node& node, const fs::path& file, Disk& disk) {
    try {
        disk.open(file);
    } catch (const Error& error) {
        node.fail(error.what());
    }
}

fs::path to_file(const Node& node, Disk& disk) {
    fs::path file = to_path(node, disk);
    require_file_for(node, file, disk);
    return file;
}

Float2 to_pair(const Node& node, Range range) {
    const bool single = node.is(Kind::number);
    if (!single && !is_list_of(node, 2))
        expected(node, "a list of two numbers, or one number for both");
    return {float(to_number(single ? node : node.children[0], range)),
            float(to_number(single ? node : node.children[1], range))};
}

Double3 to_triple(const Node& node, Range range) {
    if (!is_list_of(node, 3)) expected(node, "three numbers: [x, y, z]");
    const auto& xyz = node.children;
    return {to_number(xyz[0], range), to_number(xyz[1], range), to_number(xyz[2], range)};
}

Rgb to_color(const Node& node, Range range) {
    if (node.is(Kind::text)) return from_hex(node);
    if (const Node* srgb = node.find("srgb"); srgb != nullptr && node.children.size() == 1) {
        return decode_srgb(from_channels(*srgb, {0, encode_srgb(range.high)}));
    }
    return from_channels(node, range);
}

std::string describe_type(const ParamInfo& parameter) {
    const auto [low, high] = parameter.range;
    switch (parameter.kind) {
        case ParamKind::color: return fmt::format("a colour from {:g} to {:g}", low, high);
        case ParamKind::number: return fmt::format("a number from {:g} to {:g}", low, high);
        case ParamKind::flag: return "true or false";
        case ParamKind::direction: return "a tangent-space map";
        default: return fmt::format("one of {}", fmt::join(parameter.choices, ", "));
    }
}

std::string describe_default(const ParamInfo& parameter) {
    const Rgb& value = parameter.fallback;
    if (parameter.kind == ParamKind::flag) return fmt::format("{}", value.x != 0);
    if (parameter.kind == ParamKind::choice) return std::string(parameter.choices[size_t(value.x)]);
    if (value == Rgb(value.x)) return fmt::format("{}", value.x);
    return fmt::format("[{}, {}, {}]", value.x, value.y, value.z);
}

Fields::Fields(const Node& object, Problems& problems) : object_(object), problems_(problems) {
    if (!object.is(Kind::object)) expected(object, "an object: {...}");
}

void Fields::reject_others(std::string_view owner, std::span<const ParamInfo> parameters) {
    for (const Node& member : object_.children) {
        if (contains(known_, member.key)) continue;
        std::string advice = suggest(member.key, known_);
        const auto meant =
            std::ranges::find(parameters, closest(member.key, known_), &ParamInfo::name);
        if (meant != parameters.end()) {
            advice +=
                fmt::format(" ({}, default {})", describe_type(*meant), describe_default(*meant));
        }
        problems_.attempt([&] {
            member.fail(
                fmt::format("{} has no such {}", owner, parameters.empty() ? "key" : "parameter"),
                advice);
        });
    }
}

}  // namespace matprev
