#include "regression/diff.h"

#include <fmt/format.h>
#include <tbb/parallel_invoke.h>

#include "base/frame_names.h"
#include "image/write.h"
#include "post/view_transform.h"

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

class Differ {
public:
    Differ(const KernelApi& kernel, const DiffJob& job) : kernel_(kernel), job_(job) {
        if (!job.mask.empty()) mask_ = read_image(job.mask).image;
        if (!job.report.empty())
            report_.emplace(job.report, std::array{job.reference, job.test, job.mask});
    }

    FrameResult compare(const std::string& name, const FilePair& files, bool alone) {
        FrameResult frame{name};
        std::optional<StoredImage> reference, test;
        const auto read = [](const fs::path& file, std::optional<StoredImage>& image) {
            if (!file.empty()) image = read_image(file);
        };
        Verdict verdict;
        try {
            tbb::parallel_invoke([&] { read(files.reference, reference); },
                                 [&] { read(files.test, test); });
            if (reference && test) {
                Criteria criteria = job_.criteria;
                if (!job_.mask.empty()) criteria.mask = &mask_;
                record(verdict = compare_images(kernel_, *reference, *test, criteria), frame);
            } else {
                frame.status = test ? Status::added : Status::missing;
                frame.message =
                    test ? "it has no reference" : "there is a reference but no test image";
            }
        } catch (const Error& error) {
            if (alone) throw;
            frame.message = error.what();
            return frame;
        }

        if (!job_.heat_map.empty() && test)
            write_image(job_.heat_map, heat_map(verdict, test->image));
        if (report_ && reference) report_->add_picture(frame, "reference", shown(*reference));
        if (report_ && test) report_->add_picture(frame, "test", shown(*test));
        if (report_ && reference && test) report_->add_heat_map(frame, verdict, test->image);
        return frame;
    }

    void finish(const Results& results) const {
        if (report_) report_->finish(results);
    }

private:
    const KernelApi& kernel_;
    const DiffJob& job_;
    Image mask_;
    std::optional<ReportFolder> report_;
};

}  // namespace

Results diff(const KernelApi& kernel, const DiffJob& job) {
    const auto is_sequence = [](const fs::path& path) {
        return has_frame_number(path) && !fs::exists(path);
    };
    const bool folders = fs::is_directory(job.reference) && fs::is_directory(job.test);
    const bool alone = !folders && !(is_sequence(job.reference) && is_sequence(job.test));
    Pairs pairs{{job.test.filename(), {job.reference, job.test}}};
    if (alone) {
        require_file(job.reference);
        require_file(job.test);
    } else {
        pairs = folders ? pair_folders(job.reference, job.test)
                        : pair_sequences(job.reference, job.test);
    }
    if (pairs.empty())
        throw Error(fmt::format("{}, {}: there are no images to compare", job.reference.string(),
                                job.test.string()));
    if (!job.heat_map.empty()) {
        if (!alone)
            throw Error("-o takes the heat map of one pair of images\n  for more, use --report");
        require_image_format(job.heat_map);
        prepare_output(job.heat_map, std::array{job.reference, job.test, job.mask});
    }

    Differ differ(kernel, job);
    std::map<std::string, std::vector<FrameResult>> by_case;
    for (const auto& [name, files] : pairs)
        by_case[alone ? name : case_name(name)].push_back(differ.compare(name, files, alone));
    Results results{"diff"};
    for (auto& [name, frames] : by_case) results.cases.push_back({name, std::move(frames)});
    results.sort_worst_first();
    differ.finish(results);
    return results;
}

}  // namespace matprev
