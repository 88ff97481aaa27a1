#include "batch/shard.h"

#include <fmt/format.h>

#include "json/values.h"

namespace matprev {

bool Shard::owns(int64_t position, int64_t total) const {
    // Frames are dealt in runs: long enough to repay loading a material, and short enough that
    // every shard gets some of each costly or changed part of the library.
    constexpr int64_t run = 12;
    const int64_t rest = total % (run * count), dealt = total - rest;
    const int64_t owner =
        position < dealt ? position / run % count : (position - dealt) * count / rest;
    return owner + 1 == number;
}

Shard parse_shard(const std::string& text) {
    const Place place = Place::named(fmt::format("--shard {}", excerpt(text)));
    const size_t slash = text.find('/');
    if (slash == std::string::npos)
        throw Error(fmt::format("{}: expected a share such as 3/50", place.describe()));
    const auto read = [&](std::string digits, int limit) {
        // `seq -w` pads with zeros, which JSON numbers may not have.
        while (digits.size() > 1 && digits.starts_with('0')) digits.erase(0, 1);
        return int(to_integer(parse_option_value(digits, place), {1, double(limit)}));
    };
    const int count = read(text.substr(slash + 1), max_shards);
    return {read(text.substr(0, slash), count), count};
}

}  // namespace matprev
