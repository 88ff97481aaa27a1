#pragma once

#include "batch/item_folder.h"
#include "batch/outcome.h"
#include "batch/shard.h"
#include "inputs/plan.h"
#include "render/listener.h"
#include "render/renderer.h"

namespace matprev {

enum class BatchMode : uint8_t { render, dry_run, gallery_only };

struct BatchJob {
    BatchOutputs outputs;
    BatchMode mode = BatchMode::render;
    Shard shard;

    int threads = 1;
};

struct BatchResult {
    std::vector<ItemOutcome> outcomes;  ///< One for each item of the plan.
    double estimated_seconds = 0;       ///< Of a dry run.
    bool has_gallery = false;           ///< A shard writes it only if no other has work left.
};

/// Renders the frames that are not current. A bad item fails alone; a failed write throws.
BatchResult run_batch(const Plan& plan, const BatchJob& job, const Renderer& renderer,
                      const Listener& listener);

/// The frames of the whole batch. Throws if the options suit none of the items.
int64_t count_frames(const Plan& plan, const BatchOutputs& outputs, const Renderer& renderer);

}  // namespace matprev
