#include "batch/output_folder.h"

#include <fmt/format.h>
#include <sys/file.h>

#include "base/diagnostics.h"

namespace matprev {

fs::path claim_output(const fs::path& folder) {
    fs::path state = folder / ".matprev-batch";
    const fs::path page = folder / "index.html";
    if (fs::exists(page) && !fs::is_empty(page) &&
        read_bytes(page).find(R"(<meta name="generator" content="matprev batch">)") ==
            std::string::npos) {
        throw Error(fmt::format(
            "{}: this is not from a batch, and would be replaced\n  give -o another folder",
            page.string()));
    }
    prepare_output(page);
    prepare_output(state / "lock");
    return state;
}

Presence::Presence(const fs::path& state_folder, const std::function<void()>& when_alone)
    : lock_(std::fopen((state_folder / "lock").c_str(), "a+e"), std::fclose) {
    // Where there are no locks, the batch runs all the same and is never taken to be alone.
    if (!lock_) return;
    if (flock(fileno(lock_.get()), LOCK_EX | LOCK_NB) == 0) when_alone();
    flock(fileno(lock_.get()), LOCK_SH);
}

}  // namespace matprev
