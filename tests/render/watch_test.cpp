#include "render/watch.h"

#include <condition_variable>
#include <deque>
#include <thread>

#include "fixture.h"
#include "image/read.h"

namespace matprev {
namespace {

/// Watches scene.json on another thread, and queues what it reports.
class Watch : public Workspace {
protected:
    void start(const std::string& render_keys = {}) {
        write("scene.json",
              TestScene{.shape = facing_plane, .material = R"("paint.json")", .render = render_keys}
                  .json());
        thread_ = std::jthread([this](const std::stop_token& stop) {
            const auto on_written = [&](const std::string& message) {
                StoredImage written = read_image("out.exr");
                report(fmt::format(
                    "{} {} of {:.1f}", message.starts_with("rendered") ? "finished" : "draft",
                    written.metadata["matprev.samples"], written.image.at(25, 25).rgb.x));
            };
            const auto on_message = [&](const std::string& message) { report(message); };
            Renderer renderer;
            watch(renderer, {{"scene.json"}, {"out.exr"}, [&] { return stop.stop_requested(); }},
                  {on_message, [](Progress) {}, on_written, on_message});
        });
    }

    void TearDown() override {
        thread_ = {};
        Workspace::TearDown();
    }

    /// Skips reports up to one that holds `text`. The limit only keeps a failure from hanging.
    bool hears(std::string_view text) {
        std::unique_lock lock(mutex_);
        while (
            arrived_.wait_for(lock, std::chrono::seconds(30), [&] { return !reports_.empty(); })) {
            const bool found = reports_.front().find(text) != std::string::npos;
            heard += reports_.front();
            reports_.pop_front();
            if (found) return true;
        }
        return false;
    }

    std::string heard;

private:
    void report(std::string message) {
        const std::scoped_lock lock(mutex_);
        reports_.push_back(std::move(message));
        arrived_.notify_all();
    }

    std::mutex mutex_;
    std::condition_variable arrived_;
    std::deque<std::string> reports_;
    std::jthread thread_;
};

TEST_F(Watch, FollowsSavesThroughFaultsAndRenames) {
    write("paint.json", R"({"model": "unlit", "color": 0.1})");
    start(R"("samples": 8)");
    ASSERT_TRUE(hears("draft 1 of 0.1") && hears("draft 4 of 0.1") && hears("finished 8 of 0.1"));

    write("paint.json", R"({"model": "unl)");
    ASSERT_TRUE(hears("paint.json:1"));
    write("new.json", R"({"model": "unlit", "color": {"texture": "later/skin.exr"}})");
    fs::rename("new.json", "paint.json");
    ASSERT_TRUE(hears("skin.exr"));

    fs::create_directory("later");
    for (const float value : {0.2f, 0.3f}) {
        write_texture("later/skin.exr", 1, 1, [&](int, int) { return Rgb(value); });
        ASSERT_TRUE(hears(fmt::format("finished 8 of {}", value)));
    }
}

TEST_F(Watch, ASaveCutsALongRenderShort) {
    write("paint.json", R"({"model": "unlit", "color": 0.1})");
    start(R"("samples": 65536)");
    ASSERT_TRUE(hears("draft 1"));
    write(
        "scene.json",
        TestScene{.shape = facing_plane, .material = R"({"model": "unlit", "color": 0.7})"}.json());
    EXPECT_TRUE(hears("of 0.7"));
    EXPECT_EQ(heard.find("finished 65536"), std::string::npos);
}

TEST_F(Watch, ALargePictureStartsWithASketchOfTheSameView) {
    write("in.json", TestScene().json());
    Renderer renderer;
    renderer.load(
        {"in.json",
         {},
         {{"", "render.width", "500"}, {"", "render.height", "300"}, {"", "render.samples", "1"}}});
    std::vector<Image> drafts;
    const Picture picture =
        renderer.render(1, {}, {}, [&](const Picture& draft) { drafts.push_back(draft.image); });
    ASSERT_EQ(drafts.size(), 1);
    EXPECT_LT(levels_between(resample(drafts[0], 500, 300), picture.image, 10), 2);
}

TEST_F(Watch, EndsWithTheUsualPictureAndStopsOnASignal) {
    write("clay.json", R"({"model": "lambert"})");
    const Outcome run =
        shell("'" BINARY_DIR
              "/bin/matprev' render clay.json --size 32 -o a.exr --watch 2>log & "
              "for i in $(seq 600); do grep -qs rendered log && break; sleep 0.05; done; "
              "kill $!; wait $!");
    EXPECT_EQ(run.status, 0);
    ASSERT_EQ(matprev("render clay.json --size 32 -o b.exr").status, 0);
    EXPECT_TRUE(read_image("a.exr").image.pixels == read_image("b.exr").image.pixels);
}

}  // namespace
}  // namespace matprev
