// Damaged text gives a result that holds together, or an Error that says where; never a crash.
// Most of what this finds, it finds in the sanitizer build.

#include "fixture.h"
#include "jobs/frames.h"
#include "mesh/mtl.h"
#include "mesh/obj.h"
#include "random.h"

namespace matprev {
namespace {

/// A few edits: bytes, cuts, repeats, and words that parsers trip over.
std::string mutate(std::string text, Random& random) {
    static const std::vector<std::string_view> words{"\n",
                                                     "\r",
                                                     " ",
                                                     "\\",
                                                     "\\\n",
                                                     "/",
                                                     "//",
                                                     "/*",
                                                     "#",
                                                     "-",
                                                     "+",
                                                     ".",
                                                     ",",
                                                     ":",
                                                     "\"",
                                                     "'",
                                                     "{",
                                                     "}",
                                                     "[",
                                                     "]",
                                                     "(",
                                                     ")",
                                                     "0",
                                                     "-1",
                                                     "1e38",
                                                     "1e-45",
                                                     "0e999",
                                                     "nan",
                                                     "2147483647",
                                                     "-2147483648",
                                                     "99999999999999999999",
                                                     "\xEF\xBB\xBF",
                                                     "\xFF",
                                                     "\t",
                                                     "..",
                                                     "="};
    for (size_t edits = 1 + random.below(3); edits > 0 && !text.empty(); --edits) {
        const size_t at = random.below(text.size()),
                     length = 1 + random.below(random.pick({2, 8, 60}));
        const size_t digit = min(text.find_first_of("0123456789", at), text.size() - 1);
        switch (random.below(8)) {
            case 0: text[at] = char(random.below(256)); break;
            case 1: text.erase(at, length); break;
            case 2: text.insert(at, text.substr(random.below(text.size()), length)); break;
            case 3: text.replace(at, length % 4, random.pick(words)); break;
            case 4: text.replace(digit, 1, random.pick(words)); break;
            case 5: text[digit] = char('0' + random.below(10)); break;
            case 6: text.resize(random.one_in(4) ? at : text.size()); break;
            default: text.insert(at, random.one_in(20) ? 20000 : 2, random.pick(words).front());
        }
    }
    return text;
}

struct Fuzz : Workspace {
    Warnings warnings;

    /// Calls `read` on damaged copies of `sample`, written to `file`. Both outcomes must occur.
    static void fuzz(const char* file, const std::string& sample, uint32_t usual_seeds,
                     const std::function<void()>& read) {
        write(file, sample);
        ASSERT_EQ(error_of(read), "no error");
        uint32_t refused = 0;
        const uint32_t seeds = seed_count(usual_seeds);
        for (uint32_t seed = 0; seed < seeds && !HasFailure(); ++seed) {
            Random random(seed);
            const std::string text = mutate(sample, random);
            SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, text.substr(0, 3000)));
            fs::remove(file);  // Some file systems wait for the disk when a file is overwritten.
            write(file, text);
            std::string message;
            EXPECT_NO_THROW(message = error_of(read));
            if (message == "no error") continue;
            ++refused;
            EXPECT_TRUE(contains(message, {file}));
        }
        EXPECT_GT(refused, 0);
        EXPECT_LT(refused, seeds);
    }
};

TEST_F(Fuzz, Obj) {
    const std::string sample =
        "mtllib a b.mtl\nv 0 0 0\nv 2 0 0 1\nv 2 3 0.5\nv 1 1 0\nv 0 3 1e-2\nvt 0.5 1\nvt 1\nvn 0 "
        "0 1\n"
        "s 1\nusemtl Material #2\nf 1/1/1 2/2/1 3//1 # first\ns off\nf -5/-1 -4/-2 \\\n -3 -2 "
        "-1\ng lid\nf 1 2 5\n";
    fuzz("in.obj", sample, 3000, [&] {
        const Polygons polygons = read_obj("in.obj", warnings).polygons;
        const Mesh mesh = build_mesh(polygons);
        EXPECT_EQ(mesh.triangles.size(), polygons.triangle_count());
        for (const Vertex& vertex : mesh.vertices) {
            EXPECT_LE(length(vertex.position), 1.74);
            EXPECT_TRUE(std::isfinite(length(vertex.normal)) && std::isfinite(vertex.u) &&
                        std::isfinite(vertex.v));
        }
        for (const Tangent& tangent : compute_tangents(mesh))
            EXPECT_LE(length(tangent.direction), 1.01);
    });
}

TEST_F(Fuzz, Mtl) {
    write_texture("a.png", 1, 1, [](int, int) { return Rgb(0.5f, 0.5f, 1); });
    const std::string sample =
        "newmtl a\nKd 0.5 0.2 0.1\nKs 1\nNs 40\nillum 2\nmap_Kd -s 2 2 -o 0.5 a.png\nbump -bm 2 "
        "a.png\n"
        "newmtl b\nPr 0.5\nPm 1\nKe 1 2 3\nNi 1.5\nd -halo 0.5\nTf 1 1 1\nmap_d -imfchan m "
        "\"a.png\"\n";
    fuzz("in.mtl", sample, 1500, [&] {
        for (const auto& [name, material] : read_mtl("in.mtl", models(), warnings)) {
            for (const ParamSpec& parameter : material.parameters)
                EXPECT_TRUE(min_component(parameter.constant) >= -1 &&
                            max_component(parameter.constant) < 1e16);
        }
    });
}

TEST_F(Fuzz, Scene) {
    const std::string sample = R"({"objects": [{"shape": "ball", "scale": [1, 2, 1], "segments": 8,
        "material": {"model": "phong", "gloss": 20, "color": {"texture": "a.png", "tint": "#ffe0c0"}}}], // one
        "lights": [{"type": "spot", "position": [1, 2, 3], "color": {"srgb": [1, 0.5, 0]}}],
        "camera": {"fov": 30}, "render": {"width": 8, "samples": 4}, "turntable": {"frames": 3}})";
    fuzz("in.json", sample, 3000, [] { EXPECT_GT(load("in.json").scene.render.width, 0); });
}

TEST_F(Fuzz, FrameRanges) {
    fuzz("--range", "1-12,20, 30-41,7", 3000, [&] {
        const std::vector<int> frames = select_frames(read_bytes("--range"), 36, warnings);
        ASSERT_FALSE(frames.empty());
        EXPECT_TRUE(std::ranges::is_sorted(frames) && frames.front() >= 1 && frames.back() <= 36);
    });
}

}  // namespace
}  // namespace matprev
