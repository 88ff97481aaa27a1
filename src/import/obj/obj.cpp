// Reads the blocks of a file in parallel and joins them in order, so that only a few megabytes of
// its text are in memory at once.

#include "import/obj/obj.h"

#include <fmt/format.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <set>
#include <variant>

#include "base/lists.h"
#include "import/model_materials.h"
#include "import/obj/mtl.h"
#include "import/obj/obj_block.h"

namespace matprev {
namespace {

constexpr int64_t max_list_size = 300'000'000;
constexpr size_t max_libraries = 4096;
constexpr size_t max_unread_warnings = 4;
constexpr std::array<std::string_view, 3> list_names{"vertices", "UVs", "normals"};
constexpr size_t position_list = 0, uv_list = 1;

/// Gives each face the number of the material or smoothing group that was named last.
class Numbering {
public:
    explicit Numbering(uint32_t Polygons::Face::* member,
                       std::map<std::string, uint32_t> fixed = {})
        : member_(member), numbers_(std::move(fixed)) {}

    void apply(const std::vector<ObjBlock::Change>& changes, std::span<Polygons::Face> faces) {
        size_t face = 0;
        const auto fill_until = [&](size_t end) {
            if (face == end) return;
            const auto entry = numbers_.try_emplace(current_, uint32_t(numbers_.size())).first;
            for (; face < end; ++face) faces[face].*member_ = entry->second;
        };
        for (const ObjBlock::Change& change : changes) {
            fill_until(change.first_face);
            current_ = change.name;
        }
        fill_until(faces.size());
    }

    std::vector<std::string> names() const {
        std::vector<std::string> by_number(numbers_.size());
        for (const auto& [name, number] : numbers_) by_number[number] = name;
        return by_number;
    }

private:
    uint32_t Polygons::Face::* member_;
    std::map<std::string, uint32_t> numbers_;
    std::string current_;
};

class Joiner {
public:
    Joiner(const fs::path& file, Disk& disk, Warnings& warnings)
        : file_(file), disk_(disk), warnings_(warnings) {}

    void add(ObjBlock& block) {
        Polygons &all = result_.polygons, &more = block.polygons;
        for (size_t list = 0; list < lists_.size(); ++list) join_list(list, block);
        materials_.apply(block.materials, more.faces);
        smoothing_groups_.apply(block.smoothing_groups, more.faces);
        if (!more.extras.colors.empty()) {
            all.extras.colors.resize(all.positions.size());
            append(all.extras.colors, more.extras.colors);
        }
        append(all.positions, more.positions);
        append(all.uvs, more.uvs);
        append(all.normals, more.normals);
        append(all.corners, more.corners);
        append(all.faces, more.faces);
        if (all.triangle_count() > max_triangles) fail_past_limit(max_triangles, "triangles");
        for (const std::string& name : block.libraries) add_library(name);
        if (unread_.size() < max_unread_warnings) unread_.merge(block.unread);
    }

    ObjFile finish() {
        Polygons& polygons = result_.polygons;
        if (polygons.faces.empty()) {
            throw Error(fmt::format(
                "{}: there are no faces\n  expected OBJ text with \"v\" and \"f\" lines",
                file_.string()));
        }
        for (size_t list = 0; list < lists_.size(); ++list) check_forward_reach(list);
        for (const auto& [keyword, line] : unread_) {
            warnings_.push_back(fmt::format("{}:{}: \"{}\" is not read; only polygons are shown",
                                            file_.string(), line, keyword));
        }
        polygons.slot_names = materials_.names();
        finish_colors();
        fall_back_on_namesake();
        return std::move(result_);
    }

private:
    [[noreturn]] void fail_past_limit(size_t limit, std::string_view what) const {
        throw Error(fmt::format("{}: there are more than {} {}", file_.string(), limit, what));
    }

    void join_list(size_t list, ObjBlock& block) {
        ObjBlock::List& all = lists_[list];
        const ObjBlock::List& more = block.lists[list];
        if (more.back.distance > all.size) {
            throw Error(fmt::format("{}:{}: index {} counts back past the first of the {}",
                                    file_.string(), more.back.line, more.back.index,
                                    list_names[list]));
        }
        for (const uint32_t corner : more.relative_corners)
            block.polygons.corners[corner].*corner_indices[list] += int(all.size);
        if (more.forward.distance > all.forward.distance) all.forward = more.forward;
        all.size += more.size;
        if (all.size > max_list_size) fail_past_limit(max_list_size, list_names[list]);
    }

    /// Faces may point ahead, so this waits for the end of the file.
    void check_forward_reach(size_t list) {
        const int64_t size = lists_[list].size;
        const ObjBlock::Reach& reach = lists_[list].forward;
        if (reach.index <= size) return;
        if (list == position_list || size > 0) {
            throw Error(fmt::format("{}:{}: index {} is past the file's {} {}", file_.string(),
                                    reach.line, reach.index, size, list_names[list]));
        }
        warnings_.push_back(fmt::format(
            "{}:{}: faces point at {}, but the file has none; {} instead", file_.string(),
            reach.line, list_names[list], list == uv_list ? "projecting" : "computing them"));
        for (Polygons::Corner& corner : result_.polygons.corners) corner.*corner_indices[list] = -1;
    }

    /// Colours are in sRGB, and some scanners write them from 0 to 255.
    void finish_colors() {
        std::vector<Rgba>& colors = result_.polygons.extras.colors;
        if (colors.empty()) return;
        colors.resize(result_.polygons.positions.size());
        const auto is_byte = [](const Rgba& color) { return max_component(color.rgb) >= 2; };
        const float white = std::ranges::any_of(colors, is_byte) ? 255 : 1;
        for (Rgba& color : colors) color = {color.alpha > 0 ? color.rgb / white : Rgb(1), 1};
        drop_if_white(colors);
        decode_colors(colors);
    }

    void add_library(const std::string& name) {
        if (!library_names_.insert(name).second) return;
        if (library_names_.size() > max_libraries)
            fail_past_limit(max_libraries, "material libraries");
        result_.libraries.push_back(disk_.resolve_exported(file_.parent_path(), name));
    }

    /// People rename an OBJ and its MTL together, and the name inside stays as it was.
    void fall_back_on_namesake() {
        std::vector<fs::path>& libraries = result_.libraries;

        const auto exists = [&](const fs::path& library) { return disk_.exists(library); };
        if (libraries.empty() || std::ranges::any_of(libraries, exists)) return;
        const fs::path namesake =
            disk_.resolve(file_.parent_path(), file_.stem().string() + ".mtl");
        if (exists(namesake)) libraries.push_back(namesake);
    }

    const fs::path& file_;
    Disk& disk_;
    Warnings& warnings_;
    ObjFile result_;
    std::array<ObjBlock::List, 3> lists_;
    Numbering materials_{&Polygons::Face::slot};
    Numbering smoothing_groups_{&Polygons::Face::smoothing_group, {{"", 0}, {"0", 0}, {"off", 0}}};
    std::set<std::string> library_names_;
    std::map<std::string, int64_t> unread_;
};

std::set<std::string> colored_slots(const Mesh& mesh) {
    std::set<std::string> names;
    if (mesh.extras.colors.empty()) return names;
    std::vector<bool> colored(mesh.slot_names.size());
    for (const auto& [vertices, slot] : mesh.triangles) {
        for (const uint32_t vertex : vertices)
            colored[slot] = colored[slot] || min_component(mesh.extras.colors[vertex].rgb) < 0.999f;
    }
    for (size_t slot = 0; slot < colored.size(); ++slot) {
        if (colored[slot]) names.insert(mesh.slot_names[slot]);
    }
    return names;
}

NamedMaterials read_libraries(const std::vector<fs::path>& libraries, const LoadContext& context) {
    NamedMaterials materials;
    for (const fs::path& library : libraries) {
        if (context.disk.has_file(library)) {
            materials.merge(read_mtl(library, context));
        } else {
            context.warnings.push_back(
                fmt::format("{}: this material library is missing", library.string()));
        }
    }
    return materials;
}

}  // namespace

ObjFile read_obj(const fs::path& file, Disk& disk, Warnings& warnings) {
    // A fault waits for its turn, so that the first in the file is the one reported.
    using Outcome = std::variant<ObjBlock, std::string>;
    using tbb::filter_mode;

    TextBlocks blocks(disk.open(file));
    Joiner joiner(file, disk, warnings);
    // TBB leaks the blocks in flight if a filter throws, so the pipeline drains first.
    std::array<std::exception_ptr, 2> faults;
    std::atomic<bool> failed = false;
    const auto attempt = [&](std::exception_ptr& fault, auto step) {
        try {
            if (!fault) step();
        } catch (const Error&) {
            fault = std::current_exception();
            failed = true;
        }
    };
    const auto cut = [&](tbb::flow_control& flow) {
        TextBlock block;
        if (!failed) attempt(faults[1], [&] { block = blocks.next(); });
        if (block.text.empty()) flow.stop();
        return block;
    };
    const auto parse = [&](TextBlock block) -> Outcome {
        try {
            return read_obj_block(file, std::move(block));
        } catch (const Error& error) {
            return error.what();
        }
    };
    const auto join = [&](Outcome outcome) {
        attempt(faults[0], [&] {
            if (const auto* fault = std::get_if<std::string>(&outcome)) throw Error(*fault);
            joiner.add(std::get<ObjBlock>(outcome));
        });
    };
    tbb::parallel_pipeline(2 * size_t(tbb::this_task_arena::max_concurrency()),
                           tbb::make_filter<void, TextBlock>(filter_mode::serial_in_order, cut) &
                               tbb::make_filter<TextBlock, Outcome>(filter_mode::parallel, parse) &
                               tbb::make_filter<Outcome, void>(filter_mode::serial_in_order, join));
    for (const std::exception_ptr& fault : faults) {
        if (fault) std::rethrow_exception(fault);
    }
    return joiner.finish();
}

ImportedModel import_obj(const ModelRequest& request, Disk& disk, Warnings& warnings) {
    const ObjFile obj = read_obj(request.file, disk, warnings);
    ImportedModel model;
    model.meshes.push_back(build_mesh(obj.polygons, request.smooth));
    model.instances.emplace_back();
    model.read_materials = [libraries = obj.libraries, colored = colored_slots(model.meshes[0])](
                               const LoadContext& context, double /*unit*/) {
        NamedMaterials materials = read_libraries(libraries, context);
        show_vertex_colors(materials, colored, context.models);
        return materials;
    };
    return model;
}

}  // namespace matprev
