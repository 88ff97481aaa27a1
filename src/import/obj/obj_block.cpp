// tinyobjloader misreads damaged and unusual files without a word. So each statement is checked
// first, with its line number at hand, and the parser is given only clean geometry.

#include "import/obj/obj_block.h"

#include <fmt/format.h>

#include <charconv>
#include <set>
#include <sstream>

#include "base/diagnostics.h"
#include "import/obj/tinyobj.h"

namespace matprev {
namespace {

constexpr size_t max_unread_keywords = 4;

/// The parser multiplies digits by a power of ten, and so makes NaN of a zero such as 0e999.
Double3 parsed(double x, double y, double z) {
    const auto finite = [](double value) { return std::isfinite(value) ? value : 0; };
    return {finite(x), finite(y), finite(z)};
}

/// Fills in the lists and corners from statements that are known to be sound.
void parse_geometry(std::string text, ObjBlock& block) {
    tinyobj::callback_t callbacks;
    callbacks.vertex_cb = [](void* out, double x, double y, double z, double /*w*/) {
        static_cast<ObjBlock*>(out)->polygons.positions.push_back(parsed(x, y, z));
    };
    callbacks.normal_cb = [](void* out, double x, double y, double z) {
        static_cast<ObjBlock*>(out)->polygons.normals.emplace_back(normalize(parsed(x, y, z)));
    };
    callbacks.texcoord_cb = [](void* out, double u, double v, double /*w*/) {
        const Float3 uv(parsed(u, v, 0));
        static_cast<ObjBlock*>(out)->polygons.uvs.push_back({uv.x, uv.y});
    };
    callbacks.index_cb = [](void* out, tinyobj::index_t* indices, int count) {
        ObjBlock& target = *static_cast<ObjBlock*>(out);
        Polygons& polygons = target.polygons;
        // An absent index arrives as 0, and so becomes -1.
        const auto from_zero = [&](int index, size_t list, size_t size) {
            if (index >= 0) return index - 1;
            target.lists[list].relative_corners.push_back(uint32_t(polygons.corners.size()));
            return int(size) + index;
        };
        for (const tinyobj::index_t& index : std::span(indices, size_t(count))) {
            polygons.corners.push_back({from_zero(index.vertex_index, 0, polygons.positions.size()),
                                        from_zero(index.texcoord_index, 1, polygons.uvs.size()),
                                        from_zero(index.normal_index, 2, polygons.normals.size())});
        }
    };
    std::istringstream stream(std::move(text));
    tinyobj::LoadObjWithCallback(stream, callbacks, &block);
}

/// Whether `keyword` is a vertex or a face gone wrong, as in "V", "v0.5" or "v" beside an invisible
/// character. To pass over a vertex would shift every later index.
bool is_damaged_geometry(std::string_view keyword) {
    const auto is_letter = [](char c) { return c >= 'a' && c <= 'z'; };
    const std::string word = lowercase(keyword);
    const auto start = std::ranges::find_if(word, [](unsigned char c) { return c < 128; });
    const std::string_view letters(start, std::find_if_not(start, word.end(), is_letter));
    return letters == "v" || letters == "vt" || letters == "vn" || letters == "f";
}

/// As C libraries print it: "nan", "-nan(ind)", "-1.#IND00" or "1.#QNAN0".
bool is_nan(std::string_view word) {
    const std::string text = lowercase(word);
    return text.find("nan") != std::string::npos || text.find("#ind") != std::string::npos;
}

class BlockReader {
public:
    BlockReader(const fs::path& file, TextBlock text)
        : geometry_(text.text.size() + 1, '\n'), statements_(file, std::move(text)) {}

    ObjBlock read() {
        while (statements_.next()) read_statement();
        geometry_.resize(written_);
        parse_geometry(std::move(geometry_), block_);
        return std::move(block_);
    }

private:
    void read_statement() {
        static const std::set<std::string_view> invisible{"o",  "g",   "l",      "p",
                                                          "vp", "lod", "usemap", "maplib"};
        const std::string_view keyword = statements_.keyword();
        const size_t next_face = block_.polygons.faces.size();
        if (keyword == "f") {
            read_face();
        } else if (keyword == "v") {
            read_element(block_.lists[0], 3);
            if (statements_.arguments().size() >= 6) read_color();
        } else if (keyword == "vt") {
            read_element(block_.lists[1], 1);
        } else if (keyword == "vn") {
            read_normal();
        } else if (keyword == "s") {
            block_.smoothing_groups.push_back({next_face, lowercase(statements_.text_from(0))});
        } else if (keyword == "usemtl") {
            block_.materials.push_back({next_face, std::string(statements_.text_from(0))});
        } else if (keyword == "mtllib") {
            read_libraries();
        } else if (is_damaged_geometry(keyword)) {
            statements_.fail(
                fmt::format("found \"{}\"\n  expected v, vt, vn or f alone, in lower case, and "
                            "then a plain space",
                            excerpt(keyword)));
        } else if (!invisible.contains(keyword) && block_.unread.size() < max_unread_keywords) {
            block_.unread.try_emplace(excerpt(keyword), statements_.line());
        }
    }

    void read_element(ObjBlock::List& list, size_t numbers) {
        statements_.require_numbers(numbers);
        ++list.size;
        pass_on(statements_.keyword());
        const auto words = statements_.arguments();
        for (const std::string_view word : words.first(min(words.size(), size_t{3}))) pass_on(word);
        geometry_[written_ - 1] = '\n';
    }

    /// "v x y z r g b". Vertices before it that have none get an alpha of 0.
    void read_color() {
        std::vector<Rgba>& colors = block_.polygons.extras.colors;
        colors.resize(size_t(block_.lists[0].size));
        colors.back() = {
            Rgb(Double3(statements_.number(3), statements_.number(4), statements_.number(5))), 1};
    }

    /// Exporters write NaN for the normal of a face without area. It counts as no normal.
    void read_normal() {
        const std::string_view numbers = statements_.text_from(0);
        if (std::ranges::none_of(numbers, [](char c) { return c == 'n' || c == 'N'; }) ||
            !std::ranges::all_of(statements_.arguments(), is_nan)) {
            read_element(block_.lists[2], 3);
            return;
        }
        ++block_.lists[2].size;
        pass_on("vn 0");
        geometry_[written_ - 1] = '\n';
    }

    void read_face() {
        const auto corners = statements_.arguments();
        if (corners.size() < 3 || corners.size() > max_face_corners) {
            statements_.fail(fmt::format("the face has {} corners\n  expected 3 to {}",
                                         corners.size(), max_face_corners));
        }
        pass_on("f");
        for (std::string_view corner : corners) {
            while (corner.size() > 1 && corner.ends_with('/')) corner.remove_suffix(1);
            check_corner(corner);
            pass_on(corner);
        }
        geometry_[written_ - 1] = '\n';
        block_.polygons.faces.push_back({uint32_t(corners.size())});
    }

    /// A corner is v, v/vt, v//vn or v/vt/vn.
    void check_corner(std::string_view corner) {
        const char* at = corner.begin();
        for (size_t list = 0; list < 3; ++list, ++at) {
            if (list == 1 && *at == '/') continue;
            int index = 0;
            const bool plus = *at == '+';
            at = std::from_chars(plus ? at + 1 : at, corner.end(), index).ptr;
            if (index == 0 || (plus && index < 0)) break;
            note_index(index, block_.lists[list]);
            if (at == corner.end()) return;
            if (*at != '/') break;
        }
        statements_.fail(fmt::format(
            "\"{}\" is not a corner\n  expected v, v/vt, v//vn or v/vt/vn, with indices that count "
            "from 1, or back from -1",
            excerpt(corner)));
    }

    void note_index(int64_t index, ObjBlock::List& list) const {
        ObjBlock::Reach& reach = index > 0 ? list.forward : list.back;
        const int64_t distance = index > 0 ? index : -index - list.size;
        if (distance > reach.distance) reach = {distance, index, statements_.line()};
    }

    /// Spaces may separate libraries or be part of a name, so a name ends at ".mtl".
    void read_libraries() {
        const auto words = statements_.arguments();
        for (size_t first = 0, last = 0; last < words.size(); ++last) {
            const std::string word = lowercase(words[last]);
            if (last + 1 < words.size() && !word.ends_with(".mtl") && !word.ends_with(".mtl\""))
                continue;
            block_.libraries.push_back(unquoted({words[first].begin(), words[last].end()}));
            first = last + 1;
        }
    }

    /// There is room, since each word of the block but the last has a separator after it too.
    void pass_on(std::string_view word) {
        written_ += word.copy(&geometry_[written_], word.size());
        geometry_[written_++] = ' ';
    }

    std::string geometry_;
    size_t written_ = 0;
    Statements statements_;
    ObjBlock block_;
};

}  // namespace

ObjBlock read_obj_block(const fs::path& file, TextBlock text) {
    return BlockReader(file, std::move(text)).read();
}

}  // namespace matprev
