#include "regression/report_formats.h"

#include <report_page.h>

#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <sstream>

#include "base/text.h"
#include "page/page.h"

namespace matprev {
namespace {

using Json = nlohmann::ordered_json;

/// JSON holds only UTF-8, so a file name that is anything else gets its bytes as numbers too.
void add_name(Json& json, const std::string& key, const std::string& name) {
    json[key] = name;
    if (Json::parse(dump(json[key])) != name)
        json[key + "_bytes"] = std::vector<unsigned char>(name.begin(), name.end());
}

Json verdict_of(const FrameResult& frame) {
    Json json{{"status", status_names[size_t(frame.status)]},
              {"message", frame.message},
              {"value", frame.value ? Json(*frame.value) : Json()}};
    for (const auto& [name, value] : frame.measures) json[name] = value;
    return json;
}

Json json_of(const CaseResult& one) {
    Json json;
    add_name(json, "name", one.name);
    json.update(verdict_of(one.worst()));
    json["changes"] = Json::array();
    for (const Change& change : one.changes) {
        json["changes"].push_back(
            {{"key", change.key}, {"before", change.before}, {"after", change.after}});
    }
    for (const FrameResult& frame : one.frames) {
        Json entry;
        add_name(entry, "name", frame.name);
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

}  // namespace

std::string to_json(const Results& results, const std::string& references) {
    Json json = json_of(results);
    if (!references.empty()) add_name(json, "references", references);
    return dump(json, 2) + "\n";
}

std::string to_junit(const Results& results) {
    const size_t errors = results.count(Status::error);
    pugi::xml_document document;
    pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
    suite.append_attribute("name") = ("matprev " + results.command).c_str();
    suite.append_attribute("tests") = results.cases.size();
    suite.append_attribute("failures") =
        results.cases.size() - results.count(Status::passed) - errors;
    suite.append_attribute("errors") = errors;
    for (const CaseResult& one : results.cases) {
        pugi::xml_node test = suite.append_child("testcase");
        test.append_attribute("classname") = "matprev";
        test.append_attribute("name") = printable(one.name).c_str();
        const FrameResult& worst = one.worst();
        if (worst.status != Status::passed) {
            pugi::xml_node fault =
                test.append_child(worst.status == Status::error ? "error" : "failure");
            fault.append_attribute("type") =
                std::string(status_names[size_t(worst.status)]).c_str();
            fault.append_attribute("message") = printable(worst.message).c_str();
        }
        std::string changes;
        for (const Change& change : one.changes) changes += change.describe() + "\n";
        if (!changes.empty()) test.append_child("system-out").text() = printable(changes).c_str();
    }
    std::ostringstream xml;
    document.save(xml, "  ");
    return xml.str();
}

std::string to_html(const Results& results) {
    return make_page(report_page, dump(json_of(results)));
}

}  // namespace matprev
