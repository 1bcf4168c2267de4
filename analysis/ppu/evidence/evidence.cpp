#include "analysis/ppu/evidence/evidence.h"

#include "analysis/ppu/evidence/json_text.h"

#include <nlohmann/json.hpp>

namespace assay::ppu {

namespace fs = std::filesystem;

Json Descriptor::json(const fs::path& folder) const
{
    Json json{
        {"path", path.lexically_relative(folder).generic_string()}, {"sha256", sha256}, {"size_bytes", sizeBytes}};
    if (!declaredPath.empty()) {
        json["declared_path"] = declaredPath;
    }
    if (!identity.empty()) {
        json["identity"] = identity;
    }
    return json;
}

Json Descriptor::view() const
{
    return viewOf(json({}));
}

Json jsonOf(std::span<const Descriptor> descriptors, const fs::path& folder)
{
    Json list = Json::array();
    for (const Descriptor& descriptor : descriptors) {
        list.push_back(descriptor.json(folder));
    }
    return list;
}

bool Evidence::isAccepted() const
{
    return std::ranges::count(problems, Severity::Warning, &Diagnostic::severity) == 0;
}

Json Evidence::validationJson() const
{
    Json json{{"status", status()}, {"errors", Json::array()}, {"warnings", Json::array()}, {"notes", Json::array()}};
    for (const Diagnostic& problem : problems) {
        json[problem.severity == Severity::Note ? "notes" : "warnings"].push_back(problem.rule + ": " +
                                                                                  problem.message);
    }
    return json;
}

Json Evidence::outputsJson(const fs::path& folder) const
{
    Json json = Json::object();
    for (const auto& [key, descriptor] : outputs) {
        json[key] = descriptor.json(folder);
    }
    return json;
}

void Evidence::remark(std::string_view rule, Severity severity, const fs::path& about, std::string message)
{
    problems.push_back({std::string(rule), severity, std::move(message), about.string()});
}

void Evidence::bind(const Evidence& input)
{
    bound.push_back(input.file);
    bound.insert(bound.end(), input.bound.begin(), input.bound.end());
    for (const auto& [key, output] : input.outputs) {
        bound.push_back(output);
    }
}

} // namespace assay::ppu
