#pragma once

#include "batch/item_folder.h"
#include "batch/loader.h"
#include "batch/outcome.h"

namespace matprev {

/// How an item stands, as far as can be told without loading a mesh or an image. With
/// `may_write`, a record whose files were touched but not changed gets their new stamps.
ItemOutcome survey_item(const Item& item, const BatchOutputs& outputs, Loader& loader,
                        bool may_write);

/// The same for every item. Throws if an option suits none of them.
std::vector<ItemOutcome> survey(const Plan& plan, const BatchOutputs& outputs, Loader& loader,
                                bool may_write);

/// The message for a fault that stops one item.
std::string describe_failure(const std::exception& error);

}  // namespace matprev
