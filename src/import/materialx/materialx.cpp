// From a material of a MaterialX document to the JSON that says the same.

#include "import/materialx/materialx.h"

#include <fmt/format.h>

#include <utility>

#include "import/importers.h"
#include "import/materialx/surfaces.h"
#include "spec/material_fold.h"
#include "spec/parameter_node.h"

namespace matprev {
namespace materialx {
namespace {

using Kind = Node::Kind;

struct Entry {
    std::string name;
    Element element;
};

/// The elements that pass `test`, at the top of the document or in a node graph.
template <class Test>
std::vector<Entry> find_all(const Document& document, Test test) {
    std::vector<Entry> found;
    for (const Element top : document.top_level()) {
        if (test(top)) found.push_back({top.attribute("name").value(), top});
        if (!is_a(top, "nodegraph") || document.is_implementation(top)) continue;
        for (const Element inner : top.children()) {
            if (test(inner))
                found.push_back(
                    {fmt::format("{}.{}", text_of(top, "name"), text_of(inner, "name")), inner});
        }
    }
    return found;
}

/// Materials; failing that, shaders; and failing those, the outputs of patterns.
std::vector<Entry> list_entries(const Document& document) {
    for (const std::string_view type : {"material", "surfaceshader"}) {
        std::vector<Entry> found = find_all(document, [&](Element one) {
            return text_of(one, "type") == type && !is_a(one, "output") && !is_a(one, "input") &&
                   !is_a(one, "nodegraph") && !is_a(one, "nodedef");
        });
        if (!found.empty()) return found;
    }
    return find_all(document, [](Element one) { return is_a(one, "output"); });
}

Entry choose_entry(Document& document, const std::string& name) {
    const std::vector<Entry> entries = list_entries(document);
    if (entries.empty()) document.fail(document.root(), "the document has no surface");
    Words names;
    for (const Entry& entry : entries) names.push_back(entry.name);
    if (!name.empty()) {
        const auto found = std::ranges::find(entries, name, &Entry::name);
        if (found == entries.end())
            document.fail(document.root(),
                          fmt::format("there is no material \"{}\"", excerpt(name)),
                          suggest(name, names));
        return *found;
    }
    // An OpenPBR surface needs no translation, so it is preferred.
    const auto native = std::ranges::find_if(entries, [&](const Entry& entry) {
        const Element link = document.child(entry.element, "surfaceshader");
        const Element shader =
            link.empty() ? entry.element
                         : document.child(entry.element.parent(), text_of(link, "nodename"));
        return is_a(shader, "open_pbr_surface");
    });
    const Entry& chosen = native != entries.end() ? *native : entries.front();
    if (entries.size() > 1) {
        const Entry& other = entries[&chosen == entries.data() ? 1 : 0];
        document.warn(
            chosen.element,
            fmt::format(
                "showing \"{}\", one of {} materials; name another as in {}#{}",
                excerpt(chosen.name), entries.size(),
                fs::path(document.place_of(document.root()).source->name).filename().string(),
                excerpt(other.name)));
    }
    return chosen;
}

/// One material of a file, in matprev's terms.
struct Translation {
    Translation(const NamedPart& part, const LoadContext& context)
        : document(part.file, context.disk, context.warnings),
          evaluator(document, context.disk),
          entry(choose_entry(document, part.name)),
          surface(translate_surface(evaluator, entry.element, context.models)),
          defaults(context.models, surface.model) {}

    Document document;
    Evaluator evaluator;
    Entry entry;
    Surface surface;
    MaterialSpec defaults;
};

void warn_if_clamped(Document& document, const Parameter& given, const ParamInfo& info,
                     const Rgb& kept) {
    if (info.kind != ParamKind::color && info.kind != ParamKind::number) return;
    const auto at = [&](size_t i) {
        return component(given.values, info.kind == ParamKind::color ? i : 0)
            .constant()
            .value_or(0);
    };
    const Rgb value(at(0), at(1), at(2));
    if (max_component(abs_each(value - kept)) < 1e-5f) return;
    if (info.kind == ParamKind::color && min_component(value) < 0) {
        document.warn(
            given.source,
            fmt::format(
                "{} is [{:.3g}, {:.3g}, {:.3g}], outside Rec. 709; negative values become 0",
                given.name, value.x, value.y, value.z));
    } else {
        document.warn(given.source, fmt::format("{} is kept within {:g} to {:g}", given.name,
                                                info.range.low, info.range.high));
    }
}

Node to_node(Translation& translation, const fs::path& file) {
    auto& [document, evaluator, entry, surface, defaults] = translation;
    const Place place = document.place_of(entry.element);
    Node material = Node::make(Kind::object, place);
    material.set("description",
                 Node::make(Kind::text, place, entry.element.attribute("name").value()));
    material.set("model", Node::make(Kind::text, place, std::string(surface.model)));
    Node link = Node::make(Kind::object, document.place_of(document.root()));
    link.set(link_key, Node::make(Kind::text, link.place,
                                  fmt::format("{}#{}", file.filename().string(), entry.name)));

    for (const Parameter& given : surface.parameters) {
        const ParamInfo& info = defaults.info_of(given.name);
        const ParamSpec folded = fold({evaluator.graph, given.values}, info);
        if (!folded.varies()) {
            warn_if_clamped(document, given, info, folded.constant);
            const bool is_spelled_out =
                is_a(given.source, "input") && info.kind != ParamKind::direction;
            if (folded.constant == info.fallback && !is_spelled_out) continue;
        }
        Place at = document.place_of(given.source);
        at.pointer = fmt::format("/{}", given.name);
        const Node image = folded.texture ? evaluator.image_names.at(folded.texture->file) : Node();
        material.set(given.name, parameter_node(folded, info, at, image).value_or(link));
    }
    return material;
}

using Translations = std::map<fs::path, Translation>;

void fill_links(MaterialSpec& material, Translations& translations, const LoadContext& context) {
    for (const Node& value : std::exchange(material.links, {})) {
        const Node& reference = *value.find(link_key);
        if (value.children.size() > 1) {
            value.fail("a value from MaterialX takes no other keys",
                       fmt::format("set {} as a whole", value.key));
        }
        const fs::path path = to_path(reference, context.disk);
        const Translation& translation =
            translations.try_emplace(path, split_name(path, context.disk), context).first->second;
        const std::vector<Parameter>& parameters = translation.surface.parameters;
        const auto found = std::ranges::find(parameters, value.key, &Parameter::name);
        if (found == parameters.end()) {
            reference.fail(fmt::format("{} does not set {}", path.string(), value.key),
                           "import the file again");
        }
        material.set(value.key, translation.evaluator.graph, found->values);
    }
}

/// "/graph/node/input"
std::string path_of(Element element) {
    std::string path;
    for (; element.parent() != element.root(); element = element.parent())
        path.insert(0, fmt::format("/{}", excerpt(text_of(element, "name"))));
    return path;
}

}  // namespace
}  // namespace materialx

Words list_materialx(const fs::path& file, Disk& disk) {
    Warnings unused;
    Words names;
    for (const auto& entry : materialx::list_entries(materialx::Document(file, disk, unused)))
        names.push_back(entry.name);
    return names;
}

Node import_materialx(const fs::path& file, const LoadContext& context) {
    const NamedPart part = split_name(file, context.disk);
    materialx::Translation translation(part, context);
    return to_node(translation, part.file);
}

std::map<std::string, std::string> link_materialx(SceneSpec& scene, const LoadContext& context) {
    materialx::Translations translations;
    for (ObjectSpec& object : scene.objects) {
        if (object.material) fill_links(*object.material, translations, context);
        for (auto& [name, material] : object.named_materials)
            fill_links(material, translations, context);
    }
    std::map<std::string, std::string> values;
    for (const auto& [path, translation] : translations) {
        for (const materialx::Element port : translation.evaluator.values_read)
            values[path.filename().string() + materialx::path_of(port)] =
                excerpt(materialx::text_of(port, "value"));
    }
    return values;
}

}  // namespace matprev
