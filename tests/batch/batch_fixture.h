#pragma once

#include <array>
#include <nlohmann/json.hpp>

#include "fixture.h"
#include "image/read.h"

namespace matprev {

/// Rendered, skipped and failed frames.
using Counts = std::array<int, 3>;

/// Runs `matprev batch` on small frames.
class Library : public Workspace {
protected:
    static constexpr const char* program = "'" BINARY_DIR "/bin/matprev'";
    static constexpr const char* small = "--size 24 --samples 2";

    /// lib/m0.json, lib/m1.json and so on, each of another colour.
    static void write_materials(int count) {
        for (int i = 0; i < count; ++i) {
            write(
                fmt::format("lib/m{}.json", i),
                fmt::format(R"({{"model": "phong", "color": [{}, 0.2, 0.1]}})", (i + 1.0) / count));
        }
    }

    /// Leaves the whole summary in `report`, and stderr in `messages`.
    Counts batch(const std::string& arguments, int status = 0, const char* size = small) {
        const Outcome run = matprev(fmt::format("batch {} {} --json", arguments, size));
        EXPECT_EQ(run.status, status) << run.err;
        messages = run.err;
        report = nlohmann::json::parse(run.out);
        return {report.value("rendered", -1), report.value("skipped", -1),
                report.value("failed", -1)};
    }

    static testing::AssertionResult same_pixels(const fs::path& first, const fs::path& second) {
        const Image a = read_image(first).image, b = read_image(second).image;
        const auto same = [](const Rgba& x, const Rgba& y) {
            return x.rgb == y.rgb && x.alpha == y.alpha;
        };
        if (std::ranges::equal(a.pixels, b.pixels, same)) return testing::AssertionSuccess();
        return testing::AssertionFailure() << first << " differs from " << second;
    }

    /// Every frame under `folder` must decode, and equal the one under `reference`. Returns how
    /// many there are.
    static int compare_frames(const fs::path& folder, const fs::path& reference) {
        int frames = 0;
        for (const auto& entry : fs::recursive_directory_iterator(folder)) {
            if (!entry.path().filename().string().starts_with("00")) continue;
            EXPECT_TRUE(same_pixels(entry, reference / entry.path().lexically_relative(folder)));
            ++frames;
        }
        return frames;
    }

    nlohmann::json report;
    std::string messages;
};

}  // namespace matprev
