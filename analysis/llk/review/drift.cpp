#include "analysis/llk/review/drift.h"

#include "analysis/core/documents/field.h"
#include "analysis/core/io/csv_file.h"
#include "analysis/core/io/files.h"
#include "analysis/core/resource.h"
#include "analysis/core/table_writer.h"
#include "analysis/core/text.h"
#include "analysis/llk/catalogue.h"
#include "analysis/llk/extract/extract.h"
#include "analysis/llk/facts/tokens.h"
#include "analysis/llk/review/standing.h"

#include <fmt/format.h>

#include <numeric>

namespace assay::llk {

namespace fs = std::filesystem;

namespace {

constexpr auto kGapColumns = wordList("id", "risk", "checker", "match", "live", "why_deferred");
constexpr std::array kGapFields{&Gap::id, &Gap::risk, &Gap::checker, &Gap::match, &Gap::live, &Gap::whyDeferred};

/// The one that decides what each checker sees.
constexpr Per<Checker, std::string_view> kTables{{"write_calls", "rmw_calls", "semaphore_calls", "reconfig_functions",
                                                  "dvalid_macros", "mailbox_calls", "cb_calls", "noc_calls",
                                                  "kernel_entries", "read_forward_calls", "noc_calls"}};

std::vector<Gap> gapsInFile(const fs::path& file)
{
    std::vector<Gap> gaps;
    const CsvFile sheet = isRegularFile(file) ? orReject(readCsvFile(file, kGapColumns)) : CsvFile();
    for (std::size_t row = 0; row < sheet.table.rowCount; ++row) {
        Gap& gap = gaps.emplace_back();
        for (std::size_t at = 0; at < kGapFields.size(); ++at) {
            gap.*kGapFields[at] = trimmed(exactText(findColumn(sheet.table, kGapColumns[at])->cell(row), Unit::Text));
        }
    }
    return gaps;
}

std::string quotedBy(const Finding& finding)
{
    return finding.evidence.empty() ? finding.subject : finding.evidence.front().text;
}

/// What a line calls or stores through, as far as its text says.
std::string nameIn(std::string_view line)
{
    const std::string_view name = calleeName(line.substr(0, line.find_first_of("([")));
    return std::string(name.empty() ? trimmed(line) : name);
}

class DriftFinder {
public:
    DriftFinder(const Run& run, std::span<const Gap> gaps)
        : m_run(run)
        , m_gaps(gaps)
    {
    }

    void addRise(const Audit& baseline, std::string_view hint, Checker checker, std::string_view table)
    {
        const auto before = std::ranges::count(baseline.findings, hint, &Finding::hint);
        const auto after = std::ranges::count(m_run.audit->findings, hint, &Finding::hint);
        if (after - before < 3 || 4 * (after - before) < before) {
            return;
        }
        std::unordered_set<std::string_view> known;
        std::ranges::transform(baseline.findings, std::inserter(known, known.end()), &Finding::id);
        for (const Finding& finding : m_run.audit->findings) {
            if (finding.hint == hint && !known.contains(finding.id)) {
                add({DriftRule::D1, checker, std::string(table), nameIn(quotedBy(finding)),
                     fmt::format("{} rose from {} to {}; this one is new.", hint, before, after), finding.anchor},
                    quotedBy(finding));
            }
        }
    }

    void addHoles()
    {
        const auto note = std::ranges::find_if(m_run.audit->degraded,
                                               [](const std::string& n) { return n.starts_with("KERNEL_HOLES"); });
        if (note == m_run.audit->degraded.end()) {
            return;
        }
        for (const UnitOutcome& unit : readCoverage(m_run.audit->inputs.coverage)
                                           .value_or(std::vector{UnitOutcome{*note, UnitStatus::ParseFail}})) {
            if (unit.status != UnitStatus::Ok) {
                add({DriftRule::D2, Checker::Cb, "extract", unit.label,
                     fmt::format("A kernel is not covered: {}.", wordOf(unit.status))},
                    "");
            }
        }
    }

    void addUnknownCalls()
    {
        for (const UnknownCall& call : m_run.audit->unknownCalls) {
            static const Names<Checker> kByPrefix{
                {{"noc_", Checker::NocSignal}, {"t6_", Checker::Semaphore}, {"mailbox_", Checker::Mailbox}}};
            const Checker* known = kByPrefix.of(call.name.substr(0, call.name.find('_') + 1));
            const Checker checker = known != nullptr ? *known : Checker::Cb;
            add({DriftRule::D4, checker, std::string(kTables[checker]), call.name,
                 fmt::format("No table covers it; it has {}.", countOf(call.count, "call")), call.first},
                "");
        }
    }

    void addEntry(const Entry& entry)
    {
        const std::vector<Checker> checkers = checkersOf(entry.hazard);
        if (entry.candidate.empty() && !checkers.empty()) {
            const SourceFile* file = m_run.source ? m_run.source->file(entry.site.file) : nullptr;
            const std::string line = file != nullptr ? squeezed(file->text({entry.site.line, entry.site.line})) : "";
            add({DriftRule::D3, checkers.front(), std::string(kTables[checkers.front()]),
                 line.empty() ? shortName(entry.site) : nameIn(line), "A reviewer found a site that no checker did.",
                 entry.site},
                line);
        }
        if (const Finding* finding =
                entry.verdict == Verdict::Dismissed ? findById(m_run.audit->findings, entry.candidate) : nullptr) {
            add({DriftRule::D5, finding->checker, std::string(kTables[finding->checker]), nameIn(quotedBy(*finding)),
                 "A reviewer dismissed the candidate as no such site.", entry.site},
                quotedBy(*finding));
        }
    }

    std::vector<Drift> found;

private:
    /// `quoted` is the text at the site, which holds the producer.
    void add(Drift drift, std::string_view quoted)
    {
        const auto matches = [&](std::string_view token) {
            return !token.empty() && token != "-" && (contains(drift.name, token) || contains(quoted, token));
        };
        const auto gap = std::ranges::find_if(
            m_gaps, [&](const Gap& g) { return std::ranges::any_of(split(g.match, ' '), matches); });
        drift.gap = gap == m_gaps.end() ? "" : gap->id;
        found.push_back(std::move(drift));
    }

    const Run& m_run;
    std::span<const Gap> m_gaps;
};

} // namespace

fs::path usersGapsFile()
{
    return usersRegistryFile().parent_path() / "known_gaps.tsv";
}

Result<std::vector<Gap>> loadGaps(const fs::path& file)
{
    return orRejection([&] {
        std::vector<Gap> gaps;
        for (const std::vector<std::string_view>& row : tabbedRows(builtIn("known_gaps.tsv"))) {
            Gap& gap = gaps.emplace_back();
            for (std::size_t at = 0; at < kGapFields.size(); ++at) {
                gap.*kGapFields[at] = row.at(at);
            }
        }
        gaps.erase(gaps.begin()); // the header
        std::ranges::move(gapsInFile(file), std::back_inserter(gaps));
        return gaps;
    });
}

Result<> deferDrift(const fs::path& file, const Drift& drift, std::string_view why)
{
    return orRejection([&] {
        if (trimmed(why).empty()) {
            reject("no_reason", file, "Say why the repair is put off.");
        }
        const fs::path folder = normalPath(file).parent_path();
        orReject(makeFolder(folder));
        const FolderLock lock(folder);
        std::vector<Gap> gaps = gapsInFile(file);
        // A space would make each word a token that matches by itself.
        const std::string token =
            std::string(std::ranges::max(split(drift.name + " -", ' '), {}, &std::string_view::size));
        gaps.push_back(
            {fmt::format("U{}", gaps.size() + 1), drift.rule == DriftRule::D5 ? "FALSE-FLAG" : "CAP-REDUCTION",
             std::string(wordOf(drift.checker)), token, drift.site ? describe(*drift.site) : "unknown", squeezed(why)});
        std::vector<std::uint32_t> rows(gaps.size());
        std::iota(rows.begin(), rows.end(), 0U);
        std::vector<std::size_t> columns;
        TableBuilder builder(std::move(gaps));
        for (const auto field : kGapFields) {
            builder.add({std::string(kGapColumns.at(columns.size()))}, field);
            columns.push_back(columns.size());
        }
        orReject(saveFile(file, toDelimitedText(builder.finish(), '\t', rows, columns)));
    });
}

std::vector<Drift> findDrift(const Run& run, const Audit* baseline, std::span<const Gap> gaps)
{
    DriftFinder finder(run, gaps);
    if (baseline != nullptr) {
        finder.addRise(*baseline, "UNRESOLVED", Checker::CfgWord, "pointer_producers");
        finder.addRise(*baseline, "UNRESOLVED_ENDPOINT", Checker::Mailbox, "thread_tokens");
    }
    finder.addHoles();
    finder.addUnknownCalls();
    if (run.review) {
        const Standing standing(*run.review);
        for (const Entry* entry : standing.liveEntries()) {
            finder.addEntry(*entry);
        }
    }
    std::ranges::stable_sort(finder.found, {},
                             [](const Drift& drift) { return std::pair(!drift.gap.empty(), drift.rule); });
    return std::move(finder.found);
}

} // namespace assay::llk
