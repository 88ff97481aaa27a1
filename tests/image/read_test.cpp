// Files as Photoshop and exporters write them, on disk and in memory.

#include "image/read.h"

#include "image/store_image.h"

namespace matprev {
namespace {

struct ImageFiles : Workspace {
    static std::string number(size_t value, size_t size, bool big_endian = true) {
        std::string bytes;
        for (size_t i = 0; i < size; ++i) bytes += char(value >> 8 * i);
        if (big_endian) std::ranges::reverse(bytes);
        return bytes;
    }

    /// Two by two pixels without layers. Each channel has one value above and half of it below.
    static std::string psd(const std::vector<size_t>& codes, size_t size, bool packed) {
        const size_t mode = codes.size() < 3 ? 1 : 3;
        std::string bytes = "8BPS" + number(1, 2) + number(0, 6) + number(codes.size(), 2) +
                            number(2, 4) + number(2, 4) + number(8 * size, 2) + number(mode, 2) +
                            std::string(12, '\0') + number(packed ? 1 : 0, 2);
        std::string rows;
        for (const size_t code : codes) {
            for (const size_t value : {code, code / 2}) {
                if (packed) bytes += number(2, 2);
                rows += (packed ? "\xff" : number(value, size)) + number(value, size);
            }
        }
        return bytes + rows;
    }

    /// One pixel, whose last channel has the ExtraSamples value 0.
    static std::string tiff(const std::string& codes) {
        const auto little = [](size_t value, size_t size) { return number(value, size, false); };
        const std::vector<std::pair<size_t, size_t>> tags{{256, 1},
                                                          {257, 1},
                                                          {258, 8},
                                                          {262, codes.size() == 2 ? 1 : 2},
                                                          {273, 8},
                                                          {277, codes.size()},
                                                          {279, codes.size()},
                                                          {338, 0}};
        std::string bytes =
            "II*" + little(0, 1) + little(8 + codes.size(), 4) + codes + little(tags.size(), 2);
        for (const auto& [tag, value] : tags)
            bytes += little(tag, 2) + little(3, 2) + little(1, 4) + little(value, 4);
        return bytes + little(0, 4);
    }

    static testing::AssertionResult is_near(const Rgba& actual, const Rgba& expected,
                                            double tolerance = 1e-6) {
        if (abs(actual.alpha - expected.alpha) > tolerance)
            return testing::AssertionFailure() << "alpha is " << actual.alpha;
        return near(actual.rgb, expected.rgb, tolerance);
    }
};

TEST_F(ImageFiles, AChannelAfterTheColoursOfATiffIsAlpha) {
    write("color.tif", tiff("\xff\x66\xcc\x33"));
    write("grey.tif", tiff({102, 51}));
    EXPECT_TRUE(is_near(read_image("color.tif").image.at(0, 0), {{1, 0.4f, 0.8f}, 0.2f}));
    EXPECT_TRUE(is_near(read_image("grey.tif").image.at(0, 0), {Rgb(0.4f), 0.2f}));
}

TEST_F(ImageFiles, APhotoshopDocumentKeepsItsAlphaChannelAndTheColourUnderIt) {
    for (const bool packed : {false, true}) {
        write("a.psd", psd({255, 102, 204, 102, 7}, 1, packed));
        EXPECT_TRUE(is_near(read_image("a.psd").image.at(1, 0), {{1, 0.4f, 0.8f}, 0.4f}));
        EXPECT_EQ(ImageReader(ImageSource{"a.psd"}).read_codes().at(0, 1),
                  (Codes{127, 51, 102, 51}));
    }
    write("grey.psd", psd({0x6666, 0x3333}, 2, false));
    EXPECT_TRUE(is_near(read_image("grey.psd").image.at(0, 0), {Rgb(0.4f), 0.2f}));
    write("opaque.psd", psd({1, 2, 3}, 1, true));
    EXPECT_EQ(read_image("opaque.psd").image.at(0, 0).alpha, 1);

    fs::resize_file("a.psd", fs::file_size("a.psd") - 5);
    EXPECT_TRUE(
        mentions(error_of([] { read_image("a.psd"); }), {"a.psd", "cannot read the image"}));
}

TEST_F(ImageFiles, AnEmbeddedImageIsKnownByItsContent) {
    for (const char* file : {"a.png", "a.jpg", "a.webp", "a.exr", "a.tif", "a.tga", "a.bmp"}) {
        write_texture(file, 9, 7, [](int x, int y) { return Rgb(float(x), float(y), 3) / 10; });
        const std::string bytes = read_bytes(file);
        EXPECT_EQ(read_image(ImageSource{"model.glb#image 3", bytes}).image.pixels,
                  read_image(file).image.pixels)
            << file;
    }
    const auto fault = [](std::string_view bytes) {
        return error_of([&] { read_image(ImageSource{"model.glb#image 3", bytes}); });
    };
    EXPECT_TRUE(mentions(fault("\xabKTX 20\xbb\r\n"), {"model.glb#image 3", "KTX"}));
    for (const char* bytes : {"", "plain text", "\xff\xd8 no more", "RIFF"})
        EXPECT_TRUE(mentions(fault(bytes), {"model.glb#image 3", "cannot read the image"}));
}

TEST_F(ImageFiles, WebpIsNotMultipliedByAlpha) {
    // Made lossless by libwebp from one pixel of 204, 102, 51, 128.
    using namespace std::string_view_literals;
    write("a.webp",
          "\x52\x49\x46\x46\x1e\x00\x00\x00\x57\x45\x42\x50\x56\x50\x38\x4c\x11\x00\x00\x00"
          "\x2f\x00\x00\x00\x10\x07\x50\xb3\x32\x77\xa6\x80\x81\x88\xe8\x7f\x00\x00"sv);
    EXPECT_TRUE(is_near(read_image("a.webp").image.at(0, 0), {{0.8f, 0.4f, 0.2f}, 0.502f}, 0.008));
}

TEST_F(ImageFiles, ChromaticitiesGiveThePublishedMatrices) {
    const auto convert = [](const Chromaticities& xy, const Rgb& color) {
        return conversion_to_rec709(xy).value_or(Affine<float>()).vector(color);
    };
    // ITU-R BT.2407, and IEC 61966-2-1.
    EXPECT_TRUE(
        near(convert({0.708f, 0.292f, 0.17f, 0.797f, 0.131f, 0.046f, 0.3127f, 0.329f}, {1, 0, 0}),
             {1.6605f, -0.1246f, -0.0182f}, 2e-4));
    EXPECT_TRUE(near(convert({1, 0, 0, 1, 0, 0, 1 / 3.0f, 1 / 3.0f}, {0, 1, 0}),
                     {-1.5372f, 1.8758f, -0.204f}, 4e-4));
    const Rgb color(0.2f, 0.5f, 0.9f);
    EXPECT_TRUE(
        near(convert({0.713f, 0.293f, 0.165f, 0.83f, 0.128f, 0.044f, 0.32168f, 0.33767f}, color),
             acescg_to_rec709(color), 1e-4));
    EXPECT_FALSE(conversion_to_rec709(rec709_chromaticities));
    EXPECT_FALSE(conversion_to_rec709({}));
}

}  // namespace
}  // namespace matprev
