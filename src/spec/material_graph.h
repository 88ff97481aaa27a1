#pragma once

#include <memory>

#include "graph/calculus.h"
#include "graph/vectors.h"
#include "spec/texture_spec.h"

namespace matprev {

enum class Space : uint8_t { world, object };

struct GraphTexture {
    TextureSpec spec;
    ParamKind kind;  ///< A colour, or else data.
};

/// The expressions of a material, and the textures that they read. Directions are unit vectors, and
/// describe the front of the surface whichever side is seen.
class MaterialGraph {
public:
    Values constant(std::initializer_list<float> numbers);
    Values constant(const Rgb& color) { return constant({color.x, color.y, color.z}); }

    /// A mesh with one set gives it for both.
    Values uv(size_t set = 0);
    /// RGBA; white on a mesh without colours.
    Values vertex_color();
    Values position(Space space = Space::world);
    Values normal(Space space = Space::world);
    Values tangent(Space space = Space::world);
    Values bitangent(Space space = Space::world);

    /// These carry a value into `target` from the other space.
    Values point_to(Space target, const Values& point);
    Values vector_to(Space target, const Values& vector);
    Values normal_to(Space target, const Values& normal);

    /// The number by which Op::texture knows it.
    uint32_t add_texture(const TextureSpec& spec, ParamKind kind);
    /// RGBA, filtered over as much of the image as one sample covers.
    Values texture(TextureSpec spec, ParamKind kind, Values at);

    /// The world's direction for a vector in tangent space.
    Values normal_map(const Values& vector);
    /// The vector that a direction was made from by `normal_map`, or null.
    const Values* in_tangent_space(const Values& direction) const;

    /// How much `values` change toward the next pixel: to the right for axis 0, and up for 1.
    Values per_pixel(const Values& values, size_t axis,
                     Derivative::Fetches fetches = Derivative::Fetches::sloped);
    /// The gradient of `height` along the surface, in world space (Mikkelsen 2010). A normal
    /// minus this is the normal of the raised surface.
    Values surface_gradient(Value height);
    /// The length in the world of one unit of the first UV set.
    Value uv_length();

    Graph graph;
    std::vector<GraphTexture> textures;
    std::string place;  ///< For messages.
    /// Under gamma shading, its textures and colours stay encoded. Otherwise they are linear.
    bool in_shading_space = false;

private:
    Values member(Register offset, size_t count) {
        return graph.inputs(InputRegister::point + offset, count);
    }
    Value facing() { return graph.inputs(InputRegister::facing, 1)[0]; }
    Values direction(const Values& world, Space space, const Rgb& local);
    Value footprint_of(const Values& at);

    std::map<std::array<uint32_t, 3>, Values> tangent_space_;
    // Kept, so that no node is differentiated twice.
    std::vector<Derivative> along_uv_;
    std::map<std::pair<size_t, Derivative::Fetches>, Derivative> per_pixel_;
};

/// Values, and the graph that they belong to.
struct Expression {
    std::shared_ptr<const MaterialGraph> owner;
    Values values;

    explicit operator bool() const { return owner != nullptr; }
};

}  // namespace matprev
