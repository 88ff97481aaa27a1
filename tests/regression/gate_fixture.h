#pragma once

#include <nlohmann/json.hpp>

#include "fixture.h"

namespace matprev {

using Json = nlohmann::json;

/// Tests the folder "looks" against "refs", with a report in "report".
class GateFixture : public Workspace {
protected:
    static Json test(int status, const std::string& options = {},
                     const std::string& inputs = "looks") {
        const char* size = options.find("--size") == std::string::npos ? "--size 40" : "";
        const Outcome run = matprev(fmt::format(
            "test {} --references refs --report report {} --json {}", inputs, size, options));
        EXPECT_EQ(run.status, status) << options << "\n" << run.out << run.err;
        return Json::parse(run.out);
    }

    static void establish(const std::string& options = {}) {
        test(1, options);
        ASSERT_EQ(matprev("approve report").status, 0);
    }
};

}  // namespace matprev
