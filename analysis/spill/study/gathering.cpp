#include "analysis/core/text.h"
#include "analysis/spill/kernels/names.h"
#include "analysis/spill/study/variants.h"

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>

#include <mutex>
#include <ranges>
#include <set>

namespace assay::spill {

namespace fs = std::filesystem;

namespace {

/// Takes what one file says of one variant.
class Gatherer {
public:
    Gatherer(const Variant& variant, VariantResult& result, Role role, const fs::path& file)
        : m_variant(variant)
        , m_result(result)
        , m_evidence(result.evidence)
        , m_role(role)
        , m_file(file)
    {
    }

    void take(const Result<ToolFile>& capture)
    {
        if (!capture) {
            // The Tile backend does not use ptxas.
            const bool isExpected = m_variant.backend == Backend::Tile && capture.error().rule == "ptxas_no_data";
            m_result.remarks.emplace_back(capture.error()).severity = isExpected ? Severity::Note : Severity::Warning;
            m_result.ncuError = m_role == Role::Ncu ? capture.error() : m_result.ncuError;
            return;
        }
        const ToolFile& file = *capture;
        for (const Diagnostic& remark : file.remarks) {
            m_result.remarks.emplace_back(remark).severity = std::min(remark.severity, Severity::Warning);
        }
        if (file.ncu) {
            takeProfile(*file.ncu);
        } else if (file.log) {
            m_evidence.logged = recordAmong(file.log->entries);
            m_evidence.logHasSpills = file.log->hasSpills;
            m_result.hasFailedToCompile = file.log->hasFailed;
        } else if (file.cache) {
            const auto found = file.cache->find(m_variant.kernel);
            m_result.cache = found != file.cache->end() ? found->second : ModelsSeen();
            m_evidence.origins.push_back({m_role, m_file, 1});
        } else if (m_role == Role::Resources) {
            m_evidence.dumped = recordAmong(file.dump);
        } else {
            m_evidence.sass = recordAmong(file.sass);
        }
    }

private:
    void warn(std::string rule, std::string_view what)
    {
        m_result.remarks.push_back({std::move(rule), Severity::Warning,
                                    fmt::format("The kernel \"{}\" of {} {}, so the file's values are left out.",
                                                printable(m_variant.kernel), printable(m_variant.id), what),
                                    m_file});
    }

    /// The name equal to the kernel, or else the one that contains it, or else the one that is it in another style.
    std::optional<std::string_view> selectAmong(const std::set<std::string_view>& names)
    {
        const std::string& kernel = m_variant.kernel;
        if (names.contains(kernel)) {
            return kernel;
        }
        std::vector<std::string_view> matches;
        std::ranges::copy_if(names, std::back_inserter(matches), [&](auto name) { return contains(name, kernel); });
        if (matches.empty()) {
            std::ranges::copy_if(names, std::back_inserter(matches),
                                 [stem = keyOfName(kernel).stem](auto name) { return keyOfName(name).stem == stem; });
        }
        if (matches.size() == 1) {
            return matches.front();
        }
        if (matches.empty()) {
            const std::string& arch = m_variant.environment.arch;
            warn("kernel_not_found", m_role == Role::Ncu || arch.empty() ? "is not in it" : "is not in it for " + arch);
        } else {
            warn("ambiguous_kernel", fmt::format("matches both {} and {}", printable(shortName(matches[0])),
                                                 printable(shortName(matches[1]))));
        }
        return std::nullopt;
    }

    /// The last of the variant's architecture. sm_90a serves for sm_90 only if the file has nothing for that.
    template <typename Record>
    std::optional<Record> recordAmong(const std::vector<Record>& records)
    {
        const std::string& arch = m_variant.environment.arch;
        const bool hasExact = std::ranges::count(records, arch, &Record::arch) > 0;
        const auto fits = [&](const Record& record) {
            return arch.empty() || record.arch.empty() || record.arch == arch ||
                   (!hasExact && smNumberOf(arch) && smNumberOf(record.arch) == smNumberOf(arch));
        };
        std::set<std::string_view> names;
        for (const Record& record : records | std::views::filter(fits)) {
            names.insert(record.name);
        }
        const std::optional<std::string_view> name = selectAmong(names);
        const auto backwards = std::views::reverse(records);
        const auto last =
            std::ranges::find_if(backwards, [&](const Record& record) { return record.name == name && fits(record); });
        if (last == backwards.end()) {
            return std::nullopt;
        }
        m_evidence.origins.push_back({m_role, m_file, last->line});
        return *last;
    }

    void takeProfile(const NcuExport& ncu)
    {
        const std::optional<std::string_view> name = selectAmong({ncu.kernels.begin(), ncu.kernels.end()});
        const auto kernel = static_cast<std::size_t>(std::ranges::find(ncu.kernels, name) - ncu.kernels.begin());
        std::vector<const Launch*> launches;
        for (const Launch& launch : ncu.launches) {
            if (launch.kernel == kernel) {
                launches.push_back(&launch);
            }
        }
        if (launches.empty()) {
            return;
        }
        m_evidence.profile = profileOf(launches);
        m_evidence.origins.push_back({m_role, m_file, launches.front()->line});
        for (const MetricRow& row : ncu.metricsOf(*launches.front(), "device__attribute_")) {
            if (row.name == "device__attribute_display_name") {
                m_result.device.name = unquoted(row.text);
            } else if (row.name == "device__attribute_multiprocessor_count") {
                m_result.device.smCount = row.number;
            }
        }
    }

    const Variant& m_variant;
    VariantResult& m_result;
    Evidence& m_evidence;
    Role m_role;
    const fs::path& m_file;
};

} // namespace

Result<std::vector<VariantResult>> gatherEvidence(const Study& study, const Progress& progress)
{
    std::vector<VariantResult> results(study.variants.size());
    // Readers on several threads must not report at once, so they get a progress that only cancels.
    std::stop_source stop;
    const Progress quiet(stop.get_token(), [&](std::string_view, Value) {
        if (progress.isCancelled()) {
            stop.request_stop();
        }
    });
    // A variant has one file in each role, so within a role no two files write to one result.
    for (const Role role : every<Role>()) {
        std::map<fs::path, std::vector<VariantId>> usersOf;
        for (VariantId id = 0; id < results.size(); ++id) {
            if (const auto file = study.variants[id].files.find(role); file != study.variants[id].files.end()) {
                usersOf[study.folder() / file->second].push_back(id);
            }
        }
        std::mutex reporting;
        double done = 0;
        tbb::parallel_for_each(usersOf, [&](const auto& entry) {
            const auto& [file, users] = entry;
            const Result<ToolFile> capture = progress.isCancelled() ? cancelled() : openAs(role, file, quiet);
            for (const VariantId id : users) {
                Gatherer(study.variants[id], results[id], role, file).take(capture);
            }
            const std::scoped_lock lock(reporting);
            progress.report(fmt::format("Reading {} files", wordOf(role)),
                            ++done / static_cast<double>(usersOf.size()));
        });
    }
    for (VariantId id = 0; id < results.size(); ++id) {
        Evidence& evidence = results[id].evidence;
        const std::string& arch = study.variants[id].environment.arch;
        evidence.arch = arch.empty() && evidence.logged ? evidence.logged->arch : arch;
        evidence.shape = study.variants[id].shape;
        results[id].measures = measure(evidence);
    }
    return progress.isCancelled() ? cancelled() : Result<std::vector<VariantResult>>(std::move(results));
}

} // namespace assay::spill
