#include "export/export.h"

#include <fmt/format.h>

#include <sstream>

#include "base/lists.h"
#include "export/expression_nodes.h"
#include "fit/baker.h"

namespace matprev {
namespace {

using mtlx::Port;

constexpr double most_error = 1;

/// MaterialX's names hold only letters, digits and underscores, and its shaders start none with a
/// digit.
std::string to_name(std::string text) {
    const auto is_other = [](unsigned char c) { return c > 127 || std::isalnum(c) == 0; };
    std::ranges::replace_if(text, is_other, '_');
    return !text.empty() && text[0] >= 'A' && text[0] != '_' ? text : "M_" + text;
}

Port constant(const Rgb& value, const ParamInfo& info) {
    if (info.kind == ParamKind::flag) return {"boolean", value.x != 0 ? "true" : "false"};
    return info.kind == ParamKind::color ? mtlx::triple("color3", value) : mtlx::number(value.x);
}

class DocumentWriter {
public:
    DocumentWriter(const Subject& material, const fs::path& output, Baker& baker,
                   Warnings& warnings)
        : material_(material.spec),
          baker_(baker),
          warnings_(warnings),
          name_(to_name(output.stem())),
          root_(document_.append_child("materialx")),
          graph_(add("nodegraph", "NG_", "")),
          surface_(add("open_pbr_surface", "SR_", "surfaceshader")),
          nodes_(graph_, output, disk_) {
        root_.append_attribute("version") = "1.39";
        root_.append_attribute("colorspace") = "lin_rec709";
        pugi::xml_node whole = add("surfacematerial", "", "material");
        mtlx::add_input(whole, "surfaceshader", {"surfaceshader", "SR_" + name_, true});
        if (const Node* description = material.node.find("description"))
            whole.append_attribute("doc") = printable(description->text).c_str();
    }

    std::string write() {
        for (const ParamInfo& info : material_.model->parameters) {
            const ParamSpec& value = material_[info.name];
            if (info.name == "geometry_normal") {
                connect(info, normal(value.varies() ? info : normal_info));
            } else {
                connect(info, to_port(value, info));
            }
        }
        if (graph_.first_child().empty()) root_.remove_child(graph_);
        std::ostringstream text;
        document_.save(text, "  ");
        return text.str();
    }

private:
    pugi::xml_node add(const char* category, const std::string& prefix, std::string_view type) {
        pugi::xml_node node = root_.append_child(category);
        node.append_attribute("name") = (prefix + name_).c_str();
        if (!type.empty()) node.append_attribute("type") = std::string(type).c_str();
        return node;
    }

    void connect(const ParamInfo& info, const std::optional<Port>& port) {
        if (!port) return;
        if (!port->is_node) {
            mtlx::add_input(surface_, info.name, *port);
            return;
        }
        const std::string name = fmt::format("{}_out", info.name);
        pugi::xml_node output = mtlx::add_input(graph_, name, *port);
        output.set_name("output");
        pugi::xml_node input = mtlx::add_input(surface_, info.name, {port->type, ""});
        input.append_attribute("nodegraph") = graph_.attribute("name").value();
        input.append_attribute("output") = name.c_str();
    }

    std::optional<Port> normal(const ParamInfo& info) {
        const ParamSpec& map = material_[info.name];
        if (!material_.height) return to_port(map, info);
        if (material_.height->displace)
            warnings_.emplace_back("the height map is written as bump, and moves no surface");
        if (!map.varies()) return nodes_.bump(*material_.height);
        return to_port(baker_.to_parameter(baker_.parameter("normal"), info), info);
    }

    /// Nothing for a default. A graph becomes the plainest thing that says the same.
    std::optional<Port> to_port(const ParamSpec& value, const ParamInfo& info) {
        const bool is_direction = info.kind == ParamKind::direction;
        if (!value.varies()) {
            if (is_direction || value.constant == info.fallback) return {};
            return constant(value.constant, info);
        }
        if (!value.computed) return nodes_.textured(value, info);
        if ((uses_of(value) & ~Uses::uv) == 0 && value.computed.owner->in_shading_space) {
            if (const auto plain = baker_.recognize(baker_.parameter(info.name), info))
                return to_port(*plain, info);
        }
        if (auto port = mtlx::add_expression(nodes_, value.computed, info.kind)) return port;
        return to_port(baker_.to_parameter(baker_.parameter(info.name), info), info);
    }

    MaterialSpec material_;
    Baker& baker_;
    Warnings& warnings_;
    std::string name_;
    Disk disk_;
    pugi::xml_document document_;
    pugi::xml_node root_, graph_, surface_;
    mtlx::NodeGraph nodes_;
};

/// On the default stage, with the same random numbers.
double error_on_reading(const Renderer& source, const Node& material, const fs::path& file) {
    const Setting studio{{.file = source.request().file}, {}};
    Comparison comparison(source, {8}, 1);
    comparison.add_material({"", studio}, material, 64, 64);
    const Guess read_back{only_material(loaded(source, {file})).node};
    return comparison.outcomes(read_back).front().mismatch.error;
}

}  // namespace

Exported export_material(const Renderer& renderer, const Request& material, const fs::path& output,
                         const Listener& listener) {
    Renderer source = loaded(renderer, material);
    const std::string model(only_material(source).spec.model->text.name);
    std::vector<fs::path> inputs = source.dependencies().files();
    prepare_output(output, inputs);

    Exported exported;
    Warnings warnings;
    if (model == "openpbr") {
        warnings = source.warnings();
    } else {
        const Request start{.file = "openpbr", .content = literal(R"({"model": "openpbr"})")};
        const Fit& found = exported.fit.emplace(
            fit(source, {.start = start, .target = material, .output = output}, listener));
        warnings.push_back(
            fmt::format("{}: a {} material is not OpenPBR, so it was fitted first: {}",
                        material.file.string(), model, describe(found)));
        exported.maps = found.maps;
        source = loaded(source, {.file = material.file, .content = found.material});
    }
    const Subject subject = only_material(source);
    BakedMaps maps(output, std::move(inputs));
    Baker baker(source.kernel(), subject.spec, maps, warnings);
    write_atomically(output, DocumentWriter(subject, output, baker, warnings).write());
    append(exported.maps, maps.written);

    exported.error = error_on_reading(source, subject.node, output);
    if (exported.error > most_error) {
        warnings.push_back(fmt::format("{}: read back, it differs by {:.1f} levels of 255",
                                       output.string(), exported.error));
    }
    std::ranges::for_each(warnings, listener.on_warning);
    return exported;
}

}  // namespace matprev
