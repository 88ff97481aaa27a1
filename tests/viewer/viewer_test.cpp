#include "viewer/viewer.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include "fixture.h"
#include "viewer/browser.h"

namespace matprev {
namespace {

using Json = nlohmann::ordered_json;

struct Reply {
    int status = 0;
    std::string body;
};

struct Frame {
    Json facts;
    std::string pixels;
};

class View : public Workspace {
protected:
    void start(const fs::path& input, int port = 0) {
        viewer_ = std::make_unique<Viewer>(Request{input, {}, small}, Renderer(), port, 2);
        const std::string address = viewer_->url();
        root = address.substr(address.find('/', 7));
        host = fmt::format("127.0.0.1:{}", viewer_->port());
    }

    void TearDown() override {
        viewer_.reset();
        Workspace::TearDown();
    }

    /// Sends the text as it is, to the server that this test has started.
    Reply send(const std::string& line, const std::string& headers,
               const std::string& body = {}) const {
        const int connection = socket(AF_INET, SOCK_STREAM, 0);
        if (connection < 0) return {};
        const sockaddr_in address{
            AF_INET, htons(uint16_t(viewer_->port())), {htonl(INADDR_LOOPBACK)}, {}};
        EXPECT_EQ(connect(connection, reinterpret_cast<const sockaddr*>(&address), sizeof address),
                  0);
        const std::string request =
            fmt::format("{} HTTP/1.1\r\n{}Connection: close\r\n\r\n{}", line, headers, body);
        ::send(connection, request.data(), request.size(), MSG_NOSIGNAL);
        std::string text;
        std::array<char, 4096> block{};
        for (ssize_t size = 0; (size = read(connection, block.data(), block.size())) > 0;) {
            text.append(block.data(), size_t(size));
            // After refusing a body, the server may wait for it before it closes.
            if (text.starts_with("HTTP/1.1 41") && text.find("\r\n\r\n") != std::string::npos)
                break;
        }
        close(connection);
        return {std::stoi(text.substr(9, 3)), text.substr(text.find("\r\n\r\n") + 4)};
    }

    Reply get(const std::string& route) const {
        return send("GET " + root + route, "Host: " + host + "\r\n");
    }

    Reply post(const std::string& route, const std::string& body) const {
        return send(
            "POST " + root + route,
            fmt::format("Host: {}\r\nContent-Type: application/json\r\nContent-Length: {}\r\n",
                        host, body.size()),
            body);
    }

    /// The next frame that is finished or a fault.
    Frame settled() {
        for (int tries = 0; tries < 100; ++tries) {
            const Reply reply = get(fmt::format("frame?after={}", serial_));
            if (reply.status != 200) continue;
            const size_t end = reply.body.find('\n');
            const Json facts = Json::parse(reply.body.substr(0, end));
            serial_ = facts["serial"];
            if (facts.value("finished", true)) return {facts, reply.body.substr(end + 1)};
        }
        throw Error("no frame came");
    }

    Frame show(const Json& state = Json::object()) {
        EXPECT_EQ(post("show?ticket=1", state.dump()).status, 204);
        return settled();
    }

    /// A state that changes keys of one material.
    static Json editing(const char* values, const std::string& material = "/objects/0/material") {
        const Json keys = Json::parse(values);
        Json state;
        for (const auto& [key, value] : keys.items())
            state["edits"][fmt::format("{}/{}", material, key)] = value;
        return state;
    }

    Reply save(Json state) {
        state["version"] = show().facts["scene"]["version"];
        return post("save", state.dump());
    }

    static Json control(const Frame& frame, const Json& key) {
        for (const Json& one : frame.facts.at("scene").at("materials").at(0).at("controls")) {
            if (one["key"] == key) return one;
        }
        return {};
    }

    const Viewer& viewer() const { return *viewer_; }

    const std::vector<Override> small{{"--size", "render.width", "32"},
                                      {"--size", "render.height", "32"}};
    std::string root, host;

private:
    std::unique_ptr<Viewer> viewer_;
    int serial_ = 0;
};

TEST_F(View, TheCopiedCommandRendersTheLastPicture) {
    write("it's.json", R"({"model": "phong"})");
    start("it's.json");
    Json state = editing(R"({"gloss": 90, "color": "#c04020"})");
    state.update(
        {{"shape", "sphere"},
         {"environment", "sunset"},
         {"look", {{"camera.azimuth", 30}, {"camera.zoom", 1.5}, {"light_rotation", -40}}}});
    const Frame frame = show(state);
    const std::string command = frame.facts["scene"]["command"];
    ASSERT_EQ(matprev(command.substr(std::string_view("matprev ").size())).status, 0) << command;
    EXPECT_EQ(get("image?file=render.png").body, "{\"height\":32,\"width\":32}\n" + frame.pixels);
    EXPECT_NE(show().pixels, frame.pixels);
}

TEST_F(View, ThePixelIsLinearAndThePlotShowsTheSavedMaterialToo) {
    write("in.json", R"({"model": "unlit", "color": 0.5})");
    start("in.json");
    Json state = editing(R"({"color": [2, 0.25, 0]})");
    state["shape"] = "sphere";
    show(state);
    const Json pixel = Json::parse(get("pixel?u=0.5&v=0.4").body);
    EXPECT_TRUE(near({pixel[0], pixel[1], pixel[2]}, {2, 0.25f, 0}, 1e-4));
    EXPECT_TRUE(mentions(post("plot?material=/objects/0/material", state.dump()).body,
                         {"<svg", "current", "saved"}));
}

TEST_F(View, RequestsFromElsewhereAreRefused) {
    write("in.json", R"({"model": "lambert"})");
    start("in.json");
    const std::string own = "Host: " + host + "\r\n", page = "GET " + root;
    EXPECT_EQ(send(page, own).status, 200);
    EXPECT_EQ(send(page, "Host: localhost:9000\r\nOrigin: http://localhost:9000\r\n").status, 200);
    EXPECT_EQ(send("GET /", own).status, 403);
    EXPECT_EQ(send("GET /" + std::string(32, '0') + "/files", own).status, 403);
    EXPECT_EQ(send(page, "Host: localhost.example\r\n").status, 403);
    EXPECT_EQ(send(page, own + "Origin: http://site.example\r\n").status, 403);
    EXPECT_EQ(send(page, own + "Origin: null\r\n").status, 403);
    EXPECT_TRUE(mentions(error_of([&] { Viewer({"in.json"}, Renderer(), viewer().port(), 1); }),
                         {"cannot listen"}));
}

TEST_F(View, LargeAndMalformedRequestsAreRefused) {
    write("in.json", R"({"model": "lambert"})");
    start("in.json");
    EXPECT_EQ(post("show?ticket=1", std::string(300'000, ' ') + "{}").status, 413);
    EXPECT_EQ(send("POST " + root + "show", "Host: " + host + "\r\nTransfer-Encoding: chunked\r\n",
                   "0\r\n\r\n")
                  .status,
              411);
    for (const char* state : {"{", R"({"input": -1})", R"({"look": {"render.ocio.config": "a"}})",
                              R"({"edits": {"/objects/0/mesh": "a.obj"}})"})
        EXPECT_EQ(post("show?ticket=1", state).status, 400) << state;
    EXPECT_EQ(get("pixel?u=2&v=0").status, 400);
    EXPECT_EQ(show({{"input", 7}}).facts["fault"], "there is no such input");
}

TEST_F(View, ItReadsOnlyBelowTheFolderAndWhatTheInputUses) {
    write("lib/in.json", R"({"model": "lambert", "color": {"texture": "../used.png"}})");
    for (const char* file : {"used.png", "other.png", "lib/own.png"})
        write_texture(file, 2, 2, [](int, int) { return Rgb(0.5f); });
    fs::create_symlink("../other.png", "lib/link.png");
    start("lib/in.json");
    const auto with_texture = [](const char* file) {
        return Json{{"edits", {{"/objects/0/material/color", {{"texture", fs::absolute(file)}}}}}};
    };
    for (const char* file : {"used.png", "lib/own.png"})
        EXPECT_EQ(show(with_texture(file)).facts["fault"], "");
    const std::string before = read_bytes("lib/in.json");
    for (const char* file : {"other.png", "lib/../other.png", "lib/link.png"}) {
        EXPECT_TRUE(mentions(show(with_texture(file)).facts["fault"], {"outside the folder"}));
        EXPECT_TRUE(mentions(show({{"environment", file}}).facts["fault"], {"outside the folder"}));
        EXPECT_TRUE(mentions(get(fmt::format("image?file={}", file)).body, {"outside the folder"}));
        EXPECT_EQ(save(with_texture(file)).status, 400);
    }
    EXPECT_EQ(read_bytes("lib/in.json"), before);
}

TEST_F(View, SavingKeepsCommentsOrderLinksAndPermissions) {
    write("real.json",
          "// Jade\n{\n  \"gloss\": 20.0, // tight\n  \"gain\": 1.50,\n  \"model\": \"phong\" // "
          "classic\n}\n");
    fs::permissions("real.json", fs::perms::owner_all);
    fs::create_symlink("real.json", "in.json");
    write_texture("a.png", 2, 2, [](int, int) { return Rgb(0.5f); });
    start("in.json");
    Json state = editing(R"({"gloss": 64})");
    state["edits"]["/objects/0/material/color"]["texture"] = fs::absolute("a.png");
    state["look"]["camera.zoom"] = 2;
    EXPECT_EQ(save(state).status, 200);
    EXPECT_EQ(read_bytes("real.json"),
              "// Jade\n{\n  \"gloss\": 64, // tight\n  \"gain\": 1.50,\n  \"model\": \"phong\", "
              "// classic\n"
              "  \"color\": {\"texture\": \"a.png\"}\n}\n");
    EXPECT_EQ(fs::status("real.json").permissions(), fs::perms::owner_all);
}

TEST_F(View, EditsOnDiskShowAndStopAnOlderSave) {
    write("in.json", R"({"model": "phong"})");
    start("in.json");
    Json state = editing(R"({"gloss": 64})");
    state["version"] = show().facts["scene"]["version"];
    write_atomically("in.json", R"({"model": "fong"})");
    EXPECT_TRUE(mentions(settled().facts["fault"], {"in.json:1", "phong"}));
    write_atomically("in.json", R"({"model": "phong", "gain": 3})");
    EXPECT_EQ(control(settled(), {"gain"})["value"], 3);
    EXPECT_TRUE(mentions(post("save", state.dump()).body, {"changed on disk"}));
    EXPECT_EQ(read_bytes("in.json"), R"({"model": "phong", "gain": 3})");
}

TEST_F(View, ASceneIsSavedWithoutTouchingItsMaterialsFiles) {
    write("jade.json", R"({"model": "phong", "gloss": 9})");
    write("in.json",
          R"({"objects": [{"shape": "sphere"}, {"shape": "plane", "material": "jade.json"}]})");
    start("in.json");
    EXPECT_EQ(save(editing(R"({"model": "lambert", "gloss": null, "specular": null})",
                           "/objects/1/material"))
                  .status,
              200);
    EXPECT_EQ(read_bytes("in.json"),
              R"({"objects": [{"shape": "sphere"}, {"shape": "plane", "material": )"
              R"({"extends": "jade.json", "model": "lambert", "gloss": null}}]})");
    EXPECT_EQ(read_bytes("jade.json"), R"({"model": "phong", "gloss": 9})");
    EXPECT_EQ(show().facts["fault"], "");
}

TEST_F(View, AShaderIsSavedAsJsonThatExtendsIt) {
    write("Flat.shader", R"(Shader "Flat" {
        Properties {
            [Header(Light)] _Level ("Its level", Range(0, 2)) = 0.5
            [Enum(Off, 0, Back, 2)] _Cull ("Cull", Float) = 2
        }
        SubShader { Pass { CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            float _Level;
            float4 vert(float4 p : POSITION) : SV_POSITION { return UnityObjectToClipPos(p); }
            float4 frag() : SV_Target { return _Level; }
        ENDCG } } })");
    write("Flat.json", "mine");
    start("Flat.shader");
    const Json key = Json::array({"properties", "_Level"});
    const Frame frame = show();
    EXPECT_EQ(control(frame, key)["high"], 2);
    EXPECT_EQ(control(frame, key)["label"], "Its level");
    EXPECT_EQ(control(frame, key)["group"], "Light");
    EXPECT_EQ(control(frame, Json::array({"properties", "_Cull"}))["choices"].at(1).dump(),
              R"(["Back",2.0])");
    const Json saved = Json::parse(save(editing(R"({"properties/_Level": 1.5})")).body);
    EXPECT_EQ(read_bytes("Flat.json"), "mine");
    EXPECT_EQ(read_bytes("Flat-2.json"),
              "{\n  \"extends\": \"Flat.shader\",\n  \"properties._Level\": 1.5\n}\n");
    EXPECT_EQ(control(show({{"input", saved["input"]}}), key)["value"], 1.5);
}

TEST_F(View, TheCommandPrintsItsAddressAndOpensNothingOverSsh) {
    write("in.json", R"({"model": "lambert"})");
    write("bin/xdg-open", "#!/bin/sh\necho \"$1\" >>opened\n");
    fs::permissions("bin/xdg-open", fs::perms::owner_all);
    const auto run = [](const char* ssh, const char* until) {
        return shell(fmt::format(
            "(rm -f log; PATH=$PWD/bin:$PATH DISPLAY=:9 SSH_TTY= SSH_CONNECTION={} '" BINARY_DIR
            "/bin/matprev' view in.json --json 2>log & "
            "while kill -0 $! && ! {}; do sleep 0.02; done; kill $!; wait $!)",
            ssh, until));
    };
    const Outcome remote = run("1", "grep -qs Ctrl-C log");
    EXPECT_EQ(remote.status, 0);
    EXPECT_TRUE(Json::parse(remote.out)["url"].get<std::string>().starts_with("http://127.0.0.1:"));
    EXPECT_TRUE(mentions(read_bytes("log"), {"ssh -L"}));
    const std::string url = Json::parse(run("", "test -s opened").out)["url"];
    EXPECT_EQ(read_bytes("opened"), url + '\n');
}

TEST_F(View, InABrowserASliderChangesThePictureAndTheFile) {
    if (shell("command -v chromium").status != 0) GTEST_SKIP() << "chromium is not installed";
    const std::string markup = "<img src=x onerror=window.injected=1>";
    write(
        markup + ".json",
        fmt::format(R"({{"description": "{}", "model": "lambert", "color": [1, 0, 0]}})", markup));
    start(markup + ".json");
    Browser browser;
    browser.call("Page.navigate", {{"url", viewer().url()}});
    const std::string middle = "byId('picture').getContext('2d').getImageData(12, 13, 1, 1).data";
    ASSERT_TRUE(browser.sees(fmt::format("{0}[0] > 100 && {0}[1] < 50", middle)));

    const char* slider = R"([data-key="desaturate"] [type=range])";
    browser.drag(slider, 0.1, 1.05);
    ASSERT_TRUE(browser.sees(fmt::format("{0}[0] - {0}[1] < 20", middle)));
    browser.click("#undo");
    ASSERT_TRUE(browser.sees(fmt::format("{0}[0] - {0}[1] > 50", middle)));
    browser.click("#redo");
    browser.drag("#stack", 0.5, 0.25);
    ASSERT_TRUE(browser.sees("scene.camera.azimuth === 60"));
    browser.click("#save");
    ASSERT_TRUE(browser.sees("byId('status').textContent.startsWith('Saved')"));
    EXPECT_TRUE(read_bytes(markup + ".json").ends_with(R"("color": [1, 0, 0], "desaturate": 1})"));
    EXPECT_EQ(browser.evaluate("window.injected ?? byId('description').textContent"), markup);
}

}  // namespace
}  // namespace matprev
