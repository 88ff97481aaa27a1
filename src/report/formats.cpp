#include "report/formats.h"

#include <fmt/format.h>
#include <report_page.h>

#include <nlohmann/json.hpp>

namespace matprev {
namespace {

using Json = nlohmann::ordered_json;

/// File names need not be UTF-8, but every format here must be.
std::string dump(const Json& json, int indent) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json verdict_of(const FrameResult& frame) {
    Json json{{"status", status_names[size_t(frame.status)]},
              {"message", frame.message},
              {"value", frame.value ? Json(*frame.value) : Json()}};
    for (const auto& [name, value] : frame.measures) json[name] = value;
    return json;
}

Json json_of(const CaseResult& one) {
    Json json{{"name", one.name}};
    json.update(verdict_of(one.worst()));
    json["changes"] = Json::array();
    for (const Change& change : one.changes) {
        json["changes"].push_back(
            {{"key", change.key}, {"before", change.before}, {"after", change.after}});
    }
    for (const FrameResult& frame : one.frames) {
        Json entry{{"name", frame.name}};
        entry.update(verdict_of(frame));
        entry["files"] = frame.files;
        if (!frame.candidate_checksum.empty()) {
            entry["candidate_checksum"] = frame.candidate_checksum;
            entry["replaced_checksum"] = frame.replaced_checksum;
        }
        json["frames"].push_back(entry);
    }
    return json;
}

Json json_of(const Results& results) {
    Json json{{"matprev_report", 1},
              {"command", results.command},
              {"passed", results.passed()},
              {"summary", results.summary()}};
    if (!results.cases.empty()) json.update(verdict_of(results.cases.front().worst()));
    for (size_t i = 0; i < status_names.size(); ++i)
        json["counts"][std::string(status_names[i])] = results.count(Status(i));
    json["cases"] = Json::array();
    for (const CaseResult& one : results.cases) json["cases"].push_back(json_of(one));
    return json;
}

std::string escape_xml(const std::string& text) {
    const auto valid = Json::parse(dump(text, -1)).get<std::string>();
    std::string escaped;
    for (const char c : valid) {
        if (std::string_view("<>&\"\n").find(c) != std::string::npos) {
            escaped += fmt::format("&#{};", int(c));
        } else {
            escaped +=
                static_cast<unsigned char>(c) < ' ' ? '?' : c;  // XML cannot hold these at all.
        }
    }
    return escaped;
}

}  // namespace

std::string to_json(const Results& results, const std::string& references) {
    Json json = json_of(results);
    if (!references.empty()) json["references"] = references;
    return dump(json, 2) + "\n";
}

std::string to_junit(const Results& results) {
    const size_t errors = results.count(Status::error);
    std::string xml = fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
        "<testsuite name=\"matprev {}\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n",
        results.command, results.cases.size(),
        results.cases.size() - results.count(Status::passed) - errors, errors);
    for (const CaseResult& one : results.cases) {
        const FrameResult& worst = one.worst();
        xml += fmt::format(R"(  <testcase classname="matprev" name="{}">)", escape_xml(one.name));
        if (worst.status != Status::passed) {
            xml += fmt::format(R"(<{} type="{}" message="{}"/>)",
                               worst.status == Status::error ? "error" : "failure",
                               status_names[size_t(worst.status)], escape_xml(worst.message));
        }
        xml += "</testcase>\n";
    }
    return xml + "</testsuite>\n</testsuites>\n";
}

std::string to_html(const Results& results) {
    // Within a script element, only "<" can end the data.
    std::string data;
    for (const char c : dump(json_of(results), -1))
        data += c == '<' ? "\\u003c" : std::string(1, c);
    constexpr std::string_view marker = "RESULTS_JSON";
    std::string page(report_page);
    return page.replace(page.find(marker), marker.size(), data);
}

}  // namespace matprev
