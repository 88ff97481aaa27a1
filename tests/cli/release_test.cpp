// The installed program, and what it offers to shells and editors.

#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "fixture.h"

namespace matprev {
namespace {

using WordSet = std::set<std::string>;

WordSet words_of(std::string text) {
    std::ranges::replace(text, ',', ' ');
    std::istringstream stream(text);
    return {std::istream_iterator<std::string>(stream), {}};
}

struct Release : Workspace {
    /// What a shell offers at the end of `line`.
    static WordSet bash_offers(const std::string& line) {
        return words_of(
            shell(
                fmt::format(
                    R"(bash -c '. <("{}/bin/matprev" completion bash); COMP_WORDS=(matprev {}); )"
                    R"(COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); )"
                    R"(_matprev matprev "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"; echo "${{COMPREPLY[@]}}"')",
                    BINARY_DIR, line))
                .out);
    }

    static WordSet commands() {
        WordSet all = bash_offers(R"("")");
        std::erase_if(all, [](const std::string& word) { return word.starts_with('-'); });
        return all;
    }
};

TEST_F(Release, AnInstallationWorksWhereverItIsMoved) {
    ASSERT_EQ(shell("\"$(sed -n s,^CMAKE_COMMAND:INTERNAL=,,p '" BINARY_DIR
                    "/CMakeCache.txt')\" --install '" BINARY_DIR "' --prefix first")
                  .status,
              0);
    fs::rename("first", "my tools");
    const std::string program = "'my tools/bin/matprev' ";
    EXPECT_EQ(shell(program + "--version").out, "matprev " MATPREV_VERSION "\n");
    for (const char* example : {"glazed_tiles", "scenes/mesh"}) {
        const Outcome outcome =
            shell(fmt::format("{}render example:{} --size 8 --quiet -o a.png", program, example));
        EXPECT_EQ(outcome.status, 0);
        EXPECT_EQ(outcome.err, "");
    }
    write("plain.shader", R"(Shader "Plain" { SubShader { CGPROGRAM
        #pragma surface surf Lambert
        struct Input { float3 worldPos; };
        void surf(Input IN, inout SurfaceOutput o) { o.Albedo = 0.5; }
        ENDCG } })");
    EXPECT_EQ(shell(program + "check plain.shader").err, "");
    EXPECT_TRUE(mentions(shell(program + "check example:brass").out, {"my tools/share/matprev"}));
    EXPECT_EQ(shell("find 'my tools' -type l").out, "");
    for (const char* file :
         {"matprev/schemas/scene.schema.json", "bash-completion/completions/matprev",
          "doc/matprev/LICENSE", "doc/matprev/docs/scenes.md"})
        EXPECT_GT(fs::file_size(fs::path("my tools/share") / file), 100) << file;
}

TEST_F(Release, CopyingTheExamplesKeepsEdits) {
    EXPECT_TRUE(mentions(matprev("examples").out, {"example:brass\n", "example:scenes/ball\n"}));
    EXPECT_TRUE(mentions(matprev("check example:bras").err, {"did you mean \"brass\"?"}));
    EXPECT_EQ(matprev("examples -o looks").status, 0);
    EXPECT_EQ(matprev("check looks/scenes/mesh.json").status, 0);
    write("looks/materials/brass.json", "mine");
    EXPECT_EQ(matprev("examples -o looks").status, 2);
    EXPECT_EQ(read_bytes("looks/materials/brass.json"), "mine");
}

TEST_F(Release, BashCompletesCommandsOptionsAndChoices) {
    EXPECT_EQ(bash_offers("tu"), WordSet{"turntable"});
    EXPECT_EQ(bash_offers("render a.json --sam"), WordSet{"--samples"});
    EXPECT_EQ(bash_offers(R"(turntable --spin "")"), (WordSet{"camera", "lights", "object"}));
    EXPECT_EQ(bash_offers(R"(render -o "")"), WordSet());
}

TEST_F(Release, FishAndZshCompleteToo) {
    if (shell("command -v fish && command -v zsh").status != 0)
        GTEST_SKIP() << "needs fish and zsh";
    matprev("completion fish > matprev.fish");
    EXPECT_TRUE(mentions(
        shell(
            R"(fish -N -c 'function matprev; end; source matprev.fish; complete -C "matprev turntable --spin ca"')")
            .out,
        {"camera"}));
    matprev("completion zsh > _matprev");
    EXPECT_EQ(shell(R"(zsh -f -c 'fpath=(.); autoload _matprev; compadd() { echo $@; }; )"
                    R"(words=(matprev turntable --spin ""); CURRENT=4; _matprev')")
                  .out,
              "-- object camera lights\n");
}

TEST_F(Release, EveryCommandHasAnExampleAndEveryOptionIsInTheManual) {
    std::string manual;
    for (const auto& page : fs::directory_iterator(SOURCE_DIR "/docs")) {
        if (page.path().extension() == ".md") manual += read_bytes(page);
    }
    const std::string index = read_bytes(SOURCE_DIR "/docs/commands.md");
    const WordSet all = commands();
    EXPECT_GT(all.size(), 9);
    for (const std::string& command : all) {
        EXPECT_TRUE(mentions(matprev(command + " --help").out, {"Example: matprev " + command}));
        EXPECT_NE(index.find(fmt::format("`{}", command)), std::string::npos) << command;
        for (const std::string& option : bash_offers(command + " --")) {
            EXPECT_NE(manual.find(option), std::string::npos) << command << " " << option;
        }
    }
}

TEST_F(Release, TheManifestSchemaHasTheKeysThatAreRead) {
    const auto schema = nlohmann::json::parse(matprev("schema manifest").out);
    write("job.json", R"({"materials": [], "??????": 0})");
    const std::string message = matprev("check job.json").err;
    WordSet described;
    for (const auto& member : schema.at("properties").items()) described.insert(member.key());
    EXPECT_EQ(words_of(message.substr(message.find("use one of: ") + 12)), described);
}

TEST_F(Release, TheSceneSchemaHasTheKeysAndChoicesThatAreRead) {
    const auto schema = nlohmann::json::parse(matprev("schema scene").out);
    // A word that resembles nothing makes the message list all that would work.
    const auto accepted = [&](const std::string& scene) {
        write("in.json", scene);
        const std::string message = error_of([&] { load("in.json"); });
        const size_t list = message.find("use one of: ");
        return list == std::string::npos
                   ? WordSet()
                   : words_of(message.substr(list + 12, message.find('\n', list) - list - 12));
    };
    const auto expect_same = [&](const char* pointer, const char* outline,
                                 const std::vector<std::string>& forms) {
        const auto with = [&](const std::string& members) {
            return fmt::format(fmt::runtime(outline), members);
        };
        WordSet read, described;
        for (const std::string& form : forms) read.merge(accepted(with(form + R"("??????": 0)")));
        for (const auto& [key, value] :
             schema.at(nlohmann::json::json_pointer(pointer)).at("properties").items()) {
            described.insert(key);
            if (!value.contains("enum")) continue;
            WordSet choices;
            for (const std::string& form : forms) {
                const std::string others = form.starts_with(fmt::format("\"{}\"", key)) ? "" : form;
                const WordSet listed =
                    accepted(with(fmt::format(R"({}"{}": "??????")", others, key)));
                if (listed.contains(value["enum"][0])) choices = listed;
            }
            EXPECT_EQ(choices, value["enum"].get<WordSet>()) << pointer << "/" << key;
        }
        EXPECT_EQ(read, described) << pointer;
    };
    expect_same("", "{{{}}}", {R"("objects": [], )"});
    expect_same("/properties/objects/items", R"({{"objects": [{{{}}}]}})",
                {R"("shape": "ball", )", R"("mesh": "a.obj", )"});
    expect_same("/properties/camera", R"({{"objects": [], "camera": {{{}}}}})", {""});
    expect_same("/properties/render", R"({{"objects": [], "render": {{{}}}}})", {""});
    expect_same("/properties/turntable", R"({{"objects": [], "turntable": {{{}}}}})", {""});
    expect_same("/properties/lights/items", R"({{"objects": [], "lights": [{{{}}}]}})",
                {R"("type": "environment", )", R"("type": "directional", "from": [0, 1, 0], )",
                 R"("type": "spot", "position": [0, 1, 0], )",
                 R"("type": "rect", "position": [0, 1, 0], )"});
}

TEST_F(Release, ReferencesAndAReportOfVersion020StillServe) {
    fs::copy(SOURCE_DIR "/tests/cli/version_0.2.0", ".", fs::copy_options::recursive);
    const Outcome before = matprev("test looks --references refs --report fresh");
    EXPECT_EQ(before.status, 1);
    EXPECT_TRUE(mentions(before.out + before.err,
                         {"1 passed, 1 changed", "color: [0.2, 0.3, 0.6] -> [0.2, 0.6, 0.3]"}));

    EXPECT_EQ(matprev("approve report").status, 0);
    const Outcome after = matprev("test looks --references refs --report report");
    EXPECT_EQ(after.status, 0) << after.out << after.err;
}

}  // namespace
}  // namespace matprev
