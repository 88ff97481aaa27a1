#include "batch/survey.h"

#include <algorithm>

#include "import/unity/stock.h"
#include "json/values.h"

namespace matprev {
namespace {

using State = ItemOutcome::State;

/// A broken item keeps its place in the order of frames, so mending it moves no other's shard.
int frames_asked_for(const Item& item) {
    int frames = TurntableSpec().frames;
    for (const Override& change : item.variant->overrides) {
        if (change.path != "turntable.frames") continue;
        const Node value = parse_option_value(change.value, Place::named(change.option));
        frames = int(to_integer(value, {1, 100000}));
    }
    return frames;
}

}  // namespace

std::string describe_failure(const std::exception& error) {
    return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what();
}

ItemOutcome survey_item(const Item& item, const BatchOutputs& outputs, Loader& loader,
                        bool may_write) {
    const ItemFolder folder(outputs, item.name());
    ItemOutcome outcome;
    std::optional<Record> restamped;
    try {
        std::optional<Record> record = read_record(folder.record_file());
        const auto recorded = record ? record->dependencies : std::vector<Dependency>();
        if (record && folder.is_sealed(*record) && loader.confirm(item, *record)) {
            outcome.state = State::finished;
            outcome.frames = record->frames;
            outcome.warnings = record->warnings;
            if (record->dependencies != recorded) restamped = std::move(record);
        } else {
            const SceneSpec spec = loader.read(item).scene;
            outcome.frames = spec.turntable.frames;
            outcome.frame_cost =
                double(spec.render.width) * spec.render.height * spec.render.samples;
        }
    } catch (const NotForObjects& reason) {
        outcome.state = State::set_aside;
        outcome.problem = reason.what();
    } catch (const std::exception& error) {
        outcome.state = State::failed;
        outcome.problem = describe_failure(error);
        outcome.frames = frames_asked_for(item);
    }
    if (restamped && may_write) write_record(folder.record_file(), *restamped);
    return outcome;
}

std::vector<ItemOutcome> survey(const Plan& plan, const BatchOutputs& outputs, Loader& loader,
                                bool may_write) {
    std::vector<ItemOutcome> outcomes;
    outcomes.reserve(plan.items.size());
    for (const Item& item : plan.items)
        outcomes.push_back(survey_item(item, outputs, loader, may_write));

    const auto failed = [](const ItemOutcome& one) { return one.state == State::failed; };
    const auto option_at_fault = std::ranges::find_if(
        outcomes, [](const ItemOutcome& one) { return one.problem.starts_with("--"); });
    if (option_at_fault != outcomes.end() && std::ranges::all_of(outcomes, failed))
        throw Error(option_at_fault->problem);
    return outcomes;
}

}  // namespace matprev
