#pragma once

#include "batch/item_folder.h"
#include "batch/outcome.h"
#include "batch/plan.h"
#include "batch/shard.h"

namespace matprev {

enum class BatchMode : uint8_t { render, dry_run, gallery_only };

struct BatchJob {
    BatchOutputs outputs;
    BatchMode mode = BatchMode::render;
    Shard shard;
    size_t cache_bytes = size_t{2} << 30;
    int threads = 1;
};

/// Any thread may call these.
struct BatchListener {
    std::function<void(const std::string&)> on_warning;
    /// The share of the rendering that is done, and the number of the turntable among how many.
    std::function<void(double, size_t, size_t)> on_progress;
    std::function<void(const Item&, const ItemOutcome&)> on_rendered;
};

struct BatchResult {
    std::vector<ItemOutcome> outcomes;  ///< One for each item of the plan.
    double estimated_seconds = 0;       ///< Of a dry run.
    bool has_gallery = false;           ///< A shard writes it only if no other has work left.
};

/// Renders the frames that are not current. A bad item fails alone; a failed write throws.
BatchResult run_batch(const Plan& plan, const BatchJob& job, const Kernel& kernel,
                      const BatchListener& listener);

/// The frames of the whole batch. Throws if the options suit none of the items.
int64_t count_frames(const Plan& plan, const BatchOutputs& outputs, Models models);

}  // namespace matprev
