// Builds Nodes from the events of nlohmann/json's parser.

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "base/diagnostics.h"
#include "json/node.h"

namespace matprev {
namespace {

using Json = nlohmann::json;
using Kind = Node::Kind;

constexpr size_t max_depth = 32;

/// Names the habit behind a syntax error, from the library's `reason` and the text that it stopped
/// at. Empty if none fits.
std::string_view likely_cause(std::string_view reason, std::string_view rest) {
    const auto mentions = [&](std::string_view words) {
        return reason.find(words) != std::string::npos;
    };
    const auto stopped_at = [&](std::initializer_list<std::string_view> starts) {
        return std::ranges::any_of(starts, [&](auto start) { return rest.starts_with(start); });
    };
    if (mentions("ill-formed UTF-8")) return "this text is not UTF-8\n  save the file as UTF-8";
    if (!mentions("invalid literal")) return {};
    if (stopped_at({"'", "\u201c", "\u201d", "\u2018"}))
        return "these are not straight double quotes\n  write text as \"text\"";
    if (stopped_at({"\u00a0"})) return "this is a no-break space\n  replace it by a plain one";
    if (stopped_at({"NaN", "Inf"})) return "this is not a finite number";
    if (stopped_at({"True", "False"})) return "true and false are written in lower case";
    if (stopped_at({"#"})) return "comments start with //, and colours are in quotes";
    if (stopped_at({".", "+"})) return "a number starts with a digit or a minus, as in 0.5";
    return mentions("expected string literal") ? "keys must be in double quotes" : "";
}

class TreeBuilder final : public Json::json_sax_t {
public:
    TreeBuilder(const std::string& text, Place root)
        : text_(text), stream_(text), place_(std::move(root)) {}

    Node build() {
        Json::sax_parse(stream_, this, Json::input_format_t::json, /*strict=*/true,
                        /*ignore_comments=*/true);
        return std::move(root_);
    }

    bool null() override { return add(Kind::null, 0); }
    bool boolean(bool value) override { return add(Kind::flag, value ? 1 : 0); }
    bool number_integer(int64_t value) override { return add(Kind::number, double(value)); }
    bool number_unsigned(uint64_t value) override { return add(Kind::number, double(value)); }
    bool number_float(double value, const std::string& /*text*/) override {
        return add(Kind::number, value);
    }
    bool binary(Json::binary_t& /*value*/) override { return false; }
    bool start_object(size_t /*size*/) override { return open(Kind::object); }
    bool start_array(size_t /*size*/) override { return open(Kind::array); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool string(std::string& value) override {
        append(Kind::text).text = value;
        return true;
    }

    bool key(std::string& name) override {
        key_ = name;
        if (!open_.back().keys.insert(name).second) {
            append(Kind::null).fail("this key appears twice", "keep one of the two");
        }
        return true;
    }

    bool parse_error(size_t position, const std::string& /*token*/,
                     const Json::exception& error) override {
        size_t offset = std::min(position, text_.size() + 1) - 1;
        // The library's message starts with its own error code and position.
        std::string_view reason = error.what();
        const size_t dash = reason.find(" - ");
        reason.remove_prefix(dash == std::string::npos ? reason.find(' ') + 1 : dash + 3);

        if (text_.find_first_not_of(" \t\r\n") == std::string::npos) reason = "the file is empty";

        const size_t previous =
            offset > 0 ? text_.find_last_not_of(" \t\r\n", offset - 1) : std::string::npos;
        if (previous != std::string::npos && text_[previous] == ',' &&
            (text_[offset] == '}' || text_[offset] == ']')) {
            offset = previous;
            reason = "a comma follows the last item\n  remove the comma";
        } else if (reason.find("after backslash") != std::string::npos ||
                   reason.find("4 hex digits") != std::string::npos) {
            reason = "a backslash starts an escape in JSON\n  write paths with /";
        } else if (const std::string_view cause =
                       likely_cause(reason, std::string_view(text_).substr(offset));
                   !cause.empty()) {
            reason = cause;
        }
        throw Error(fmt::format("{}:{}: not valid JSON: {}", place_.source->name,
                                1 + std::count(text_.data(), &text_[offset], '\n'),
                                reason.substr(0, 200)));
    }

private:
    struct Container {
        Node* node;
        std::set<std::string> keys;
    };

    Node& append(Kind kind) {
        // The parser may have read one character past the value, and that may be a line break.
        const auto read = size_t(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
        for (; place_.line > 0 && counted_ + 1 < read; ++counted_) {
            if (text_[counted_] == '\n') ++place_.line;
        }
        Node node = Node::make(kind, place_);
        if (open_.empty()) return root_ = std::move(node);

        Node& parent = *open_.back().node;
        node.key = parent.is(Kind::object) ? key_ : std::to_string(parent.children.size());
        node.place.pointer = parent.place.pointer + "/" + excerpt(node.key);
        return parent.children.emplace_back(std::move(node));
    }

    bool add(Kind kind, double number) {
        append(kind).number = number;
        return true;
    }

    bool open(Kind kind) {
        open_.push_back({&append(kind), {}});
        if (open_.size() > max_depth) {
            open_.back().node->fail(fmt::format("values are nested more than {} deep", max_depth));
        }
        return true;
    }

    bool close() {
        open_.pop_back();
        return true;
    }

    const std::string& text_;
    std::istringstream stream_;
    Place place_;
    size_t counted_ = 0;
    Node root_;
    std::vector<Container> open_;
    std::string key_;
};

}  // namespace

Node load_json(const fs::path& file, Disk& disk, size_t max_megabytes) {
    const std::string text = disk.read_text(file, max_megabytes);
    const auto source = std::make_shared<const Source>(Source{file.string(), file.parent_path()});
    return TreeBuilder(text, {source, 1, {}}).build();
}

Node parse_json(const std::string& text, const Place& place) {
    return TreeBuilder(text, place).build();
}

Node parse_option_value(const std::string& typed, const Place& place) {
    // Three numbers need no brackets. Two could be one number with a decimal comma.
    if (const std::string list = '[' + typed + ']';
        std::ranges::count(typed, ',') == 2 &&
        typed.find_first_not_of("0123456789.,- ") == std::string::npos && Json::accept(list))
        return TreeBuilder(list, place).build();
    const bool structured = typed.starts_with('[') || typed.starts_with('{');
    if (!structured && !Json::accept(typed)) return Node::make(Kind::text, place, typed);
    return TreeBuilder(typed, place).build();
}

}  // namespace matprev
