#include "import/gltf/geometry.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

#include "base/files.h"
#include "import/gltf/accessor.h"
#include "import/gltf/draco_decoder.h"
#include "import/model.h"

namespace matprev::gltf {
namespace {

constexpr size_t triangle_list = 4, triangle_strip = 5, triangle_fan = 6;

std::vector<uint32_t> to_triangle_list(std::vector<uint32_t> indices, size_t mode) {
    if (mode == triangle_list) {
        indices.resize(indices.size() / 3 * 3);
        return indices;
    }
    std::vector<uint32_t> list;
    for (size_t i = 0; i + 2 < indices.size(); ++i) {
        const size_t odd = mode == triangle_strip ? i % 2 : 0;
        list.insert(list.end(), {indices[mode == triangle_fan ? 0 : i], indices[i + 1 + odd],
                                 indices[i + 2 - odd]});
    }
    return list;
}

/// Primitives may share one long list of vertices, of which each uses a few.
void drop_unused_vertices(Primitive& primitive) {
    if (primitive.indices.size() >= primitive.positions.size()) return;
    std::vector<uint32_t> used = primitive.indices;
    std::ranges::sort(used);
    used.erase(std::ranges::unique(used).begin(), used.end());
    for (uint32_t& index : primitive.indices)
        index = uint32_t(std::ranges::lower_bound(used, index) - used.begin());
    const auto keep_used = [&](auto&... lists) {
        const auto keep = [&](auto& list) {
            if (list.empty()) return;
            for (size_t i = 0; i < used.size(); ++i) list[i] = list[used[i]];
            list.resize(used.size());
            list.shrink_to_fit();
        };
        (keep(lists), ...);
    };
    keep_used(primitive.positions, primitive.normals, primitive.uvs, primitive.extras.colors,
              primitive.extras.second_uvs, primitive.extras.tangents);
}

class PrimitiveReader {
public:
    PrimitiveReader(const Asset& asset, const Property& primitive, const Pose& pose)
        : asset_(asset),
          primitive_(primitive),
          compression_(primitive.extension("KHR_draco_mesh_compression")),
          pose_(pose) {
        if (!compression_.exists()) return;
        static const auto decode = reinterpret_cast<decltype(&matprev_decode_draco)>(
            load_module("draco_decoder", "matprev_decode_draco"));
        decode(asset.view(asset.root()["bufferViews"].item(compression_["bufferView"])), draco_);
        if (!draco_.fault.empty() || draco_.attributes.empty())
            compression_.fail(fmt::format("the Draco data is damaged: {}", draco_.fault));
    }

    Primitive read(std::span<const size_t> uv_sets) {
        const Elements positions = attribute("POSITION", 3);
        vertex_count_ = positions.size();
        Primitive result;
        result.positions = convert(positions, triple);
        result.normals = convert(attribute("NORMAL", 3), triple);
        if (!result.normals.empty()) {
            result.extras.tangents = convert(attribute("TANGENT", 4), [](const float* t) {
                return Tangent{triple(t), t[3] < 0 ? -1.0f : 1.0f};
            });
        }
        // glTF's v runs down the image.
        result.uvs =
            convert(uv_set(uv_sets[0]), [](const float* t) { return Float2{t[0], 1 - t[1]}; });
        if (uv_sets.size() > 1) {
            result.extras.second_uvs = convert(
                uv_set(uv_sets[1]), [](const float* t) { return SecondUv{t[0], 1 - t[1]}; });
        }
        const Elements colors = attribute("COLOR_0", 3);
        result.extras.colors = convert(colors, [&](const float* c) {
            return Rgba{max_each(triple(c), Rgb()), colors.width > 3 ? c[3] : 1};
        });
        drop_if_white(result.extras.colors);
        result.indices = to_triangle_list(indices(), primitive_["mode"].count(triangle_list));
        if (!pose_.joints.empty() && primitive_["attributes"]["JOINTS_0"].exists()) skin(result);
        drop_unused_vertices(result);
        return result;
    }

private:
    static Float3 triple(const float* numbers) { return {numbers[0], numbers[1], numbers[2]}; }

    template <class Make>
    static auto convert(const Elements& elements, Make make)
        -> std::vector<decltype(make(nullptr))> {
        std::vector<decltype(make(nullptr))> items(elements.size());
        for (size_t i = 0; i < items.size(); ++i) items[i] = make(elements.at(i));
        return items;
    }

    Elements uv_set(size_t set) { return attribute(fmt::format("TEXCOORD_{}", set), 2); }

    Elements decompressed(const Property& id, const Property& index, size_t width) {
        const auto found = draco_.attributes.find(id.count());
        if (found == draco_.attributes.end() || found->second.width < width)
            id.fail("the Draco data has no such attribute");
        Elements elements{found->second.numbers, found->second.width};
        normalize_integers(asset_.root()["accessors"].item(index), elements.numbers);
        return elements;
    }

    /// With its morph targets added. Empty if there is none.
    Elements attribute(const std::string& name, size_t width) {
        const Property index = primitive_["attributes"][name],
                       id = compression_["attributes"][name];
        if (!index.exists()) return {};
        Elements elements =
            id.exists() ? decompressed(id, index, width) : read_elements(asset_, index, width);
        if (name != "POSITION") require_count(index, elements, vertex_count_);
        for (size_t i = 0; i < pose_.morph_weights.size(); ++i) {
            const Property target = primitive_["targets"].item(i)[name];
            if (target.exists() && pose_.morph_weights[i] != 0)
                add_target(target, float(pose_.morph_weights[i]), elements);
        }
        for (float& number : elements.numbers) {
            if (abs(number) < 1e30f) continue;
            if (name == "POSITION") index.fail("a position is not a finite number");
            // Exporters write NaN for the normals and tangents of faces without area.
            number = 0;
        }
        return elements;
    }

    static void require_count(const Property& index, const Elements& elements, size_t count) {
        if (elements.size() != count)
            index.fail(fmt::format("it has {} elements for {} vertices", elements.size(), count));
    }

    void add_target(const Property& target, float weight, Elements& elements) const {
        const Elements changes = read_elements(asset_, target, 1);
        require_count(target, changes, elements.size());
        for (size_t i = 0; i < elements.size(); ++i) {
            for (size_t j = 0; j < min(changes.width, elements.width); ++j)
                elements.numbers[i * elements.width + j] += weight * changes.at(i)[j];
        }
    }

    std::vector<uint32_t> indices() {
        const Property index = primitive_["indices"];
        std::vector<uint32_t> list;
        if (compression_.exists()) {
            list = std::move(draco_.indices);
        } else if (index.exists()) {
            list = read_indices(asset_, index);
        } else {
            list.resize(vertex_count_);
            std::iota(list.begin(), list.end(), 0);
        }
        if (const auto most = std::ranges::max_element(list);
            most != list.end() && *most >= vertex_count_)
            index.fail(fmt::format("index {} is past its {} vertices", *most, vertex_count_));
        return list;
    }

    /// Each vertex moves by the weighted mean of its joints' transforms.
    void skin(Primitive& primitive) {
        std::vector<std::pair<Elements, Elements>> sets;
        while (primitive_["attributes"][fmt::format("JOINTS_{}", sets.size())].exists()) {
            Elements joints = attribute(fmt::format("JOINTS_{}", sets.size()), 4);
            Elements weights = attribute(fmt::format("WEIGHTS_{}", sets.size()), 4);
            require_count(primitive_["attributes"], weights, vertex_count_);
            sets.emplace_back(std::move(joints), std::move(weights));
        }
        tbb::parallel_for(size_t{0}, vertex_count_, [&](size_t vertex) {
            JointBlend blend;
            for (const auto& [joints, weights] : sets) {
                for (size_t i = 0; i < 4; ++i) {
                    const float joint = joints.at(vertex)[i], weight = weights.at(vertex)[i];
                    if (weight <= 0) continue;
                    if (joint < 0 || joint >= float(pose_.joints.size()))
                        primitive_.fail(fmt::format("its skin has no joint {}", joint));
                    blend.add(pose_.joints[size_t(joint)], weight);
                }
            }
            transform_vertex(blend.mean(), primitive, vertex);
        });
        const auto is_finite = [](const Float3& p) { return std::isfinite(p.x + p.y + p.z); };
        if (!std::ranges::all_of(primitive.positions, is_finite))
            primitive_.fail("its skin moves a vertex to no finite position");
    }

    class JointBlend {
    public:
        void add(const Transform& joint, double weight) {
            sum_ = {sum_.x + joint.x * weight, sum_.y + joint.y * weight, sum_.z + joint.z * weight,
                    sum_.origin + joint.origin * weight};
            total_ += weight;
        }
        Transform mean() const {
            return total_ > 0 ? scaling(Double3(1 / total_)) * sum_ : Transform();
        }

    private:
        Transform sum_ = scaling(Double3());
        double total_ = 0;
    };

    const Asset& asset_;
    Property primitive_, compression_;
    const Pose& pose_;
    DracoMesh draco_;
    size_t vertex_count_ = 0;
};

}  // namespace

bool is_surface(const Property& primitive) {
    const Property mode = primitive["mode"];
    if (mode.count(triangle_list) > triangle_fan) mode.fail("glTF's modes are 0 to 6");
    return mode.count(triangle_list) >= triangle_list &&
           primitive["attributes"]["POSITION"].exists();
}

Primitive read_primitive(const Asset& asset, const Property& primitive, const Pose& pose,
                         std::span<const size_t> uv_sets) {
    return PrimitiveReader(asset, primitive, pose).read(uv_sets);
}

}  // namespace matprev::gltf
