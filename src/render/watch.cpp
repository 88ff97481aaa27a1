#include "render/watch.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "base/stopwatch.h"
#include "image/write.h"
#include "import/importers.h"

namespace matprev {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto poll_interval = 10ms;
/// A save that is still under way changes the file again within this time.
constexpr auto settling_time = 100ms;

class Watcher {
public:
    Watcher(Renderer& renderer, const WatchJob& job, const Listener& listener)
        : renderer_(renderer), job_(job), listener_(listener) {}

    void run() {
        while (!job_.should_stop()) {
            try {
                render();
            } catch (const Cancelled&) {
                continue;
            } catch (const Error& error) {
                if (wait(Clock::now() + settling_time)) continue;
                listener_.on_fault(error.what());
            }
            wait(Clock::time_point::max());
        }
    }

private:
    void render() {
        const Stopwatch stopwatch;
        renderer_.load(job_.request);
        for (const fs::path& output : job_.outputs)
            prepare_output(output, renderer_.dependencies().files());
        std::ranges::for_each(renderer_.warnings(), listener_.on_warning);

        // The first picture is always finished, so that a stream of saves still shows something.
        bool shown = false;
        const auto write = [&](const Picture& picture, bool finished) {
            for (const fs::path& output : job_.outputs) write_picture(output, picture);
            shown = true;
            std::ranges::for_each(picture.warnings, listener_.on_warning);
            listener_.on_step(
                fmt::format("{} {} in {:.2f} s ({}){}", finished ? "rendered" : "drafted",
                            fmt::join(Words(job_.outputs.begin(), job_.outputs.end()), ", "),
                            stopwatch.seconds(), describe_effort(picture),
                            finished ? "; watching for changes, Ctrl-C stops" : ""));
        };
        std::stop_source stop;
        const auto on_progress = [&](double /*share*/) {
            if (job_.should_stop() || (shown && poll())) stop.request_stop();
        };
        const auto on_draft = [&](Picture draft) {
            if (draft.image.width != draft.settings.width)
                draft.image = resample(draft.image, draft.settings.width, draft.settings.height);
            write(draft, false);
        };
        write(renderer_.render(1, stop.get_token(), on_progress, on_draft), true);
    }

    /// Whether an input has changed. It says no when it is not yet time to look.
    bool poll() {
        const std::unique_lock lock(mutex_, std::try_to_lock);
        if (!lock.owns_lock() || Clock::now() < next_poll_) return false;
        next_poll_ = Clock::now() + poll_interval;
        return renderer_.is_outdated();
    }

    /// Says whether something happened before the deadline.
    bool wait(Clock::time_point deadline) {
        for (; Clock::now() < deadline; std::this_thread::sleep_until(next_poll_)) {
            if (job_.should_stop() || poll()) return true;
        }
        return false;
    }

    Renderer& renderer_;
    const WatchJob& job_;
    const Listener& listener_;
    Clock::time_point next_poll_;
    std::mutex mutex_;
};

}  // namespace

void watch(Renderer& renderer, const WatchJob& job, const Listener& listener) {
    Disk disk;
    if (const fs::path file = split_name(job.request.file, disk).file; !fs::is_directory(file))
        require_file(file);
    std::ranges::for_each(job.outputs, require_image_format);
    Watcher(renderer, job, listener).run();
}

}  // namespace matprev
