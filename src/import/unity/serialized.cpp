#include "import/unity/serialized.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>

#include "base/diagnostics.h"

namespace matprev {
namespace {

constexpr size_t max_megabytes = 128;

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\"'";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::vector<AssetEntry> read_yaml(const std::string& text, const fs::path& file) {
    std::vector<AssetEntry> entries;
    std::istringstream lines(text);
    int number = 0;
    bool open = false;
    for (std::string line; std::getline(lines, line);) {
        ++number;
        if (line.starts_with("<<<<<<<")) {
            throw Error(fmt::format("{}: the file holds a merge conflict\n  resolve it first",
                                    place_in(file, number)));
        }
        const size_t indent = line.find_first_not_of(" -\r");
        if (open) {
            entries.back().value += line;
        } else if (indent != std::string::npos && !line.starts_with("---")) {
            const std::string_view rest = std::string_view(line).substr(indent);
            const size_t colon = rest.find(':');
            entries.push_back(
                {number, indent,
                 std::string(colon != std::string::npos ? trimmed(rest.substr(0, colon)) : ""),
                 std::string(trimmed(rest.substr(colon + 1)))});
            open = entries.back().value.starts_with('{');
        }
        open = open && line.find('}') == std::string::npos;
    }
    return entries;
}

}  // namespace

std::string_view AssetEntry::member(std::string_view name) const {
    for (size_t start = 1; start < value.size();) {
        const size_t end = std::min(value.find_first_of(",}", start), value.size());
        const std::string_view part = std::string_view(value).substr(start, end - start);
        const size_t colon = part.find(':');
        if (colon != std::string::npos && trimmed(part.substr(0, colon)) == name)
            return trimmed(part.substr(colon + 1));
        start = end + 1;
    }
    return {};
}

AssetReference AssetEntry::reference() const {
    return {std::string(member("fileID")), lowercase(member("guid")), line};
}

std::string_view AssetObject::text(std::string_view key) const {
    const auto found = std::ranges::find(entries, key, &AssetEntry::key);
    return found != entries.end() ? std::string_view(found->value) : "";
}

double AssetObject::number(std::string_view key, double fallback) const {
    const std::string_view written = text(key);
    double value = fallback;
    std::from_chars(written.data(), written.data() + written.size(), value);
    return std::isfinite(value) ? value : fallback;
}

std::vector<AssetObject> read_asset_objects(const fs::path& file, std::string_view type,
                                            Disk& disk) {
    if (std::error_code unknown; fs::file_size(disk.open(file), unknown) > max_megabytes << 20)
        throw Error(fmt::format("{}: the file is over {} MB", file.string(), max_megabytes));
    // A binary file starts with a size, most significant byte first.
    if (const std::string bytes = disk.read_bytes(file); bytes.starts_with('\0')) {
        try {
            return decode_binary_asset(bytes, type);
        } catch (const Error& error) {
            throw Error(fmt::format("{}: {}", file.string(), error.what()));
        }
    }
    std::vector<AssetObject> objects;
    bool inside = false;
    for (AssetEntry& entry : read_yaml(disk.read_text(file, max_megabytes), file)) {
        if (entry.indent == 0) {
            inside = entry.key == type;
            if (inside) objects.emplace_back();
        } else if (inside) {
            objects.back().entries.push_back(std::move(entry));
        }
    }
    return objects;
}

std::string place_in(const fs::path& file, int line) {
    return line > 0 ? fmt::format("{}:{}", file.string(), line) : file.string();
}

}  // namespace matprev
