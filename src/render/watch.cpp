#include "render/watch.h"

#include <chrono>
#include <mutex>
#include <thread>
#include <utility>

#include "base/lists.h"
#include "image/write.h"

namespace matprev {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Files are polled by name. Unlike notifications, that survives saving by rename, folders that
/// come and go, and network file systems.
constexpr auto poll_interval = 10ms;
/// A save that is still under way changes the file again within this time.
constexpr auto settling_time = 100ms;

struct Interrupted : std::exception {};

class Watcher {
public:
    Watcher(const WatchJob& job, const Kernel& kernel, const WatchListener& listener)
        : job_(job), kernel_(kernel), listener_(listener), versions_{{job.input, ""}} {}

    void run() {
        std::string last_fault;
        while (!listener_.should_stop()) {
            const auto start = Clock::now();
            try {
                render(start);
                last_fault.clear();
                wait(Clock::time_point::max());
            } catch (const Interrupted&) {
                last_fault.clear();
            } catch (const Error& error) {
                const auto spent = Clock::now() - start;
                if (wait(Clock::now() + settling_time)) continue;
                if (std::exchange(last_fault, error.what()) != error.what())
                    listener_.on_fault(last_fault);
                // The fault may lie in a file that was never reached, so it is tried again anyway.
                if (wait(Clock::now() + settling_time + 10 * spent)) last_fault.clear();
            }
        }
    }

private:
    void render(Clock::time_point start) {
        Document document;
        Assets assets;
        std::vector<fs::path> files;
        // A file's version must be noted before it is read, so a new one is read twice.
        for (bool found_new = true; found_new;) {
            for (auto& [file, version] : versions_) version = version_of(file);
            document = load_document(job_.input, job_.stage, job_.overrides, kernel_.api->models);
            assets = load_assets(document.scene, kernel_.api->models, cache_);
            files = document.files;
            append(files, assets.files);
            found_new = false;
            for (const fs::path& file : files) found_new |= versions_.try_emplace(file).second;
        }
        std::erase_if(versions_, [&](const auto& known) { return !contains(files, known.first); });

        const SceneSpec& spec = document.scene;
        for (const fs::path& output : job_.outputs) prepare_output(output, files);
        prepare_picture(spec);
        std::ranges::for_each(assets.warnings, listener_.on_warning);
        const Scene scene(spec, std::move(assets), kernel_.api->models);
        const auto write = [&](const Picture& picture, bool finished) {
            for (const fs::path& output : job_.outputs) write_picture(output, picture);
            std::ranges::for_each(picture.warnings, listener_.on_warning);
            listener_.on_written(
                picture, std::chrono::duration<double>(Clock::now() - start).count(), finished);
        };
        // The first picture is always finished, so that a stream of saves still shows something.
        bool shown = false;
        write(take_picture(
                  scene, spec, kernel_, 1,
                  [&](double /*share*/) {
                      if (listener_.should_stop() || (shown && poll())) throw Interrupted();
                  },
                  [&](const Picture& draft) {
                      write(draft, false);
                      shown = true;
                  }),
              true);
    }

    /// Whether a file has changed. It says no when it is not yet time to look.
    bool poll() {
        const std::unique_lock lock(mutex_, std::try_to_lock);
        if (!lock.owns_lock() || Clock::now() < next_poll_) return false;
        next_poll_ = Clock::now() + poll_interval;
        return std::ranges::any_of(
            versions_, [](const auto& known) { return version_of(known.first) != known.second; });
    }

    /// Says whether something happened before the deadline.
    bool wait(Clock::time_point deadline) {
        for (; Clock::now() < deadline; std::this_thread::sleep_until(next_poll_)) {
            if (listener_.should_stop() || poll()) return true;
        }
        return false;
    }

    const WatchJob& job_;
    const Kernel& kernel_;
    const WatchListener& listener_;
    std::shared_ptr<Cache> cache_ = std::make_shared<Cache>();
    std::map<fs::path, std::string> versions_;
    Clock::time_point next_poll_;
    std::mutex mutex_;
};

}  // namespace

void watch(const WatchJob& job, const Kernel& kernel, const WatchListener& listener) {
    require_file(job.input);
    std::ranges::for_each(job.outputs, require_image_format);
    Watcher(job, kernel, listener).run();
}

}  // namespace matprev
