#include "batch/batch.h"

#include <fmt/ranges.h>
#include <tbb/parallel_for.h>

#include <atomic>
#include <unordered_set>

#include "base/stopwatch.h"
#include "batch/estimate.h"
#include "batch/gallery.h"
#include "batch/lookahead.h"
#include "batch/output_folder.h"
#include "batch/survey.h"
#include "batch/writers.h"
#include "image/animation.h"

namespace matprev {
namespace {

using State = ItemOutcome::State;

/// An item whose key is known, shared with the threads that write its frames.
struct OpenItem {
    OpenItem(size_t item_index, ItemFolder its_folder, Record its_record)
        : index(item_index),
          folder(std::move(its_folder)),
          record(std::move(its_record)),
          trusted(size_t(record.frames) + 1) {}

    /// Decodes the frame, unless it is untouched since it was last found current or written.
    bool is_current(int frame) {
        const std::string stamp = folder.stamp_of_frame(frame);
        if (trusted[size_t(frame)] != stamp && !folder.has_frame(record, frame)) return false;
        trusted[size_t(frame)] = stamp;
        return true;
    }

    /// Those of `frames` that are not current.
    std::vector<int> outdated(std::vector<int> frames) {
        tbb::parallel_for(size_t{0}, frames.size(), [&](size_t i) {
            if (is_current(frames[i])) frames[i] = 0;
        });
        std::erase(frames, 0);
        return frames;
    }

    size_t index;
    ItemFolder folder;
    Record record;
    std::vector<std::string> trusted;  ///< The stamp of each frame, by its number.
    std::atomic<size_t> unwritten = 0;
};

/// An item that is ready to render. It is empty if the item failed.
struct Work {
    std::shared_ptr<OpenItem> item;
    std::shared_ptr<Renderer> renderer;
    std::vector<int> frames;
};

class Batch {
public:
    Batch(const Plan& plan, const BatchJob& job, const Renderer& renderer, const Listener& listener)
        : plan_(plan),
          job_(job),

          listener_(listener),
          loader_(renderer),
          outcomes_(survey(plan, job.outputs, loader_, job.mode != BatchMode::dry_run)) {
        for (const ItemOutcome& outcome : outcomes_)
            first_frames_.push_back(std::exchange(all_frames_, all_frames_ + outcome.frames));
        for (size_t index = 0; index < outcomes_.size(); ++index) {
            ItemOutcome& outcome = outcomes_[index];
            outcome.owned = int(owned_frames(index, outcome.frames).size());
            if (outcome.state == State::finished) outcome.skipped = outcome.owned;
            if (outcome.owned > 0) warn_once(std::exchange(outcome.warnings, {}));
            if (outcome.state != State::unfinished || outcome.owned == 0) continue;
            queue_.push_back(index);
            cost_left_ += outcome.owned * outcome.frame_cost;
        }
    }

    BatchResult estimate() {
        Estimator estimator(job_.threads);
        double seconds = 0;
        for (const size_t index : queue_) {
            const Stopwatch stopwatch;
            const Work work = open(index);
            if (work.frames.empty()) continue;
            seconds += stopwatch.seconds();
            outcomes_[index].problem = explain(*work.item);
            attempt(index, [&] {
                seconds += double(work.frames.size()) * estimator.frame_seconds(*work.renderer);
            });
        }
        return {std::move(outcomes_), seconds, false};
    }

    BatchResult run() {
        if (!job_.outputs.animations.empty() && !queue_.empty()) require_animation_encoder();
        const fs::path state = claim_output(job_.outputs.folder);
        const Presence presence(state, [&] {
            // A cluster's locks may not reach other machines, so shards leave drafts alone.
            if (job_.shard.count == 1) remove_abandoned_drafts(state);
        });
        work_through_queue();
        const bool publish = job_.shard.count == 1 || others_are_done();
        if (publish) write_gallery(plan_, outcomes_, job_.outputs, state);
        return {std::move(outcomes_), 0, publish};
    }

private:
    ItemFolder folder_of(size_t index) const { return {job_.outputs, plan_.items[index].name()}; }

    /// `count` differs from the survey's only if the input was edited since.
    std::vector<int> owned_frames(size_t index, int count) const {
        std::vector<int> frames;
        for (int i = 0; i < count; ++i) {
            if (job_.shard.owns(first_frames_[index] + i % outcomes_[index].frames, all_frames_))
                frames.push_back(i + 1);
        }
        return frames;
    }

    void remove_abandoned_drafts(const fs::path& state) const {
        remove_drafts(state);
        remove_drafts(job_.outputs.folder);
        for (size_t index = 0; index < outcomes_.size(); ++index) {
            remove_drafts(folder_of(index).path());
            if (!plan_.sweeps.empty()) remove_drafts(folder_of(index).path().parent_path());
        }
    }

    /// Says whether `step` went well. If not, the item has failed.
    template <class Step>
    bool attempt(size_t index, Step step) {
        try {
            step();
            return true;
        } catch (const std::exception& error) {
            outcomes_[index].state = State::failed;
            outcomes_[index].problem = describe_failure(error);
            return false;
        }
    }

    void warn_once(const Warnings& warnings) {
        const std::scoped_lock lock(warning_mutex_);
        for (const std::string& warning : warnings) {
            if (warned_.insert(std::hash<std::string>()(warning)).second)
                listener_.on_warning(warning);
        }
    }

    /// Loads an item, and finds which of this shard's frames it lacks.
    Work open(size_t index) {
        Work work;
        const bool opened = attempt(index, [&] {
            const auto [renderer, record] = loader_.load(plan_.items[index]);
            work.renderer = renderer;
            work.item = std::make_shared<OpenItem>(index, folder_of(index), record);
            const ItemFolder& folder = work.item->folder;
            warn_once(record.warnings);
            folder.require_own(record.frames, renderer->dependencies().files());

            const std::vector<int> owned = owned_frames(index, record.frames);
            if (!is_sealed(*work.item)) work.frames = work.item->outdated(owned);
            ItemOutcome& outcome = outcomes_[index];
            outcome.owned = int(owned.size());
            outcome.skipped = int(owned.size() - work.frames.size());
            if (job_.mode != BatchMode::dry_run) folder.claim();
            if (job_.mode == BatchMode::render && !work.frames.empty()) renderer->scene();
        });
        return opened ? std::move(work) : Work();
    }

    /// Whether the files are still those of an earlier record with this key, as when only the
    /// way to the input has changed. If so, the item takes over that record's seal.
    static bool is_sealed(OpenItem& item) {
        const auto earlier = read_record(item.folder.record_file());
        if (earlier) item.record.seal = earlier->seal;
        return item.folder.is_sealed(item.record);
    }

    /// Why an item has frames to render.
    static std::string explain(const OpenItem& item) {
        const auto earlier = read_record(item.folder.record_file());
        if (!earlier) return fs::exists(item.folder.record_file()) ? "unfinished" : "new";
        if (earlier->key == item.record.key && earlier->frames == item.record.frames)
            return "missing or damaged";
        for (const Dependency& now : item.record.dependencies) {
            const auto& before = earlier->dependencies;
            if (now.kind == Query::Kind::content &&
                std::ranges::count(before, now.checksum, &Dependency::checksum) == 0)
                return fmt::format("{} changed", now.file);
        }
        return "the settings or the renderer changed";
    }

    /// Whichever process finds every frame there writes the animations and the record.
    void finish_if_complete(OpenItem& item) {
        if (item.folder.is_sealed(item.record)) {
            write_record(item.folder.record_file(), item.record);
        } else {
            for (int frame = item.record.frames; frame > 0; --frame) {
                if (item.is_current(frame)) continue;
                outcomes_[item.index].problem = "some frames are not rendered yet";
                return;
            }
            item.folder.finish(item.record, fmt::format("{}", fmt::join(item.trusted, "")));
        }
        outcomes_[item.index].state = State::finished;
    }

    /// The next item is loaded, and earlier frames are written, while a frame renders.
    void work_through_queue() {
        Writers writers(job_.threads + 2);
        Lookahead<Work> opened(queue_.size(), [this](size_t place) { return open(queue_[place]); });
        for (size_t place = 0; place < queue_.size(); ++place) {
            const Work work = opened.take();
            const ItemOutcome& outcome = outcomes_[queue_[place]];
            cost_left_ -= outcome.owned * outcome.frame_cost;
            if (job_.mode == BatchMode::render && !work.frames.empty()) {
                render(work, place, writers);
            } else if (work.item) {
                writers.run([this, item = work.item] { finish_if_complete(*item); });
            }
        }
        writers.wait();
    }

    void render(const Work& work, size_t place, Writers& writers) {
        const std::shared_ptr<OpenItem>& item = work.item;
        const double frame_cost = outcomes_[item->index].frame_cost;
        const double all_costs =
            cost_done_ + double(work.frames.size()) * frame_cost + max(cost_left_, 0.0);
        const auto on_progress = [&](double share) {
            listener_.on_progress(
                {(cost_done_ + share * frame_cost) / all_costs, place + 1, queue_.size()});
        };
        item->unwritten = work.frames.size();

        bool warned = false;  // One frame speaks for its turntable.
        for (const int frame : work.frames) {
            const auto picture = std::make_shared<Picture>();
            const bool taken = attempt(
                item->index, [&] { *picture = work.renderer->render(frame, {}, on_progress); });
            if (!taken) return;
            for (const std::string& warning : warned ? Warnings() : picture->warnings)
                warn_once({fmt::format("{}: {}", plan_.items[item->index].name(), warning)});
            warned = warned || !picture->warnings.empty();
            cost_done_ += frame_cost;
            ++outcomes_[item->index].rendered;
            writers.run([this, item, frame, picture] {
                item->folder.write_frame(item->record, frame, std::move(*picture));
                item->trusted[size_t(frame)] = item->folder.stamp_of_frame(frame);
                if (--item->unwritten > 0) return;
                finish_if_complete(*item);
                listener_.on_step(fmt::format("rendered {}: {}", plan_.items[item->index].name(),
                                              counted(outcomes_[item->index].rendered, "frame")));
            });
        }
    }

    /// Of the shards that end together, the last to write a frame sees all the others' frames.
    bool others_are_done() {
        for (size_t index = 0; index < outcomes_.size(); ++index) {
            ItemOutcome& outcome = outcomes_[index];
            if (outcome.state != State::unfinished) continue;
            const Item& item = plan_.items[index];
            if (survey_item(item, job_.outputs, loader_, false).state == State::finished) {
                outcome.state = State::finished;
                continue;
            }
            Record record;
            if (!attempt(index, [&] { record = loader_.load(item).record; })) continue;
            OpenItem opened(index, folder_of(index), std::move(record));
            finish_if_complete(opened);
            if (outcome.state == State::unfinished) return false;
        }
        return true;
    }

    const Plan& plan_;
    const BatchJob& job_;

    const Listener& listener_;
    Loader loader_;
    std::vector<ItemOutcome> outcomes_;
    std::vector<int64_t> first_frames_;  ///< Each item's place in the order of all frames.
    int64_t all_frames_ = 0;
    std::vector<size_t> queue_;  ///< The unfinished items of which this shard has frames.
    double cost_done_ = 0, cost_left_ = 0;
    std::mutex warning_mutex_;
    std::unordered_set<size_t> warned_;
};

}  // namespace

BatchResult run_batch(const Plan& plan, const BatchJob& job, const Renderer& renderer,
                      const Listener& listener) {
    Batch batch(plan, job, renderer, listener);
    return job.mode == BatchMode::dry_run ? batch.estimate() : batch.run();
}

int64_t count_frames(const Plan& plan, const BatchOutputs& outputs, const Renderer& renderer) {
    Loader loader(renderer);
    int64_t frames = 0;
    for (const ItemOutcome& outcome : survey(plan, outputs, loader, false))
        frames += outcome.frames;
    return frames;
}

}  // namespace matprev
