#include "import/assimp/completeness.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <sstream>

#include "base/diagnostics.h"

namespace matprev::assimp {
namespace {

[[noreturn]] void fail_short(const fs::path& file, size_t found, double wanted, const char* what) {
    throw Error(fmt::format("{}: the file is cut short: it has {} of at least {:.0f} {}",
                            file.string(), found, wanted, what));
}

double size_of_ply_type(std::string_view type) {
    if (type.ends_with("char") || type.ends_with('8')) return 1;
    if (type.ends_with("short") || type.ends_with("16")) return 2;
    return type == "double" || type.ends_with("64") ? 8 : 4;
}

}  // namespace

void require_whole_ply(const fs::path& file, std::string_view bytes) {
    constexpr std::string_view last_keyword = "end_header";
    const size_t end = bytes.find(last_keyword);
    const auto ends_line = [&](size_t at) {
        return at < bytes.size() && (bytes[at] == '\n' || bytes[at] == '\r');
    };
    if (lowercase(bytes.substr(0, 3)) != "ply" || end == std::string_view::npos ||
        !ends_line(end - 1) ||
        !ends_line(bytes.find_first_not_of(' ', end + last_keyword.size()))) {
        throw Error(fmt::format(
            "{}: there is no PLY header\n  expected \"ply\" up to \"end_header\"", file.string()));
    }
    bool is_text = false;
    double count = 0, elements = 0, size = 0;
    std::istringstream lines{std::string(bytes.substr(0, end))};
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line);
        std::string keyword, name, length_type, item_type;
        words >> keyword >> name;
        if (keyword == "format") is_text = name == "ascii";
        if (keyword == "element") {
            if (!(words >> count) || count < 0)
                throw Error(fmt::format("{}: \"{}\" has no count", file.string(), excerpt(line)));
            elements += count;
        } else if (keyword == "property" && name == "list") {
            words >> length_type >> item_type;
            const double fewest = line.find("vertex_ind") != std::string::npos ? 3 : 0;
            size += count * (size_of_ply_type(length_type) + fewest * size_of_ply_type(item_type));
        } else if (keyword == "property") {
            size += count * size_of_ply_type(name);
        }
    }
    const std::string_view body = bytes.substr(end + last_keyword.size());
    const auto line_count =
        size_t(std::max(std::ranges::count(body, '\n'), std::ranges::count(body, '\r')));
    if (is_text && double(line_count) < elements) fail_short(file, line_count, elements, "lines");
    if (!is_text && double(body.size()) <= std::max(size, elements))
        fail_short(file, body.size(), size + 1, "bytes of data");
}

std::string_view require_whole_stl(const fs::path& file, std::string_view bytes) {
    constexpr size_t header_size = 84, triangle_size = 50;
    const std::string start = lowercase(bytes.substr(0, 512));
    // Binary files may start with "solid" too.
    if (start.find('\0') == std::string::npos && start.find("solid") != std::string::npos) {
        const std::string end = lowercase(bytes.substr(bytes.size() - start.size()));
        if (end.find("endsolid") != std::string::npos) return bytes;
        throw Error(
            fmt::format("{}: the file is cut short: it has no \"endsolid\"", file.string()));
    }
    uint32_t count = 0;
    if (bytes.size() >= header_size) std::memcpy(&count, &bytes[header_size - 4], 4);
    const size_t size = header_size + triangle_size * count;
    if (bytes.size() < size) fail_short(file, bytes.size(), double(size), "bytes");
    return bytes.substr(0, size);
}

}  // namespace matprev::assimp
