#include "import/unity/asset.h"

#include <fmt/format.h>

#include <charconv>
#include <sstream>

namespace matprev {
namespace {

class MaterialReader {
public:
    explicit MaterialReader(const fs::path& file) : file_(file) {}

    void read(const AssetEntry& entry) {
        if (entry.indent <= section_indent_) section_.clear();
        if (section_ == "m_ShaderKeywords" || section_ == "m_ValidKeywords") {
            add_keywords(entry.value);
        } else if (!section_.empty()) {
            read_property(entry);
        } else if (entry.key == "m_Shader") {
            material.shader = entry.reference();
        } else if (entry.key == "m_Parent") {
            material.parent = entry.reference();
        } else if (sections().contains(entry.key)) {
            section_ = entry.key;
            section_indent_ = entry.indent;
            if (section_.ends_with("Keywords") && entry.value != "[]") add_keywords(entry.value);
        }
    }

    UnityMaterial material;

private:
    static const std::set<std::string>& sections() {
        static const std::set<std::string> names{"m_ShaderKeywords", "m_ValidKeywords", "m_TexEnvs",
                                                 "m_Floats",         "m_Ints",          "m_Colors"};
        return names;
    }

    void add_keywords(const std::string& text) {
        std::istringstream words(text);
        for (std::string word; words >> word;) material.keywords.insert(word);
    }

    double number(const AssetEntry& entry, std::string_view text) const {
        // Some shaders store an unbounded limit.
        if (text.ends_with("Infinity") || text.ends_with("inf"))
            return text.starts_with('-') ? -1e15 : 1e15;
        double value = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
            throw Error(fmt::format("{}: found \"{}\" in {}\n  expected a number",
                                    place_in(file_, entry.line), excerpt(text), excerpt(name_)));
        }
        return value;
    }

    void read_property(const AssetEntry& entry) {
        const std::string& key = entry.key;
        const auto at = [&](std::string_view member) {
            return number(entry, entry.member(member));
        };
        if (key == "data") return;
        if (key == "name" || key == "first") {
            name_ = entry.value.starts_with('{') ? entry.member("name") : entry.value;
        } else if (key == "m_Texture") {
            material.textures[name_].image = entry.reference();
        } else if (key == "m_Scale" || key == "m_Offset") {
            TextureSlot& slot = material.textures[name_];
            (key == "m_Scale" ? slot.scale : slot.offset) = Double2{at("x"), at("y")};
        } else {
            if (key != "second") name_ = key;
            if (section_ == "m_Colors") {
                material.colors[name_] = {at("r"), at("g"), at("b"), at("a")};
            } else if (section_ != "m_TexEnvs") {
                material.numbers[name_] = number(entry, entry.value);
            }
        }
    }

    const fs::path& file_;
    std::string section_, name_;
    size_t section_indent_ = 0;
};

}  // namespace

UnityMaterial read_unity_material(const fs::path& file, const LoadContext& context) {
    const std::vector<AssetObject> materials = read_asset_objects(file, "Material", context.disk);
    if (materials.empty()) {
        throw Error(
            fmt::format("{}: there is no Unity material in this file\n  expected YAML with a "
                        "\"Material:\" document, or Unity's binary form",
                        file.string()));
    }
    if (materials.size() > 1) {
        context.warnings.push_back(fmt::format("{}: only the first of its {} materials is used",
                                               file.string(), materials.size()));
    }
    MaterialReader reader(file);
    for (const AssetEntry& entry : materials[0].entries) reader.read(entry);
    return reader.material;
}

}  // namespace matprev
