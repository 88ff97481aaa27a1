#include "image/labelled_sheet.h"

#include <OpenImageIO/imagebufalgo.h>
#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <memory>
#include <sstream>

#include "base/diagnostics.h"
#include "image/codec.h"
#include "image/installation.h"
#include "image/paint.h"
#include "image/read.h"

namespace matprev {
namespace {

namespace algorithms = OIIO::ImageBufAlgo;

constexpr int gap = 8, title_height = 40, line_height = 18, label_size = 12;
constexpr int narrowest = 128, lowest = 32;
constexpr unsigned char paper = 28;
constexpr float backdrop = 0.22f;
constexpr const char* software = "matprev sheet";

/// The first of these fonts that is installed. DejaVu lacks Chinese, Japanese and Korean.
std::string font_for(const std::string& text) {
    const fs::path system = "/usr/share/fonts";
    std::vector<fs::path> fonts{library_prefix() / "fonts/DejaVuSans.ttf",
                                system / "truetype/dejavu/DejaVuSans.ttf"};
    if (std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0xE3 && byte <= 0xED; }))
        fonts.insert(fonts.begin(), system / "opentype/noto/NotoSansCJK-Regular.ttc");
    const auto found =
        std::ranges::find_if(fonts, [](const fs::path& font) { return fs::exists(font); });
    return found == fonts.end() ? "" : found->string();  // OpenImageIO then looks for its own.
}

/// Takes characters out of the middle, because names in a library tend to differ at their ends.
std::string shorten(const std::string& text, int size, const std::string& font, int width) {
    const auto continues = [&](size_t i) { return i < text.size() && (text[i] & 0xC0) == 0x80; };
    std::string shown = text;
    for (size_t kept = text.size(); kept > 0;) {
        const int needed = algorithms::text_size(shown, size, font).xend;
        if (needed <= width) break;
        kept = min(kept - 1, kept * size_t(width) / size_t(needed));
        size_t head = kept / 2, tail = text.size() - (kept - head);
        while (head > 0 && continues(head)) --head;
        while (continues(tail)) ++tail;
        shown = fmt::format("{}...{}", text.substr(0, head), text.substr(tail));
    }
    return shown;
}

/// Breaks between words. The last of `max_lines` takes all the rest.
Words wrap(const std::string& text, int width, size_t max_lines) {
    const std::string font = font_for(text);
    Words lines;
    std::istringstream words(text);
    for (std::string word; words >> word;) {
        std::string longer = lines.empty() ? word : fmt::format("{} {}", lines.back(), word);
        if (lines.empty() || (lines.size() < max_lines &&
                              algorithms::text_size(longer, label_size, font).xend > width)) {
            lines.push_back(word);
        } else {
            lines.back() = std::move(longer);
        }
    }
    return lines;
}

/// 8-bit RGB, because a sheet in floats would be the largest thing in a batch's memory.
class Canvas {
public:
    Canvas(int width, int height)
        : pixels_(3 * size_t(width) * size_t(height), paper),
          buffer_(OIIO::ImageSpec(width, height, 3, OIIO::TypeUInt8), pixels_.data()) {}

    // The buffer points into the pixels.
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;

    /// Centres `image` on a backdrop that fills `box`. Threads may paste into separate boxes.
    void paste(Image image, const OIIO::ROI& box) {
        for (Rgba& pixel : image.pixels)
            pixel.rgb = pixel.rgb * pixel.alpha + Rgb(backdrop * (1 - pixel.alpha));
        if (image.width > box.width() || image.height > box.height()) {
            const double scale =
                min(double(box.width()) / image.width, double(box.height()) / image.height);
            image = resample(image, max(1, int(std::lround(scale * image.width))),
                             max(1, int(std::lround(scale * image.height))));
        }
        const int left = box.xbegin + (box.width() - image.width) / 2;
        const int top = box.ybegin + (box.height() - image.height) / 2;
        const OIIO::ROI covered(left, left + image.width, top, top + image.height);
        const auto row_size = size_t(buffer_.spec().width);
        for (int y = box.ybegin; y < box.yend; ++y) {
            for (int x = box.xbegin; x < box.xend; ++x) {
                const Rgba pixel =
                    covered.contains(x, y) ? image.at(x - left, y - top) : Rgba{Rgb(backdrop), 1};
                for (size_t i = 0; i < 3; ++i) {
                    pixels_[3 * (size_t(y) * row_size + size_t(x)) + i] =
                        static_cast<unsigned char>(std::lrint(255 * pixel.channel(i)));
                }
            }
        }
    }

    void print(std::string text, int x, int baseline, int width, int size, const Rgb& color) {
        if (text.find_first_not_of(' ') == std::string::npos) return;
        std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, '?');
        const std::string font = font_for(text);
        const std::array ink{color.x, color.y, color.z};
        if (!algorithms::render_text(buffer_, x, baseline, shorten(text, size, font, width), size,
                                     font, ink, algorithms::TextAlignX::Left,
                                     algorithms::TextAlignY::Baseline, 0, {}, 1)) {
            throw Error(fmt::format("cannot draw labels: {}\n  install the DejaVu fonts",
                                    buffer_.geterror()));
        }
    }

    Image to_image() const {
        const int width = buffer_.spec().width;
        return generate(width, buffer_.spec().height, [&](int x, int y) {
            const unsigned char* codes = &pixels_[3 * (size_t(y) * size_t(width) + size_t(x))];
            return Rgba{Rgb(codes[0], codes[1], codes[2]) * (1.0f / 255), 1};
        });
    }

    void write(const fs::path& file) const {
        OIIO::ImageSpec spec = buffer_.spec();
        spec.attribute("Software", software);
        spec.attribute("oiio:ColorSpace", "sRGB");
        spec.attribute("png:compressionLevel", 2);
        write_encoded(file, "png", spec, pixels_.data());
    }

private:
    std::vector<unsigned char> pixels_;
    OIIO::ImageBuf buffer_;
};

void require_replaceable(const fs::path& file) {
    if (!fs::exists(file)) return;
    const auto input = open_image(file);
    if (!input) {
        OIIO::geterror();  // An error that nobody collects is printed at exit.
    } else if (input->spec().get_string_attribute("Software") != software) {
        throw Error(
            fmt::format("{}: this is not from a batch, and would be replaced\n  move it, or "
                        "give -o another folder",
                        file.string()));
    }
}

void draw_text(const SheetCell& cell, const OIIO::ROI& box, Canvas& canvas) {
    const int note_width = box.width() - 2 * gap;
    int baseline = box.ybegin + 2;
    for (const std::string& line :
         wrap(cell.note, note_width, size_t((box.height() - gap) / line_height))) {
        baseline += line_height;
        canvas.print(line, box.xbegin + gap, baseline, note_width, label_size, {1, 0.5f, 0.5f});
    }
    baseline = box.yend + line_height - 2;
    canvas.print(cell.labels[0], box.xbegin, baseline, box.width(), label_size, Rgb(0.95f));
    canvas.print(cell.labels[1], box.xbegin, baseline + line_height - 2, box.width(), label_size,
                 Rgb(0.7f));
}

std::unique_ptr<Canvas> draw(const LabelledSheet& sheet) {
    const int width = max(sheet.cell_width, narrowest), height = max(sheet.cell_height, lowest);
    const int count = int(sheet.cells.size()), rows = (count + sheet.columns - 1) / sheet.columns;
    const int top = sheet.title.empty() ? gap : title_height,
              pitch = height + 2 * line_height + gap;
    const auto box_of = [&](int i) {
        const int x = gap + i % sheet.columns * (width + gap);
        const int y = top + i / sheet.columns * pitch;
        return OIIO::ROI(x, x + width, y, y + height);
    };

    const int inner_width = sheet.columns * (width + gap) - gap;
    auto canvas = std::make_unique<Canvas>(inner_width + 2 * gap, top + rows * pitch);
    tbb::parallel_for(0, count, [&](int i) {
        const SheetCell& cell = sheet.cells[size_t(i)];
        Image image = cell.picture.empty() ? Image() : read_image(cell.picture).image;
        if (cell.image != nullptr) image = *cell.image;
        canvas->paste(std::move(image), box_of(i));
    });
    canvas->print(sheet.title, gap, title_height - 14, inner_width, 17, Rgb(0.95f));
    for (int i = 0; i < count; ++i) draw_text(sheet.cells[size_t(i)], box_of(i), *canvas);
    return canvas;
}

}  // namespace

Image draw_sheet(const LabelledSheet& sheet) { return draw(sheet)->to_image(); }

Image with_caption(Image image, const std::string& text) {
    if (text.empty()) return image;
    const int size = max(min(image.width, image.height) / 26, 10), margin = size / 2;
    const int needed = max(algorithms::text_size(text, size, font_for(text)).xend, 0);
    const int width = min(needed + 2 * margin, image.width), height = size + 2 * margin;
    if (width <= 2 * margin || height > image.height) return image;
    Canvas canvas(width, height);
    canvas.print(text, margin, margin + size * 6 / 7, width - 2 * margin, size, Rgb(0.95f));
    const Image label = canvas.to_image();
    for (int y = 0; y < height; ++y)
        std::copy_n(&label.at(0, y), width, &image.at(0, image.height - height + y));
    return image;
}

void write_sheet(const fs::path& file, const LabelledSheet& sheet) {
    prepare_output(file);
    require_replaceable(file);
    draw(sheet)->write(file);
}

}  // namespace matprev
