#include "viewer/live_view.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/lists.h"
#include "post/view_transform.h"
#include "render/threads.h"
#include "viewer/controls.h"

namespace matprev {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Json = nlohmann::json;

constexpr auto poll_interval = 20ms;
/// No request is held for longer, so that the server can stop.
constexpr auto max_wait = 500ms;

}  // namespace

std::string encode_frame(const std::string& json, const Image& shown) {
    std::string bytes = json + '\n';
    size_t at = bytes.size();
    bytes.resize(at + 4 * shown.pixels.size());
    for (const Rgba& pixel : shown.pixels) {
        for (const float value : {pixel.rgb.x, pixel.rgb.y, pixel.rgb.z, pixel.alpha})
            bytes[at++] = char(value > 0 ? std::lrint(255 * min(value, 1.0f)) : 0);
    }
    return bytes;
}

LiveView::LiveView(ViewedFolder& folder, const Renderer& renderer, int threads)
    : folder_(folder),
      renderer_(renderer.sibling()),
      thread_([this, threads](const std::stop_token& end) {
          run_with_threads(threads, [&] { run(end); });
      }) {}

void LiveView::show(PageState state, uint64_t ticket) {
    std::unique_lock lock(mutex_);
    const uint64_t number = ++wanted_number_;
    wanted_ = {std::move(state), ticket, number};
    changed_.notify_all();
    changed_.wait(lock, [&] { return shown_number_ >= number; });
}

std::shared_ptr<const LiveView::Frame> LiveView::frame(uint64_t after) {
    std::unique_lock lock(mutex_);
    const bool is_newer =
        changed_.wait_for(lock, max_wait, [&] { return latest_ && latest_->serial > after; });
    return is_newer ? latest_ : nullptr;
}

std::shared_ptr<const LiveView::Frame> LiveView::latest() {
    const std::scoped_lock lock(mutex_);
    return latest_;
}

void LiveView::run(const std::stop_token& end) {
    Job job;
    for (bool was_cancelled = false; !end.stop_requested();) {
        {
            std::unique_lock lock(mutex_);
            const bool is_new = changed_.wait_for(lock, end, was_cancelled ? 0ms : poll_interval,
                                                  [&] { return wanted_.number != job.number; });
            if (is_new) job = wanted_;
            lock.unlock();
            if (!is_new && !was_cancelled && !is_outdated()) continue;
        }
        was_cancelled = false;
        try {
            draw(job, end);
        } catch (const Cancelled&) {
            was_cancelled = true;
        } catch (const std::exception& error) {
            publish(job, {}, {{"fault", error.what()}, {"warnings", Warnings()}});
        }
    }
}

void LiveView::draw(const Job& job, const std::stop_token& end) {
    const ViewedFolder::Loaded loaded = folder_.load(renderer_, job.state);
    const Json scene = describe_scene(renderer_, loaded);

    // The first picture is always finished, so that a drag shows something however fast it is.
    std::atomic<bool> shown = false;
    const auto send = [&](const Picture& picture, bool finished) {
        Warnings warnings = renderer_.warnings();
        append(warnings, picture.warnings);
        publish(job, picture,
                {{"fault", ""}, {"warnings", warnings}, {"finished", finished}, {"scene", scene}});
        shown = true;
    };
    std::stop_source stop;
    const auto on_progress = [&](double /*share*/) {
        if (end.stop_requested() || (shown && (wanted_number_ != job.number || is_outdated())))
            stop.request_stop();
    };
    send(renderer_.render(1, stop.get_token(), on_progress,
                          [&](const Picture& draft) { send(draft, false); }),
         true);
}

void LiveView::publish(const Job& job, const Picture& picture, Json facts) {
    const Image& image = picture.image;
    facts.update({{"serial", ++serial_},
                  {"ticket", job.ticket},
                  {"width", image.width},
                  {"height", image.height},
                  {"samples", picture.samples}});
    // Dithering would only slow a draft down.
    const View& view = picture.settings.view;
    Image shown;
    if (!image.pixels.empty())
        shown = facts["finished"] == true ? as_displayed(picture) : apply_view(image, view);
    auto frame = std::make_shared<const Frame>(
        Frame{serial_, encode_frame(dump(facts), shown), image, view});
    const std::scoped_lock lock(mutex_);
    latest_ = std::move(frame);
    shown_number_ = job.number;
    changed_.notify_all();
}

/// Says no when it is not yet time to look.
bool LiveView::is_outdated() {
    const std::unique_lock lock(poll_mutex_, std::try_to_lock);
    if (!lock.owns_lock() || Clock::now() < next_poll_) return false;
    next_poll_ = Clock::now() + poll_interval;
    return renderer_.is_outdated();
}

}  // namespace matprev
