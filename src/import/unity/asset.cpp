#include "import/unity/asset.h"

#include <fmt/format.h>

#include <charconv>
#include <fstream>
#include <sstream>

namespace matprev {
namespace {

constexpr size_t max_megabytes = 16;
/// Outside a Unity project, the search must not wander through a whole disk.
constexpr size_t max_loose_entries = 20000;

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\"'";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// `key: value`, or a bare value. Unity's YAML repeats keys, which YAML libraries reject or merge.
struct Entry {
    int line = 0;
    size_t indent = 0;  ///< The dash of a list counts as indentation.
    std::string key, value;

    /// A member of a value written as `{a: 1, b: 2}`.
    std::string_view member(std::string_view name) const {
        for (size_t start = 1; start < value.size();) {
            const size_t end = std::min(value.find_first_of(",}", start), value.size());
            const std::string_view part = std::string_view(value).substr(start, end - start);
            const size_t colon = part.find(':');
            if (colon != std::string::npos && trimmed(part.substr(0, colon)) == name)
                return trimmed(part.substr(colon + 1));
            start = end + 1;
        }
        return {};
    }

    AssetReference reference() const {
        return {std::string(member("fileID")), lowercase(member("guid")), line};
    }
};

std::vector<Entry> read_entries(const std::string& text) {
    std::vector<Entry> entries;
    std::istringstream lines(text);
    int number = 0;
    bool open = false;
    for (std::string line; std::getline(lines, line);) {
        ++number;
        const size_t indent = line.find_first_not_of(" -\r");
        if (open) {
            entries.back().value += line;
        } else if (indent != std::string::npos && !line.starts_with("---")) {
            const std::string_view rest = std::string_view(line).substr(indent);
            const size_t colon = rest.find(':');
            entries.push_back(
                {number, indent,
                 std::string(colon != std::string::npos ? trimmed(rest.substr(0, colon)) : ""),
                 std::string(trimmed(rest.substr(colon + 1)))});
            open = entries.back().value.starts_with('{');
        }
        open = open && line.find('}') == std::string::npos;
    }
    return entries;
}

class MaterialReader {
public:
    explicit MaterialReader(const fs::path& file) : file_(file) {}

    void read(const Entry& entry) {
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

    double number(const Entry& entry, std::string_view text) const {
        // Some shaders store an unbounded limit.
        if (text.ends_with("Infinity")) return text.starts_with('-') ? -1e15 : 1e15;
        double value = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
            throw Error(fmt::format("{}:{}: found \"{}\" in {}\n  expected a number",
                                    file_.string(), entry.line, excerpt(text), excerpt(name_)));
        }
        return value;
    }

    void read_property(const Entry& entry) {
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

std::string guid_in(const fs::path& meta) {
    std::ifstream stream(meta);
    std::string start(256, '\0');
    stream.read(start.data(), std::streamsize(start.size()));
    const size_t found = start.find("guid: ");
    return found != std::string::npos ? lowercase(start.substr(found + 6, 32)) : "";
}

/// The assets under a folder, by their GUIDs.
struct Index {
    size_t bytes() const { return 256 * assets.size(); }

    std::map<std::string, fs::path> assets;
};

std::optional<fs::path> find_under(const fs::path& folder, size_t limit, const std::string& guid,
                                   const LoadContext& context) {
    const auto index = context.cache.get(
        fmt::format("guids {} {}", limit, folder.string()), context.disk, [&](Disk& disk) {
            Index made;
            // Of two copies, the same one wins on every file system.
            for (fs::path& meta : disk.list_tree(folder, ".meta", limit)) {
                const std::string found = guid_in(meta);
                made.assets.emplace(found, meta.replace_extension());
            }
            return made;
        });
    if (!index->assets.contains(guid)) return {};
    return index->assets.at(guid);
}

}  // namespace

UnityMaterial read_unity_material(const fs::path& file, const LoadContext& context) {
    context.disk.open(file);
    std::string start(5, ' ');
    std::ifstream(file, std::ios::binary).read(start.data(), 5);
    if (start[0] == '\0' || start == "MATLA") {
        throw Error(fmt::format(
            "{}: this is a binary .mat file, which is not supported\n  in Unity, set Project "
            "Settings > Editor > Asset Serialization to Force Text",
            file.string()));
    }
    MaterialReader reader(file);
    int materials = 0;
    bool inside = false;
    for (const Entry& entry : read_entries(read_text(file, max_megabytes))) {
        if (entry.value.starts_with("<<<<<<<") || entry.key.starts_with("<<<<<<<"))
            throw Error(fmt::format("{}:{}: the file holds a merge conflict\n  resolve it first",
                                    file.string(), entry.line));
        if (entry.indent == 0) {
            inside = entry.key == "Material" && ++materials == 1;
        } else if (inside) {
            reader.read(entry);
        }
    }
    if (materials == 0)
        throw Error(
            fmt::format("{}: there is no Unity material in this file\n  expected YAML with a "
                        "\"Material:\" document",
                        file.string()));
    if (materials > 1)
        context.warnings.push_back(fmt::format("{}: only the first of its {} materials is used",
                                               file.string(), materials));
    return reader.material;
}

std::optional<fs::path> find_asset(const std::string& guid, const fs::path& near,
                                   const LoadContext& context) {
    const fs::path folder = fs::absolute(near).lexically_normal().parent_path();
    std::vector<fs::path> places{folder, folder.parent_path()};
    size_t limit = max_loose_entries;
    for (fs::path above = folder; above.has_relative_path(); above = above.parent_path()) {
        const fs::path project = above.parent_path();
        if ((above.filename() != "Assets" && above.filename() != "Packages") ||
            !context.disk.is_folder(project / "Assets"))
            continue;
        places = {project / "Assets", project / "Packages", project / "Library/PackageCache"};
        limit = SIZE_MAX;
    }
    for (const fs::path& place : places) {
        if (const auto found = find_under(place, limit, guid, context))
            return near.is_absolute() ? *found : fs::proximate(*found);
    }
    return {};
}

TextureSettings read_texture_settings(const fs::path& image, const LoadContext& context) {
    TextureSettings settings;
    for (const Entry& entry :
         read_entries(context.disk.read_text(image.string() + ".meta", max_megabytes))) {
        const std::string setting = fmt::format("{}: {}", entry.key, entry.value);
        if (setting == "sRGBTexture: 0" || setting == "linearTexture: 1" ||
            setting == "textureType: 1")
            settings.linear = true;
        if (setting == "wrapMode: 1" || setting == "wrapU: 1") settings.clamp = true;
        if (setting == "filterMode: 0") settings.nearest = true;
        if (setting == "convertToNormalMap: 1") settings.from_height = true;
    }
    return settings;
}

}  // namespace matprev
