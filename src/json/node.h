#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/disk.h"

namespace matprev {

/// A file, or a command-line option, that values come from.
struct Source {
    std::string name;
    fs::path folder;           ///< What paths in it are relative to.
    bool is_override = false;  ///< It was given for this run, and takes precedence over the input.
};

struct Place {
    std::shared_ptr<const Source> source;
    int line = 0;         ///< 0 where there are no lines to count.
    std::string pointer;  ///< As in RFC 6901.

    /// An option or argument of the command line.
    static Place named(const std::string& name);

    /// "jade.json:3: /color/1"
    std::string describe() const;
};

/// A JSON value that remembers where it was written, through `extends` and `--set`.
struct Node {
    enum class Kind : uint8_t { null, flag, number, text, array, object };

    Kind kind = Kind::null;
    double number = 0;  ///< 0 or 1 for a flag.
    std::string text;
    std::vector<Node> children;
    std::string key;  ///< This node's name in its parent object.
    Place place;

    static Node make(Kind kind, Place place, std::string text = {});

    bool is(Kind other) const { return kind == other; }
    const Node* find(std::string_view name) const;
    Node* find(std::string_view name);
    /// Adds a member to an object, replacing any of that name.
    Node& set(std::string_view name, Node value);

    /// The value as a message quotes it.
    std::string describe() const;
    /// Throws an Error that names this node's place, with `advice` on a line of its own.
    [[noreturn]] void fail(std::string_view problem, std::string_view advice = {}) const;
};

/// Reads JSON with comments. Duplicate keys and deep nesting are errors.
Node load_json(const fs::path& file, Disk& disk, size_t max_megabytes = 16);

Node parse_json(const std::string& text, const Place& place);

/// A value typed on the command line: JSON if it parses, and otherwise plain text.
Node parse_option_value(const std::string& typed, const Place& place);

}  // namespace matprev
