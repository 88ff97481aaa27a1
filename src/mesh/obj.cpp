// tinyobjloader misreads damaged and unusual files without a word. So each statement is checked
// first, with its line number at hand, and the parser is given only clean geometry.

#include "mesh/obj.h"

#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include <charconv>
#include <map>
#include <sstream>

#include "mesh/statements.h"

namespace matprev {
namespace {

constexpr size_t max_face_corners = 10000;
constexpr size_t max_triangles = 100'000'000;

/// One of the three lists that face corners point into.
struct IndexedList {
    std::string_view plural;
    int64_t size = 0;
    // Faces may point ahead, so the highest index is checked at the end of the file.
    int64_t highest = 0;
    std::string highest_place{};

    void check_index(std::string_view word, const Statements& statements) {
        int64_t index = 0;
        const auto [end, error] =
            std::from_chars(word.begin() + (word.starts_with('+') ? 1 : 0), word.end(), index);
        if (error != std::errc() || end != word.end() || index == 0 || index < -size ||
            index > INT32_MAX) {
            statements.fail(
                fmt::format("\"{}\" is not an index into the {} {} so far\n  indices count from 1, "
                            "or back from -1",
                            excerpt(word), size, plural));
        }
        if (index > max(highest, size)) {
            highest = index;
            highest_place = statements.place();
        }
    }

    void check_highest() const {
        if (highest > size) {
            throw Error(fmt::format("{}: index {} is past the file's {} {}", highest_place, highest,
                                    size, plural));
        }
    }
};

/// Fills in the lists and corners from statements that are known to be sound.
void parse_geometry(std::string text, Polygons& polygons) {
    tinyobj::callback_t callbacks;
    callbacks.vertex_cb = [](void* out, float x, float y, float z, float /*w*/) {
        static_cast<Polygons*>(out)->positions.emplace_back(x, y, z);
    };
    callbacks.normal_cb = [](void* out, float x, float y, float z) {
        static_cast<Polygons*>(out)->normals.emplace_back(x, y, z);
    };
    callbacks.texcoord_cb = [](void* out, float u, float v, float /*w*/) {
        static_cast<Polygons*>(out)->uvs.push_back({u, v});
    };
    callbacks.index_cb = [](void* out, tinyobj::index_t* indices, int count) {
        Polygons& target = *static_cast<Polygons*>(out);
        // An absent index arrives as 0, and so becomes -1.
        const auto from_zero = [](int index, size_t size) {
            return index < 0 ? int(size) + index : index - 1;
        };
        for (const tinyobj::index_t& index : std::span(indices, size_t(count))) {
            target.corners.push_back({from_zero(index.vertex_index, target.positions.size()),
                                      from_zero(index.texcoord_index, target.uvs.size()),
                                      from_zero(index.normal_index, target.normals.size())});
        }
    };
    std::istringstream stream(std::move(text));
    tinyobj::LoadObjWithCallback(stream, callbacks, &polygons);
}

class ObjReader {
public:
    explicit ObjReader(const fs::path& file) : file_(file), statements_(file) {
        result_.polygons.slot_names.clear();
    }

    ObjFile read(Warnings& warnings) {
        while (statements_.next()) read_statement();
        Polygons& polygons = result_.polygons;
        if (polygons.faces.empty()) {
            throw Error(fmt::format(
                "{}: there are no faces\n  expected OBJ text with \"v\" and \"f\" lines",
                file_.string()));
        }
        const bool uvs_missing = uvs_.size == 0 && uvs_.highest > 0;
        positions_.check_highest();
        normals_.check_highest();
        if (!uvs_missing) uvs_.check_highest();

        parse_geometry(std::move(geometry_), polygons);
        if (uvs_missing) {
            warnings.push_back(
                fmt::format("{}: faces point at UVs, but the file has none; projecting instead",
                            uvs_.highest_place));
            for (Polygons::Corner& corner : polygons.corners) corner.uv = -1;
        }
        return std::move(result_);
    }

private:
    void read_statement() {
        const std::string_view keyword = statements_.keyword();
        if (keyword == "v") {
            read_element(positions_, 3);
        } else if (keyword == "vn") {
            read_element(normals_, 3);
        } else if (keyword == "vt") {
            read_element(uvs_, 1);
        } else if (keyword == "f") {
            read_face();
        } else if (keyword == "s") {
            const std::string name = lowercase(statements_.text_from(0));
            smoothing_group_ = groups_.try_emplace(name, uint32_t(groups_.size())).first->second;
        } else if (keyword == "usemtl") {
            material_ = statements_.text_from(0);
        } else if (keyword == "mtllib") {
            read_libraries();
        }
    }

    void read_element(IndexedList& list, size_t numbers) {
        statements_.require_numbers(numbers);
        ++list.size;
        pass_on();
    }

    void read_face() {
        const auto corners = statements_.arguments();
        if (corners.size() < 3 || corners.size() > max_face_corners) {
            statements_.fail(fmt::format("the face has {} corners\n  expected 3 to {}",
                                         corners.size(), max_face_corners));
        }
        triangles_ += corners.size() - 2;
        if (triangles_ > max_triangles)
            statements_.fail(fmt::format("there are more than {} triangles", max_triangles));

        geometry_ += 'f';
        for (std::string_view corner : corners) {
            while (corner.size() > 1 && corner.ends_with('/')) corner.remove_suffix(1);
            check_corner(corner);
            geometry_.append(1, ' ').append(corner);
        }
        geometry_ += '\n';

        auto& names = result_.polygons.slot_names;
        const auto [slot, added] = slots_.try_emplace(material_, uint32_t(names.size()));
        if (added) names.push_back(material_);
        result_.polygons.faces.push_back(
            {uint32_t(corners.size()), slot->second, smoothing_group_});
    }

    /// A corner is v, v/vt, v//vn or v/vt/vn.
    void check_corner(std::string_view corner) {
        const size_t first = corner.find('/');
        positions_.check_index(corner.substr(0, first), statements_);
        if (first == std::string::npos) return;
        const size_t second = corner.find('/', first + 1);
        if (second != first + 1)
            uvs_.check_index(corner.substr(first + 1, second - first - 1), statements_);
        if (second != std::string::npos)
            normals_.check_index(corner.substr(second + 1), statements_);
    }

    /// Spaces may separate libraries or be part of a name, so a name ends at ".mtl".
    void read_libraries() {
        const auto words = statements_.arguments();
        for (size_t first = 0, last = 0; last < words.size(); ++last) {
            if (last + 1 < words.size() && extension_of(words[last]) != ".mtl") continue;
            result_.libraries.push_back(
                resolve_path(file_.parent_path(), {words[first].begin(), words[last].end()}));
            first = last + 1;
        }
    }

    void pass_on() {
        geometry_ += statements_.keyword();
        for (const std::string_view word : statements_.arguments())
            geometry_.append(1, ' ').append(word);
        geometry_ += '\n';
    }

    const fs::path& file_;
    Statements statements_;
    ObjFile result_;
    std::string geometry_;
    IndexedList positions_{"vertices"}, uvs_{"UVs"}, normals_{"normals"};
    size_t triangles_ = 0;
    std::map<std::string, uint32_t> slots_;
    std::map<std::string, uint32_t> groups_{{"", 0}, {"0", 0}, {"off", 0}};
    std::string material_;
    uint32_t smoothing_group_ = 0;
};

}  // namespace

ObjFile read_obj(const fs::path& file, Warnings& warnings) {
    return ObjReader(file).read(warnings);
}

}  // namespace matprev
