#include "json/edit.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <span>

#include "json/print.h"

namespace matprev {
namespace {

using Kind = Node::Kind;

constexpr const char* spaces = " \t\r\n";

/// Where a member of an object, or an item of a list, stands in the text.
struct Entry {
    std::string key;
    size_t start = 0, value = 0, end = 0;
};

struct Container {
    std::vector<Entry> entries;
    size_t open = 0, close = 0;
};

/// Skips white space and comments.
size_t next_token(const std::string& text, size_t at) {
    while (true) {
        at = text.find_first_not_of(spaces, at);
        if (text.at(at) != '/') return at;
        at = text[at + 1] == '/' ? text.find_first_of("\r\n", at) : text.find("*/", at + 2) + 2;
    }
}

Container scan(const std::string& text, size_t open);

size_t end_of_value(const std::string& text, size_t at) {
    if (text[at] == '{' || text[at] == '[') return scan(text, at).close + 1;
    if (text[at] != '"') return text.find_first_of(" \t\r\n,]}/", at);
    for (++at; text.at(at) != '"'; ++at) {
        if (text[at] == '\\') ++at;
    }
    return at + 1;
}

Container scan(const std::string& text, size_t open) {
    Container container{{}, open, 0};
    size_t at = next_token(text, open + 1);
    while (text[at] != '}' && text[at] != ']') {
        Entry entry{std::to_string(container.entries.size()), at, at, 0};
        if (text[open] == '{') {
            const size_t key_end = end_of_value(text, at);
            entry.key = nlohmann::json::parse(text.substr(at, key_end - at)).get<std::string>();
            entry.value = next_token(text, next_token(text, key_end) + 1);
        }
        entry.end = end_of_value(text, entry.value);
        container.entries.push_back(entry);
        at = next_token(text, entry.end);
        if (text[at] == ',') at = next_token(text, at + 1);
    }
    container.close = at;
    return container;
}

/// The line break and the indentation before `at`, or nothing unless it starts its line.
std::string margin_before(const std::string& text, size_t at) {
    size_t start = text.find_last_not_of(" \t", at - 1);
    if (text[start] != '\n') return {};
    if (text[start - 1] == '\r') --start;
    return text.substr(start, at - start);
}

void append_member(std::string& text, const Container& object, const Node& member) {
    const std::string written =
        fmt::format("{}: {}", dump(nlohmann::json(member.key)), to_json_line(member));
    if (object.entries.empty()) {
        text.insert(object.open + 1, written);
        return;
    }
    const Entry& last = object.entries.back();
    const std::string margin = margin_before(text, last.start);
    // On a line of its own, it follows any comments on the last member.
    const size_t at =
        margin.empty() ? last.end : text.find_last_not_of(spaces, object.close - 1) + 1;
    text.insert(at, (margin.empty() ? " " : margin) + written);
    text.insert(last.end, ",");
}

void remove_member(std::string& text, const Container& object, size_t index) {
    const Entry& entry = object.entries[index];
    const bool is_last = index + 1 == object.entries.size();
    size_t start = entry.start, end = entry.end;
    if (!is_last) text.erase(next_token(text, end), 1);
    end = text.find_first_not_of(" \t", end);
    const std::string margin = margin_before(text, start);
    if (text[end] == '\r' || text[end] == '\n' || (is_last && margin.empty() && text[end] == '}'))
        start =
            margin.empty() ? text.find_last_not_of(" \t", start - 1) + 1 : start - margin.size();
    text.erase(start, end - start);
    if (is_last && index > 0) text.erase(next_token(text, object.entries[index - 1].end), 1);
}

/// `value` within an object for each of `steps` but the first, which is the key of the result.
Node nested(std::span<const std::string> steps, Node value) {
    if (steps.size() > 1) {
        Node object = Node::make(Kind::object, value.place);
        object.set(steps[1], nested(steps.subspan(1), std::move(value)));
        value = std::move(object);
    }
    value.key = steps[0];
    return value;
}

void edit(std::string& text, size_t open, std::span<const std::string> steps, const Node* value);

/// Two objects are compared key by key, so that what is the same keeps its spelling and comments.
void replace(std::string& text, const Entry& entry, const Node& value) {
    if (value.is(Kind::object) && text[entry.value] == '{') {
        for (const Node& member : value.children)
            edit(text, entry.value, Words{member.key}, &member);
        for (const Entry& old : scan(text, entry.value).entries) {
            if (value.find(old.key) == nullptr) edit(text, entry.value, Words{old.key}, nullptr);
        }
        return;
    }
    const size_t length = entry.end - entry.value;
    const std::string written = to_json_line(value);
    if (nlohmann::json::parse(text.substr(entry.value, length), nullptr, true,
                              /*ignore_comments=*/true) != nlohmann::json::parse(written))
        text.replace(entry.value, length, written);
}

void edit(std::string& text, size_t open, std::span<const std::string> steps, const Node* value) {
    const bool is_object = text[open] == '{';
    const Container container = is_object || text[open] == '[' ? scan(text, open) : Container();
    const auto entry = std::ranges::find(container.entries, steps[0], &Entry::key);
    if (entry == container.entries.end()) {
        if (value == nullptr) return;
        if (!is_object) value->fail("the file has no place for this value");
        append_member(text, container, nested(steps, *value));
    } else if (steps.size() > 1) {
        edit(text, entry->value, steps.subspan(1), value);
    } else if (value == nullptr) {
        remove_member(text, container, size_t(entry - container.entries.begin()));
    } else {
        replace(text, *entry, *value);
    }
}

}  // namespace

void edit_json(std::string& text, const Words& steps, const Node* value) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    edit(text, next_token(text, text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0),
         steps, value);
}

}  // namespace matprev
