#pragma once

#include <atomic>
#include <condition_variable>
#include <nlohmann/json_fwd.hpp>
#include <thread>

#include "viewer/viewed_folder.h"

namespace matprev {

/// What a page draws: a line of JSON, and then any pixels as sRGB bytes with straight alpha.
std::string encode_frame(const std::string& json, const Image& shown);

/// Renders the latest state that it was given, ever better, on a thread of its own. It starts
/// again when a file changes. Any thread may call it.
class LiveView {
public:
    struct Frame {
        uint64_t serial = 0;
        std::string encoded;
        Image linear;  ///< Empty after a fault.
        View view;
    };

    LiveView(ViewedFolder& folder, const Renderer& renderer, int threads);

    /// Returns once the first picture, or the fault, is there. Its frames repeat `ticket`.
    void show(PageState state, uint64_t ticket);

    /// The latest frame. It waits a moment for one that is later than `after`, and may be null.
    std::shared_ptr<const Frame> frame(uint64_t after);
    std::shared_ptr<const Frame> latest();

private:
    struct Job {
        PageState state;
        uint64_t ticket = 0;
        uint64_t number = 0;  ///< 0 before the first.
    };

    void run(const std::stop_token& end);
    void draw(const Job& job, const std::stop_token& end);
    void publish(const Job& job, const Picture& picture, nlohmann::json facts);
    bool is_outdated();

    ViewedFolder& folder_;
    Renderer renderer_;
    std::mutex poll_mutex_;
    std::chrono::steady_clock::time_point next_poll_;
    uint64_t serial_ = 0;

    std::mutex mutex_;
    std::condition_variable_any changed_;
    Job wanted_;
    std::atomic<uint64_t> wanted_number_ = 0;
    uint64_t shown_number_ = 0;
    std::shared_ptr<const Frame> latest_;
    std::jthread thread_;
};

}  // namespace matprev
