#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdio>
#include <fstream>
#include <nlohmann/json.hpp>

namespace matprev {

/// Headless Chromium, driven through the DevTools protocol over two named pipes in the working
/// folder. Its mouse and keys are the real ones.
class Browser {
public:
    using Json = nlohmann::json;

    Browser()
        // NOLINTNEXTLINE(bugprone-command-processor): the shell connects the browser's pipes.
        : process_(popen(
              "mkfifo commands answers && echo && exec timeout 300 chromium --headless "
              "--no-sandbox "
              "--disable-gpu --no-proxy-server --disable-background-networking "
              "--user-data-dir=profile "
              "--window-size=1200,800 --remote-debugging-pipe 3<commands 4>answers >/dev/null 2>&1",
              "r")) {
        std::fgetc(process_);
        commands_.open("commands");
        answers_.open("answers");
        const Json target = call("Target.createTarget", {{"url", "about:blank"}})["targetId"];
        session_ =
            call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}})["sessionId"];
    }

    /// Chromium ends when its commands do.
    ~Browser() {
        commands_.close();
        pclose(process_);
    }

    Browser(const Browser&) = delete;
    Browser& operator=(const Browser&) = delete;

    Json call(const std::string& method, const Json& parameters) {
        Json message{{"id", ++count_}, {"method", method}, {"params", parameters}};
        if (!session_.is_null()) message["sessionId"] = session_;
        commands_ << message << '\0' << std::flush;
        for (std::string line; std::getline(answers_, line, '\0');) {
            const Json answer = Json::parse(line);
            if (answer.value("id", 0) == count_) return answer.value("result", Json::object());
        }
        throw std::runtime_error("chromium has ended");
    }

    Json evaluate(const std::string& script) {
        return call("Runtime.evaluate", {{"expression", script},
                                         {"returnByValue", true},
                                         {"awaitPromise", true}})["result"]["value"];
    }

    /// Whether the expression becomes true within a minute.
    bool sees(const std::string& condition) {
        const std::string script = fmt::format(
            "new Promise(done => setTimeout(done, 50)).then(() => Boolean({}))", condition);
        for (int tries = 0; tries < 1200; ++tries) {
            if (evaluate(script) == true) return true;
        }
        return false;
    }

    /// Along the middle of an element, between two shares of its width.
    void drag(const std::string& selector, double from, double to) {
        const Json box = evaluate(
            fmt::format("document.querySelector('{}').getBoundingClientRect().toJSON()", selector));
        const auto mouse = [&](const char* type, double share) {
            call("Input.dispatchMouseEvent",
                 {{"type", type},
                  {"button", "left"},
                  {"buttons", 1},
                  {"clickCount", 1},
                  {"x", box.at("x").get<double>() + share * box.at("width").get<double>()},
                  {"y", box.at("y").get<double>() + box.at("height").get<double>() / 2}});
        };
        mouse("mousePressed", from);
        for (int step = 1; step <= 4; ++step) mouse("mouseMoved", from + (to - from) * step / 4);
        mouse("mouseReleased", to);
    }

    void click(const std::string& selector) { drag(selector, 0.5, 0.5); }

private:
    std::FILE* process_;
    std::ofstream commands_;
    std::ifstream answers_;
    Json session_;
    int count_ = 0;
};

}  // namespace matprev
