#include "fixture.h"

#include <OpenImageIO/imageio.h>
#include <sys/wait.h>

#include <fstream>

#include "render/kernel.h"
#include "render/render.h"
#include "render/renderer.h"

namespace matprev {

std::string TestScene::json() const {
    const auto and_then = [](const std::string& members) {
        return members.empty() ? "" : ", " + members;
    };
    return fmt::format(
        R"({{"objects": [{}], "lights": [{}], "camera": {}, "render": {{"width": 50, "height": 50, "filter": "box"{}}}{}}})",
        objects.empty() ? fmt::format(R"({{{}, "material": {}}})", shape, material) : objects,
        lights, camera, and_then(render), and_then(other));
}

void Workspace::SetUp() {
    std::string name = fs::temp_directory_path() / "matprev-test-XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    fs::current_path(folder_ = name);
}

void Workspace::TearDown() {
    fs::current_path(folder_.parent_path());
    fs::remove_all(folder_);
}

Models Workspace::models() { return load_kernel().api->models; }

void Workspace::write(const fs::path& file, std::string_view text) {
    prepare_output(file);
    std::ofstream(file, std::ios::binary) << text;
}

void Workspace::write_texture(const fs::path& file, int width, int height,
                              const std::function<Rgb(int, int)>& at) {
    std::vector<Rgb> texels;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) texels.push_back(at(x, y));
    }
    prepare_output(file);
    const auto output = OIIO::ImageOutput::create(file.string());
    const OIIO::ImageSpec spec(width, height, 3,
                               extension_of(file) == ".exr" ? OIIO::TypeFloat : OIIO::TypeUInt8);
    ASSERT_TRUE(output->open(file.string(), spec) &&
                output->write_image(OIIO::TypeFloat, texels.data()) && output->close());
}

Document Workspace::load(const fs::path& file, const std::vector<Override>& overrides) {
    return Renderer().read({file, {}, overrides});
}

LoadContext Workspace::context() {
    disk = Disk();
    return {models(), disk, cache_.emplace(), warnings};
}

Image Workspace::render(const TestScene& scene, double degrees, const std::string& isa) {
    write("scene.json", scene.json());
    return render_file("scene.json", {}, degrees, isa);
}

Image Workspace::render_file(const fs::path& file, const std::vector<Override>& overrides,
                             double degrees, const std::string& isa) {
    Renderer renderer(isa);
    renderer.load({file, {}, overrides});
    const Frame turned = renderer.scene().frame(degrees);
    FrameView frame = turned.view();
    PictureSettings settings = renderer.spec().render;
    if (settings.error_is_default) {
        settings.error_levels = 0;
        frame.settings.samples = RenderSettings().samples;
    }
    return render_progressively(*renderer.kernel().api, frame, settings, [](double /*share*/) {},
                                {})
        .image;
}

Outcome Workspace::shell(const std::string& command) {
    // NOLINTNEXTLINE(bugprone-command-processor): the tests type commands as a user would.
    const int status = std::system(fmt::format("({}) >.out 2>.err", command).c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_text(".out", 16),
            read_text(".err", 16)};
}

Outcome Workspace::matprev(const std::string& arguments) {
    return shell("'" BINARY_DIR "/bin/matprev' " + arguments);
}

Rgb at(const Image& image, double x, double y) {
    return image.at(int(std::lround(25 + 20 * x)), int(std::lround(24 - 20 * y))).rgb;
}

Rgb mean(const Image& image, int margin) {
    Double3 sum;
    for (int y = margin; y < image.height - margin; ++y) {
        for (int x = margin; x < image.width - margin; ++x) sum += Double3(image.at(x, y).rgb);
    }
    return Rgb(sum / double((image.width - 2 * margin) * (image.height - 2 * margin)));
}

double levels_between(const Image& a, const Image& b, int block) {
    const Image first = resample(a, a.width / block, a.height / block),
                second = resample(b, first.width, first.height);
    const auto shown = [](const Rgba& pixel) { return encode_srgb(min_each(pixel.rgb, Rgb(1))); };
    double sum = 0;
    for (size_t i = 0; i < first.pixels.size(); ++i)
        sum += square(length(shown(first.pixels[i]) - shown(second.pixels[i])));
    return 255 * sqrt(sum / double(3 * first.pixels.size()));
}

testing::AssertionResult near(const Rgb& actual, const Rgb& expected, double tolerance) {
    const Rgb error = abs_each(actual - expected);
    if (error.x <= tolerance && error.y <= tolerance && error.z <= tolerance)
        return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << fmt::format("({}, {}, {}) is not within {} of ({}, {}, {})", actual.x, actual.y,
                          actual.z, tolerance, expected.x, expected.y, expected.z);
}

testing::AssertionResult mentions(const std::string& text,
                                  std::initializer_list<std::string_view> parts) {
    for (const std::string_view part : parts) {
        if (text.find(part) == std::string::npos)
            return testing::AssertionFailure() << "no '" << part << "' in:\n" << text;
    }
    return testing::AssertionSuccess();
}

std::string error_of(const std::function<void()>& step) {
    try {
        step();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

}  // namespace matprev
