#include "fit/fit.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/lists.h"
#include "fit/assessment.h"
#include "fit/conversion.h"
#include "fit/target_image.h"
#include "import/rebase.h"
#include "json/print.h"

namespace matprev {
namespace {

/// A search compares small, noisy pictures. Only its last steps take the full size.
constexpr Effort search_effort{4};
constexpr int search_side_of_image = 64, search_side_of_material = 40;
constexpr int usual_side_of_material = 128;

bool starts_with(const Words& steps, const Words& start) {
    return steps.size() > start.size() && std::equal(start.begin(), start.end(), steps.begin());
}

/// A name that is no file may be that of a model.
Request resolve_model_name(Request start, Models models) {
    const std::string name = start.file;
    const auto names = model_names(models);
    if (start.content || Disk().has_file(start.file)) return start;
    if (contains(names, name)) {
        start.content = literal(fmt::format(R"({{"model": "{}"}})", name));
    } else if (start.file == start.file.stem() && name.find('#') == std::string::npos &&
               !Disk().exists(start.file)) {
        throw Error(fmt::format("{}: there is no such file or model\n  {}", name,
                                suggest(name, {names.begin(), names.end()})));
    }
    return start;
}

/// The material that a free path lies in, or else the first.
Subject choose_subject(const Renderer& start, const Words& free) {
    const std::vector<Subject> subjects = subjects_of(start.document());
    if (subjects.empty()) {
        throw Error(fmt::format("{}: there is no material to fit\n  give an object a \"material\"",
                                start.request().file.string()));
    }
    for (const std::string& path : free) {
        for (const Subject& subject : subjects) {
            if (starts_with(split_path(path), subject.steps)) return subject;
        }
    }
    return subjects.front();
}

class Fitter {
public:
    Fitter(const Renderer& renderer, const FitJob& job, const Listener& listener)
        : job_(job),
          listener_(listener),
          start_(loaded(renderer, resolve_model_name(job.start, renderer.models()))),
          subject_(choose_subject(start_, job.free)),
          setting_(setting_of(start_.request(), start_.document(), subject_.steps)),
          guess_{subject_.node} {
        std::ranges::for_each(start_.warnings(), listener.on_warning);
        for (const std::string& path : job.free) {
            const std::optional<std::string> own = within_subject(path);
            (own ? free_ : free_in_scene_).push_back(own.value_or(path));
        }
        for (const Override& change : job.start.overrides) {
            if (const auto own = within_subject(change.path)) pinned_.push_back(*own);
        }
    }

    Fit to_image() {
        Disk disk;
        const TargetImage image(job_.target.file, job_.mask, disk);
        protect(disk);
        image.adopt_view(start_.document().root, setting_);
        for (const std::string& path : free_in_scene_)
            guess_.free_in_scene(path, start_.read(setting_.with(guess_.material)).root);

        // A scene's own size is for its renders, but --size is for this picture.
        const auto [width, height] = size_or({image.width(), image.height()});
        if (abs(double(width) * image.height() / (double(height) * image.width()) - 1) > 0.01) {
            throw Error(fmt::format("{}: it is {}x{}, and --size gives another shape",
                                    job_.target.file.string(), image.width(), image.height()));
        }
        const double zoom = min(search_side_of_image / sqrt(double(width) * height), 1.0);
        Comparison coarse(start_, search_effort, 3);
        image.add_to(coarse, setting_, int(std::ceil(width * zoom)), int(std::ceil(height * zoom)));
        Effort effort = effort_or(std::clamp((1 << 20) / width / height, 8, 64));
        effort.all_shortcuts = image.has_shortcuts();
        Comparison fine(start_, effort, max(int(1.5 / zoom), 2));
        image.add_to(fine, setting_, width, height);
        return solve(coarse, fine, true);
    }

    Fit to_material() {
        if (!job_.mask.empty() || !free_in_scene_.empty()) {
            throw Error(fmt::format("{}: this needs an image as the target, and {} is a material",
                                    job_.mask.empty() ? "--free " + free_in_scene_[0] : "--mask",
                                    job_.target.file.string()));
        }
        const Renderer source = loaded(start_, job_.target);
        const Subject target = only_material(source);
        std::ranges::for_each(source.warnings(), listener_.on_warning);
        protect(source.dependencies());

        BakedMaps maps(job_.output, result_.inputs);
        Warnings warnings;
        Baker baker(start_.kernel(), target.spec, maps, warnings);
        guess_.material =
            convert(target, subject_, baker, std::bind_front(&Fitter::takes_from_target, this));
        std::ranges::for_each(warnings, listener_.on_warning);
        result_.maps = maps.written;
        has_shaders_normal_map_ = target.spec.shader && subject_.node.find("normal") == nullptr &&
                                  guess_.material.find("normal") != nullptr;

        const auto [width, height] = size_or({usual_side_of_material, usual_side_of_material});
        Comparison coarse(start_, search_effort, 2), fine(start_, effort_or(8), 2);
        for (const Viewpoints& views : viewpoints()) {
            coarse.add_material(views, target.node, search_side_of_material,
                                search_side_of_material);
            fine.add_material(views, target.node, width, height);
        }
        return solve(coarse, fine, false);
    }

private:
    /// The path from the fitted material on, if it lies in that. In a scene too, one that is not
    /// the scene's is the material's.
    std::optional<std::string> within_subject(const std::string& path) const {
        Words steps = split_path(path);
        size_t skipped = steps[0] == "material" && steps.size() > 1 ? 1 : 0;
        if (starts_with(steps, subject_.steps)) {
            skipped = subject_.steps.size();
        } else if (is_scene_key(steps[0])) {
            return {};
        }
        return fmt::format("{}", fmt::join(std::span(steps).subspan(skipped), "."));
    }

    void protect(const Disk& target_files) {
        result_.inputs = start_.dependencies().files();
        append(result_.inputs, target_files.files());
        result_.picture = fs::path(job_.output).replace_extension(".fit.png");
        prepare_output(job_.output, result_.inputs);
        prepare_output(result_.picture, result_.inputs);
    }

    bool is_overridden(std::string_view path) const {
        const std::vector<Override>& all = job_.start.overrides;
        return std::ranges::find(all, path, &Override::path) != all.end();
    }

    std::array<int, 2> size_or(std::array<int, 2> usual) const {
        const RenderSettings& render = start_.spec().render;
        return is_overridden("render.width") ? std::array{render.width, render.height} : usual;
    }

    Effort effort_or(int samples) const {
        return {is_overridden("render.samples") ? start_.spec().render.samples : samples};
    }

    /// The target gives what is free, unless that has a map, and what the start leaves open.
    bool takes_from_target(std::string_view key) const {
        if (contains(pinned_, key)) return false;
        const Node* own = subject_.node.find(key);
        if (own == nullptr && (job_.free.empty() || start_.request().content)) return true;
        const ParamSpec* value = find_value(subject_.spec, key);
        return value != nullptr && !value->varies() &&
               contains(job_.free.empty() ? usual_unknowns(subject_.spec) : free_, key);
    }

    /// Lights that the user chose are seen from all sides. Otherwise the studio is joined by a
    /// sphere under one light, which shows every pair of directions at the angle between the two,
    /// and under two skies.
    std::vector<Viewpoints> viewpoints() const {
        Setting turning = setting_;
        turning.set("turntable.spin", "lights");
        const Stage& stage = setting_.request.stage;
        if (!setting_.steps.empty() || !stage.environment.empty() || is_overridden("lights"))
            return {{"lights", turning, {0, 90, 180, 270}}};

        Setting sphere = turning;
        if (stage.mesh.empty() && stage.shape.empty()) sphere.request.stage.shape = "sphere";
        sphere.set("pedestal", "false");
        std::vector<Viewpoints> all{{"studio", turning, {0, 150}},
                                    {"one light", sphere, {10, 45, 80, 120}}};
        all.back().setting.set("lights", R"([{"type": "directional", "from": [0, 1, 3]},
                                             {"type": "ambient", "color": 0.1}])");
        for (const char* sky : {"daylight", "overcast"}) {
            sphere.request.stage.environment = sky;
            all.push_back({sky, sphere});
        }
        return all;
    }

    MaterialSpec read(const Node& material) const {
        const std::vector<Subject> subjects = subjects_of(start_.read(setting_.with(material)));
        return std::ranges::find(subjects, subject_.steps, &Subject::steps)->spec;
    }

    /// Nothing if it would undo what the user set, replace a map, or change nothing.
    std::optional<Guess> vary(const Variation& variation, const Guess& guess) const {
        Guess varied{guess.filled_material(), guess.unknowns};
        MaterialSpec before = read(varied.material);
        for (const Node& setting : literal(variation.settings).children) {
            if ((job_.free.empty() && contains(pinned_, setting.key)) ||
                before[setting.key].varies())
                return {};
            varied.material.set(setting.key, setting);
            std::erase_if(varied.unknowns,
                          [&](const Unknown& old) { return old.path == setting.key; });
        }
        const MaterialSpec after = read(varied.material);
        for (const Unknown& old : guess.unknowns) {
            if (!old.of_scene) varied.free(old.path, after);
        }
        for (const std::string& path : variation.freed) {
            if (contains(pinned_, path) || before[path].computed) return {};
            varied.free(path, after);
        }
        const bool is_same = std::ranges::equal(before.parameters, after.parameters, {},
                                                &ParamSpec::constant, &ParamSpec::constant);
        return is_same && variation.freed.empty() ? std::nullopt : std::optional(varied);
    }

    /// Frees the numbers, and returns the variations.
    std::vector<Vary> free_parameters() {
        const MaterialSpec spec = read(guess_.material);
        std::vector<Variation> variations;
        if (job_.free.empty()) {
            variations = usual_variations(spec);
            free_ = usual_unknowns(spec);
            if (has_shaders_normal_map_) free_.emplace_back("normal.strength");
            std::erase_if(free_, [&](const std::string& path) { return contains(pinned_, path); });
        }
        for (const std::string& path : free_) {
            const std::vector<Variation> choices = choices_of(spec, path);
            append(variations, choices);
            if (choices.empty()) guess_.free(path, spec);
        }
        std::vector<Vary> steps;
        steps.reserve(variations.size());
        for (const Variation& variation : variations)
            steps.emplace_back(std::bind_front(&Fitter::vary, this, variation));
        return steps;
    }

    Fit solve(Comparison& coarse, Comparison& fine, bool is_to_image) {
        const std::vector<Vary> variations = free_parameters();
        const auto report = [&](double share) { listener_.on_progress({0.7 * share}); };
        const auto [best, undetermined] = refine(fine, search(coarse, guess_, variations, report));
        result_.material = best.filled_material();
        result_.values = best.unknowns;
        result_.undetermined = undetermined;
        const std::vector<Comparison::Outcome> outcomes = fine.outcomes(best);
        assess(outcomes, result_);
        write_fit_picture(outcomes, result_);
        result_.material.set(
            "description",
            Node::make(Node::Kind::text, subject_.node.place,
                       fmt::format("Fitted to {}: {}.", job_.target.file.filename().string(),
                                   describe(result_))));
        std::ranges::for_each(reservations(result_, is_to_image), listener_.on_warning);
        return result_;
    }

    const FitJob& job_;
    const Listener& listener_;
    Renderer start_;
    Subject subject_;
    Setting setting_;
    Guess guess_;
    Words free_, free_in_scene_;
    Words pinned_;                         ///< By --set.
    bool has_shaders_normal_map_ = false;  ///< Its strength is only an estimate.
    Fit result_;
};

}  // namespace

Fit fit(const Renderer& renderer, const FitJob& job, const Listener& listener) {
    Fitter fitter(renderer, job, listener);
    return is_image_name(job.target.file) ? fitter.to_image() : fitter.to_material();
}

std::string write_material(const Fit& fit, const fs::path& file) {
    Node material = fit.material;
    Disk disk;
    rebase_paths(material, file, disk);
    std::string json = fmt::format("{}\n", to_json(material));
    write_atomically(file, json);
    return json;
}

}  // namespace matprev
