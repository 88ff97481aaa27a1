#include "regression/compare.h"

#include <compare_page.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/lists.h"
#include "image/animation.h"
#include "image/labelled_sheet.h"
#include "image/write.h"
#include "inputs/plan.h"
#include "page/page.h"
#include "post/view_transform.h"
#include "regression/report_folder.h"

namespace matprev {
namespace {

/// They are all in memory at once.
constexpr size_t max_inputs = 64;
constexpr double max_sheet_pixels = 64e6;

struct Entry {
    std::string label, model;
    Renderer renderer;
};

std::vector<Item> find_items(const CompareJob& job, Models models, const Listener& listener) {
    // One path at a time, since a plan is sorted by name.
    std::vector<Item> items;
    for (const std::string& path : job.inputs) {
        const Plan plan = find_inputs({{path}, job.stage, job.overrides}, models);
        std::ranges::for_each(plan.warnings, listener.on_warning);
        append(items, plan.items);
    }
    if (items.size() < 2) throw Error("there is only one input to compare\n  give at least two");
    if (items.size() > max_inputs) {
        throw Error(
            fmt::format("there are {} inputs, and at most {} can be compared\n  matprev "
                        "batch makes contact sheets of any number",
                        items.size(), max_inputs));
    }
    return items;
}

std::string label_of(const Item& item, const std::vector<Item>& all) {
    return std::ranges::count(all, item.name(), &Item::name) > 1 ? item.file : item.name();
}

/// The model's name, for a material.
std::string model_of(const InputValues& values) {
    const auto quoted = values.find("model");
    return quoted == values.end() ? "" : replace_all(quoted->second, '"', "");
}

std::vector<Override> size_and_turn_of(const SceneSpec& spec) {
    return {{"compare", "render.width", std::to_string(spec.render.width)},
            {"compare", "render.height", std::to_string(spec.render.height)},
            {"compare", "turntable.frames", std::to_string(spec.turntable.frames)}};
}

std::vector<Entry> load_entries(const Renderer& renderer, const CompareJob& job,
                                const Listener& listener) {
    const std::vector<Item> items = find_items(job, renderer.models(), listener);
    std::vector<Entry> entries;
    entries.reserve(items.size());
    std::vector<Override> shared;
    Problems problems;
    for (const Item& item : items) {
        problems.attempt([&] {
            Request request = item.request();
            append(request.overrides, shared);
            Entry& entry =
                entries.emplace_back(Entry{label_of(item, items), {}, renderer.sibling()});
            entry.renderer.load(request);
            if (const std::string model = model_of(entry.renderer.values()); model != entry.label)
                entry.model = model;
            std::ranges::for_each(entry.renderer.warnings(), listener.on_warning);
            if (shared.empty()) shared = size_and_turn_of(entry.renderer.spec());
        });
    }
    problems.throw_if_any();
    return entries;
}

/// Takes the pictures of one frame after another, and makes each kind of output from them.
class Outputs {
public:
    /// Finds what would go wrong before any time is spent on rendering.
    Outputs(const CompareJob& job, const std::vector<Entry>& entries) : job_(job) {
        std::vector<fs::path> inputs;
        for (const Entry& entry : entries) append(inputs, entry.renderer.dependencies().files());
        std::vector<fs::path> folders;
        for (const fs::path& output : job.outputs) {
            if (!output.has_extension() || fs::is_directory(output)) {
                folders.push_back(output);
                continue;
            }
            if (!is_animation_name(output) && extension_of(output) != ".png") {
                throw Error(
                    fmt::format("{}: cannot write this kind of file\n  end the name in "
                                ".png, .gif, .webp or .mp4, or in / for a page",
                                output.string()));
            }
            prepare_output(output, inputs);
            (is_animation_name(output) ? animations_ : sheets_).push_back(output);
        }
        if (folders.size() > 1) throw Error("-o names two folders\n  one page is written");
        if (!animations_.empty()) require_animation_encoder();
        lay_out(entries);
        if (!folders.empty()) page_.emplace(folders.front(), inputs);
    }

    /// An animation is a turn, and so is a page if the number of frames was given.
    int frames(const TurntableSpec& turntable) const {
        return !animations_.empty() || (page_ && turntable.frames_given) ? turntable.frames : 1;
    }

    void add_frame(int frame, const std::vector<Image>& shown) {
        for (size_t i = 0; i < shown.size(); ++i) {
            sheet_.cells[i].image = &shown[i];
            if (page_) page_data_[i]["frames"].push_back(page_->add_picture("frame", shown[i]));
        }
        if (animations_.empty() && (frame > 1 || sheets_.empty())) return;
        const Image sheet = draw_sheet(sheet_);
        if (!animations_.empty()) animation_.add(sheet);
        if (frame > 1) return;
        for (const fs::path& file : sheets_) write_png(file, sheet, {}, {});
    }

    /// Returns all the files that a user would open.
    Words finish(int frames) {
        const double rate =
            job_.frames_per_second > 0 ? job_.frames_per_second : default_frame_rate(frames);
        for (const fs::path& file : animations_) animation_.write(file, rate);
        Words files(sheets_.begin(), sheets_.end());
        append(files, animations_);
        if (page_) {
            const nlohmann::json data{{"inputs", page_data_}, {"frames_per_second", rate}};
            files.push_back(page_->write_page(make_page(compare_page, dump(data))));
        }
        return files;
    }

private:
    void lay_out(const std::vector<Entry>& entries) {
        const RenderSettings& settings = entries.front().renderer.spec().render;
        const int count = int(entries.size());
        // A row of up to four, and otherwise a grid that is wider than it is high.
        const int rows = count <= 4 ? 1 : int(std::lround(sqrt(count / 2.0)));
        sheet_.columns = job_.columns > 0 ? min(job_.columns, count) : (count + rows - 1) / rows;
        sheet_.cell_width = settings.width;
        sheet_.cell_height = settings.height;
        for (const Entry& entry : entries) {
            sheet_.cells.push_back({.labels = {entry.label, entry.model}});
            page_data_.push_back({{"label", entry.label}, {"model", entry.model}});
        }
        if (double(count) * settings.width * settings.height > max_sheet_pixels) {
            throw Error(
                fmt::format("{} pictures of {}x{} are past the limit of {} megapixels\n  "
                            "give a smaller --size",
                            count, settings.width, settings.height, max_sheet_pixels / 1e6));
        }
    }

    const CompareJob& job_;
    std::vector<fs::path> sheets_, animations_;
    LabelledSheet sheet_;
    Animation animation_;
    std::optional<ReportFolder> page_;
    nlohmann::json page_data_;
};

}  // namespace

CompareSummary compare(const Renderer& renderer, const CompareJob& job, const Listener& listener) {
    std::vector<Entry> entries = load_entries(renderer, job, listener);
    const SceneSpec& first = entries.front().renderer.spec();
    Outputs outputs(job, entries);
    CompareSummary summary{{}, outputs.frames(first.turntable)};
    for (const Entry& entry : entries) summary.labels.push_back(entry.label);

    const double pictures = summary.frames * double(entries.size());
    int finished = 0;
    for (int frame = 1; frame <= summary.frames; ++frame) {
        std::vector<Image> shown;
        shown.reserve(entries.size());
        for (Entry& entry : entries) {
            const Picture picture = entry.renderer.render(frame, {}, [&](double share) {
                listener.on_progress({(finished + share) / pictures});
            });
            ++finished;
            std::ranges::for_each(picture.warnings, listener.on_warning);
            shown.push_back(as_png_values(picture.image, first.render.view, 8));
        }
        outputs.add_frame(frame, shown);
    }
    summary.files = outputs.finish(summary.frames);
    return summary;
}

}  // namespace matprev
