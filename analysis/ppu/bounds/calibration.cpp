#include "analysis/ppu/bounds/calibration.h"

#include "analysis/core/text.h"
#include "analysis/ppu/evidence/json_text.h"
#include "analysis/ppu/evidence/schemas.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::ppu {

namespace {

double valueAt(const Document& source, const Field& pointer)
{
    try {
        if (const Json& value = source.tree.json().at(Json::json_pointer(pointer.string()));
            value.is_number() && value > 0) {
            return value.get<double>();
        }
    } catch (const Json::exception&) { // NOLINT(bugprone-empty-catch): reported below, as a wrong value is
    }
    pointer.reject(
        fmt::format("does not reach a number above 0 in {}", printable(source.file.path.filename().string())));
}

} // namespace

Json Calibration::body(const std::filesystem::path& folder) const
{
    std::vector<std::pair<std::string, Json>> measurements;
    measurements.reserve(bounds.size());
    for (const Bound& each : bounds) {
        measurements.emplace_back(each.name, Json{{"kind", wordOf(each.kind, kBoundKindWords)},
                                                  {"unit", each.unit},
                                                  {"direction", wordOf(each.direction, kDirectionWords)},
                                                  {"source_artifact", each.source},
                                                  {"json_pointer", each.pointer},
                                                  {"value", each.value}});
    }
    return {{"schema", schemaOf(kKind).name},
            {"validation", "accepted"},
            {"evidence_grade", "decision"},
            {"identity", identity.json(kEnvironmentKeys)},
            {"measurements", objectOf(std::move(measurements))},
            {"source_artifacts", jsonOf(sources, folder)}};
}

std::shared_ptr<Calibration> calibrate(Examiner& examiner, const Document& spec)
{
    const Field root = spec.root();
    auto calibration = std::make_shared<Calibration>();
    calibration->identity = Identity(root["identity"], kEnvironmentKeys);
    std::vector<Document> sources;
    for (const Field& declaration : root["source_artifacts"].itemsIfAny()) {
        Descriptor file = sources.emplace_back(examiner.readDocument(fileNamedBy(declaration["path"]))).file;
        file.identity = trimmed(declaration["identity"].text());
        calibration->bind(calibration->sources.emplace_back(std::move(file)));
    }
    root.under("EV-BINDING")["source_artifacts"].require(!sources.empty(), "must list a file");
    for (const auto& [name, entry] : root["measurements"].members()) {
        const Field located = entry.under("CAL-POINTER");
        const auto source = static_cast<std::size_t>(located["source_artifact"].integer(0, std::ssize(sources) - 1));
        calibration->bounds.push_back({std::string(name), entry["kind"].as<BoundKind>(kBoundKindWords),
                                       entry["unit"].text(), entry["direction"].as<Direction>(kDirectionWords), source,
                                       located["json_pointer"].string(),
                                       valueAt(sources[source], located["json_pointer"])});
    }
    root["measurements"].require(!calibration->bounds.empty(), "must not be empty");
    return calibration;
}

} // namespace assay::ppu
