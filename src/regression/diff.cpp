#include "regression/diff.h"

#include <fmt/format.h>
#include <tbb/parallel_invoke.h>

#include "base/frame_names.h"
#include "base/lists.h"
#include "image/write.h"
#include "import/importers.h"
#include "post/view_transform.h"
#include "regression/report_folder.h"
#include "regression/test_case.h"

namespace matprev {
namespace {

/// Either may be empty.
struct FilePair {
    fs::path reference, test;
};

using Pairs = std::map<std::string, FilePair>;

/// Files pair up by name or, failing that, by name without the extension.
Pairs pair_folders(const fs::path& reference, const fs::path& test) {
    Pairs pairs;
    for (const fs::path& file : find_files(reference, is_image_name))
        pairs[file].reference = reference / file;
    std::vector<fs::path> unmatched;
    for (const fs::path& file : find_files(test, is_image_name)) {
        if (pairs.contains(file)) {
            pairs[file].test = test / file;
        } else {
            unmatched.push_back(file);
        }
    }
    for (const fs::path& file : unmatched) {
        const std::string stem = fs::path(file).replace_extension().string() + ".";
        auto partner = pairs.lower_bound(stem);
        const auto shares_stem = [&] {
            return partner != pairs.end() && partner->first.starts_with(stem);
        };
        while (shares_stem() &&
               (!partner->second.test.empty() || fs::path(partner->first).stem() != file.stem()))
            ++partner;
        (shares_stem() ? partner->second : pairs[file]).test = test / file;
    }
    return pairs;
}

Pairs pair_sequences(const fs::path& reference, const fs::path& test) {
    Pairs pairs;
    const auto name = [&](int frame) { return frame_path(test.filename(), frame); };
    for (const int frame : existing_frames(reference))
        pairs[name(frame)].reference = frame_path(reference, frame);
    for (const int frame : existing_frames(test)) pairs[name(frame)].test = frame_path(test, frame);
    return pairs;
}

/// Frames of one sequence share this name: a number that ends the stem becomes ####.
std::string case_name(const fs::path& file) {
    const std::string stem = file.stem();
    const size_t digits = stem.find_last_not_of("0123456789") + 1;
    if (stem.size() - digits < 3) return file;
    return file.parent_path() / (stem.substr(0, digits) + "####" + file.extension().string());
}

Image shown(const StoredImage& stored) {
    return stored.integer() ? stored.image : as_png_values(stored.image, View(), 16);
}

bool is_input(const fs::path& file) {
    return extension_of(file) == ".json" || is_imported(file) || is_model(file);
}

/// Either image may be absent.
struct ImagePair {
    std::optional<StoredImage> reference, test;
    std::optional<Image> objects;  ///< Where a render shows them.
    std::vector<fs::path> files;   ///< All that was read for them.
};

ImagePair read_images(const FilePair& files) {
    ImagePair pair{{}, {}, {}, {files.reference, files.test}};
    const auto read = [](const fs::path& file, std::optional<StoredImage>& image) {
        if (!file.empty() && !is_input(file)) image = read_image(file);
    };
    tbb::parallel_invoke([&] { read(files.reference, pair.reference); },
                         [&] { read(files.test, pair.test); });
    return pair;
}

/// Renders whichever side is no image, as `test` does. Two renders are compared as displayed.
void render_inputs(Renderer& renderer, const DiffJob& job, const Listener& listener,
                   ImagePair& pair) {
    const std::optional<StoredImage>& image = pair.reference ? pair.reference : pair.test;
    const std::optional<bool> integer = image ? std::optional(image->integer()) : std::nullopt;
    std::vector<Override> overrides;
    if (image) {
        overrides = {{"diff", "render.width", std::to_string(image->image.width)},
                     {"diff", "render.height", std::to_string(image->image.height)}};
    }
    append(overrides, job.overrides);

    const double renders = image ? 1 : 2;
    int finished = 0;
    const auto on_progress = [&](double share) {
        listener.on_progress({(finished + share) / renders});
    };
    const auto render_side = [&](const fs::path& file, std::optional<StoredImage>& side) {
        if (side) return;
        TestCase loaded(renderer, {file, job.stage, overrides}, on_progress);
        std::ranges::for_each(renderer.warnings(), listener.on_warning);
        append(pair.files, renderer.dependencies().files());
        side = integer ? loaded.as_stored(1, *integer) : StoredImage{loaded.show(1), 65535};
        const std::optional<Image> mask = loaded.object_mask(1);
        // Objects that cover different pixels leave nothing out.
        if (finished++ == 0) {
            pair.objects = mask;
        } else if (!mask || (pair.objects && pair.objects->pixels != mask->pixels)) {
            pair.objects.reset();
        }
    };
    render_side(job.reference, pair.reference);
    render_side(job.test, pair.test);
}

class Differ {
public:
    /// `inputs` are kept from being overwritten.
    Differ(const KernelApi& kernel, const DiffJob& job, std::vector<fs::path> inputs)
        : kernel_(kernel), job_(job) {
        inputs.push_back(job.mask);
        if (!job.mask.empty()) mask_ = read_image(job.mask).image;
        if (!job.heat_map.empty()) prepare_output(job.heat_map, inputs);
        if (!job.report.empty()) report_.emplace(job.report, inputs);
    }

    Verdict judge(const ImagePair& pair, FrameResult& frame) const {
        if (!pair.reference || !pair.test) {
            frame.status = pair.test ? Status::added : Status::missing;
            frame.message =
                pair.test ? "it has no reference" : "there is a reference but no test image";
            return {};
        }
        Criteria criteria = job_.criteria;
        if (const std::optional<Image>& mask = mask_ ? mask_ : pair.objects) criteria.mask = &*mask;
        Verdict verdict = compare_images(kernel_, *pair.reference, *pair.test, criteria);
        record(verdict, frame);
        return verdict;
    }

    void write_pictures(const ImagePair& pair, const Verdict& verdict, FrameResult& frame) {
        if (!job_.heat_map.empty() && pair.test)
            write_image(job_.heat_map, heat_map(verdict, pair.test->image));
        if (!report_) return;
        if (pair.reference)
            frame.files["reference"] = report_->add_picture("reference", shown(*pair.reference));
        if (pair.test) frame.files["test"] = report_->add_picture("test", shown(*pair.test));
        if (pair.reference && pair.test)
            frame.files["heat"] = report_->add_heat_map(verdict, pair.test->image);
    }

    Results finish(std::vector<CaseResult> cases) const {
        Results results{"diff", std::move(cases)};
        results.sort_worst_first();
        if (report_) report_->finish(results);
        return results;
    }

private:
    const KernelApi& kernel_;
    const DiffJob& job_;
    std::optional<Image> mask_;
    std::optional<ReportFolder> report_;
};

Results diff_files(Renderer& renderer, const DiffJob& job, const Listener& listener) {
    if (!job.heat_map.empty()) require_image_format(job.heat_map);
    for (const fs::path& file : {job.reference, job.test}) {
        if (!is_input(file)) require_file(file);
    }
    ImagePair pair = read_images({job.reference, job.test});
    render_inputs(renderer, job, listener, pair);
    Differ differ(*renderer.kernel().api, job, pair.files);
    FrameResult frame{job.test.filename()};
    differ.write_pictures(pair, differ.judge(pair, frame), frame);
    return differ.finish({{frame.name, {frame}}});
}

Results diff_sets(const KernelApi& kernel, const DiffJob& job, const Pairs& pairs) {
    if (pairs.empty())
        throw Error(fmt::format("{}, {}: there are no images to compare", job.reference.string(),
                                job.test.string()));
    if (!job.heat_map.empty())
        throw Error("-o takes the heat map of one pair of images\n  for more, use --report");
    Differ differ(kernel, job, {job.reference, job.test});
    std::map<std::string, std::vector<FrameResult>> by_case;
    for (const auto& [name, files] : pairs) {
        FrameResult& frame = by_case[case_name(name)].emplace_back(FrameResult{name});
        ImagePair pair;
        Verdict verdict;
        try {
            pair = read_images(files);
            verdict = differ.judge(pair, frame);
        } catch (const Error& error) {
            frame.message = error.what();
            continue;
        }
        differ.write_pictures(pair, verdict, frame);
    }
    std::vector<CaseResult> cases;
    cases.reserve(by_case.size());
    for (auto& [name, frames] : by_case) cases.push_back({name, std::move(frames)});
    return differ.finish(std::move(cases));
}

}  // namespace

Results diff(Renderer& renderer, const DiffJob& job, const Listener& listener) {
    if (is_input(job.reference) || is_input(job.test)) return diff_files(renderer, job, listener);
    if (!job.overrides.empty() || job.stage != Stage()) {
        throw Error(
            fmt::format("{} and {} are not rendered\n  --set, --size and the stage's "
                        "options apply to materials and scenes",
                        job.reference.string(), job.test.string()));
    }
    const KernelApi& kernel = *renderer.kernel().api;
    if (fs::is_directory(job.reference) && fs::is_directory(job.test))
        return diff_sets(kernel, job, pair_folders(job.reference, job.test));
    const auto is_sequence = [](const fs::path& path) {
        return has_frame_number(path) && !fs::exists(path);
    };
    if (is_sequence(job.reference) && is_sequence(job.test))
        return diff_sets(kernel, job, pair_sequences(job.reference, job.test));
    return diff_files(renderer, job, listener);
}

}  // namespace matprev
