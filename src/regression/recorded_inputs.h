#pragma once

#include "regression/results.h"
#include "render/renderer.h"

// What a reference records of its inputs: their values by `--set` path, and under "content of NAME"
// a checksum of each mesh, image and shader.
namespace matprev {

InputValues record_inputs(InputValues values, const Disk& dependencies);

/// Whether the key is that of a file's checksum.
bool is_content(const std::string& key);

/// A file that is only named by another path is no change, and neither is the number of samples.
std::vector<Change> changes_between(const InputValues& before, const InputValues& after);

/// Overrides that give back the earlier values. Paths in them are relative to `folder`. The
/// earlier content of files is beyond them.
std::vector<Override> undo(const std::vector<Change>& changes, const fs::path& folder);

}  // namespace matprev
