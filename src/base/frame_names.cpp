#include "base/frame_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

namespace matprev {
namespace {

/// 0 unless `text` is a frame number.
int to_frame(std::string_view text) {
    while (text.starts_with(' ')) text.remove_prefix(1);
    while (text.ends_with(' ')) text.remove_suffix(1);
    int frame = 0;
    return std::from_chars(text.begin(), text.end(), frame).ptr == text.end() ? std::max(frame, 0)
                                                                              : 0;
}

}  // namespace

std::vector<int> select_frames(std::string_view range, int count, Warnings& warnings) {
    const std::string text = range.empty() ? fmt::format("1-{}", count) : std::string(range);
    std::set<int> frames;
    bool past_end = false;
    for (size_t start = 0; start <= text.size();) {
        const std::string_view part =
            std::string_view(text).substr(start, text.find(',', start) - start);
        const size_t dash = part.find('-');
        const int first = to_frame(part.substr(0, dash));
        const int last = dash == std::string::npos ? first : to_frame(part.substr(dash + 1));
        if (first == 0 || last < first) {
            throw Error(
                fmt::format("--range: found \"{}\"\n  expected frames that count up from 1, as in "
                            "7, 1-12 or 1,5,9-12",
                            excerpt(range)));
        }
        for (int frame = first; frame <= std::min(last, count); ++frame) frames.insert(frame);
        past_end = past_end || last > count;
        start += part.size() + 1;
    }
    const std::string overrun =
        fmt::format("--range {}: the turntable ends at frame {}", excerpt(range), count);
    if (frames.empty()) throw Error(overrun);
    if (past_end) warnings.push_back(overrun);
    return {frames.begin(), frames.end()};
}

bool has_frame_number(const fs::path& pattern) {
    return pattern.filename().string().find('#') != std::string::npos;
}

fs::path frame_path(const fs::path& pattern, int frame) {
    std::string name = pattern.filename().string();
    const size_t last = name.rfind('#');
    if (last == std::string::npos) return pattern;
    const size_t first = name.find_last_not_of('#', last) + 1;
    const size_t width = last + 1 - first;
    return pattern.parent_path() / name.replace(first, width, fmt::format("{:0{}}", frame, width));
}

std::vector<int> existing_frames(const fs::path& pattern) {
    const std::string wanted = pattern.filename();
    const size_t start = wanted.find_last_not_of('#', wanted.rfind('#')) + 1;
    std::set<int> frames;
    std::error_code no_folder;
    for (const auto& entry :
         fs::directory_iterator(fs::absolute(pattern).parent_path(), no_folder)) {
        const std::string name = entry.path().filename();
        int frame = 0;
        if (name.size() > start) std::from_chars(&name[start], &name[name.size()], frame);
        if (frame_path(wanted, frame) == name) frames.insert(frame);
    }
    return {frames.begin(), frames.end()};
}

}  // namespace matprev
