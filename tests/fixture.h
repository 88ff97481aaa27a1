#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <functional>

#include "image/image.h"
#include "import/document.h"

namespace matprev {

/// The members of a scene as JSON text. The default is a unit sphere under a head-on light, seen
/// from so far along +Z that the view is all but parallel; the image spans -1.25 to 1.25.
struct TestScene {
    std::string objects{};  ///< Replaces the object that `shape` and `material` describe.
    std::string shape = R"("shape": "sphere")";
    std::string material = R"({"model": "lambert", "color": 1})";
    std::string lights = R"({"type": "directional", "from": [0, 0, 1]})";
    std::string camera = R"({"position": [0, 0, 1000], "target": [0, 0, 0], "fov": 0.1432394})";
    std::string render{};  ///< Added to a 50x50 image with a box filter.
    std::string other{};

    std::string json() const;
};

/// A square that faces the camera, with u to the right and v up.
inline constexpr const char* facing_plane = R"("shape": "plane", "rotation": [90, 0, 0])";
inline constexpr const char* furnace = R"({"type": "environment", "color": 1})";

struct Outcome {
    int status = 0;
    std::string out, err;
};

/// Runs each test in an empty folder of its own.
class Workspace : public testing::Test {
protected:
    void SetUp() override;
    void TearDown() override;

    static Models models();
    static void write(const fs::path& file, std::string_view text);
    /// Stores the values as they are: 8 bits in a PNG, floats in an EXR.
    static void write_texture(const fs::path& file, int width, int height,
                              const std::function<Rgb(int, int)>& at);

    /// For calling a reader directly. Each call starts with an empty record and cache.
    LoadContext context();

    static Document load(const fs::path& file, const std::vector<Override>& overrides = {});
    /// These take 64 plain samples, unless the input sets an effort.
    static Image render(const TestScene& scene, double degrees = 0, const std::string& isa = {});
    static Image render_file(const fs::path& file, const std::vector<Override>& overrides,
                             double degrees = 0, const std::string& isa = {});

    static Outcome shell(const std::string& command);
    static Outcome matprev(const std::string& arguments);

    Disk disk;
    Warnings warnings;

private:
    fs::path folder_;
    std::optional<Cache> cache_;
};

/// The pixel of a default TestScene whose lower left corner is the point (x, y).
Rgb at(const Image& image, double x, double y);
/// The mean over the square of pixels that lies `margin` in from the edges.
Rgb mean(const Image& image, int margin = 0);
/// The RMS difference as displayed, in 8-bit levels, after averaging `block` by `block` pixels.
double levels_between(const Image& a, const Image& b, int block = 1);

testing::AssertionResult near(const Rgb& actual, const Rgb& expected, double tolerance);
testing::AssertionResult mentions(const std::string& text,
                                  std::initializer_list<std::string_view> parts);
/// The message of the Error that `step` throws, or "no error".
std::string error_of(const std::function<void()>& step);

}  // namespace matprev
