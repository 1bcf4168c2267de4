#include "analysis/llk/review/run.h"

#include "analysis/core/confirmation.h"
#include "analysis/core/documents/field.h"
#include "analysis/core/io/files.h"
#include "analysis/core/io/sha256.h"
#include "analysis/llk/audit/audit_file.h"
#include "analysis/llk/check/run_audit.h"
#include "analysis/llk/review/carry_over.h"
#include "analysis/llk/review/rules.h"

#include <fmt/format.h>

#include <random>
#include <set>

namespace assay::llk {

namespace fs = std::filesystem;

namespace {

template <typename T>
std::shared_ptr<const T> share(Result<T> result)
{
    return std::make_shared<const T>(orReject(std::move(result)));
}

/// One that a file names may have been left behind, which costs checks but does not stop the run from opening.
void adopt(fs::path& input, const fs::path& named, Run& run)
{
    if (!input.empty() || named.empty()) {
        return;
    }
    if (isFolder(named) || isRegularFile(named)) {
        input = named;
    } else {
        run.problems.push_back(
            {"missing_input", Severity::Warning, "The run names this, but it is not there.", named.string()});
    }
}

void readReviewOf(Run& run, std::vector<Diagnostic>* faults)
{
    RunFiles& files = run.files;
    run.review = share(readReview(files.review, faults));
    const fs::path folder = files.review.parent_path();
    const ReviewInputs inputs = run.review->inputs.value_or(ReviewInputs());
    adopt(files.audit, pathNamed(inputs.audit, folder), run);
    adopt(files.source, pathNamed(inputs.source, folder), run);
    adopt(files.prior, pathNamed(inputs.prior, folder), run);
    if (const fs::path usual = folder / auditName(run.review->arch); files.audit.empty() && isRegularFile(usual)) {
        files.audit = usual;
    }
}

void readOthers(Run& run)
{
    RunFiles& files = run.files;
    fs::path registry;
    if (run.audit) {
        adopt(files.source, run.audit->inputs.source, run);
        adopt(registry, run.audit->inputs.registry, run);
    }
    run.registry = share(loadRegistry(registry));
    if (!files.source.empty() && !isFolder(files.source)) {
        reject("no_tree", files.source, "The source tree must be a folder.");
    }
    run.source = files.source.empty() ? nullptr : std::make_shared<const SourceTree>(files.source);
    run.prior = files.prior.empty() ? nullptr : share(readReview(files.prior));
    run.previous = files.previous.empty() ? nullptr : share(readReview(files.previous));
    if (run.prior && run.audit && run.prior->arch != run.audit->arch) {
        reject("other_arch", files.prior, fmt::format("The prior run is of {}.", wordOf(run.prior->arch)));
    }
}

/// Inputs that are not at hand keep their names.
void recordInputs(Review& review, const RunFiles& files)
{
    ReviewInputs inputs = review.inputs.value_or(ReviewInputs());
    for (const auto& [name, path] :
         {std::pair(&inputs.audit, files.audit), {&inputs.source, files.source}, {&inputs.prior, files.prior}}) {
        *name = path.empty() ? *name : relativeName(path, normalPath(files.review).parent_path());
    }
    review.inputs = inputs;
}

bool hasDataflowApi(const SourceTree& source)
{
    for (fs::path above = source.root(); above.has_relative_path(); above = above.parent_path()) {
        if (isFolder(above / "tt_metal/hw/inc/api/dataflow")) {
            return true;
        }
    }
    return false;
}

void addLedgerRows(Ledger& ledger, const Run& run)
{
    Texts roots = run.audit->roots();
    if (const std::string& tree = run.registry->extract.trees[run.audit->arch]; roots.empty()) { // a review by hand
        roots = {tree + "/common/inc", tree + "/llk_lib"};
    }
    ledger.roots.insert(ledger.roots.end(), roots.begin(), roots.end());
    sortDistinct(ledger.roots);
    Texts files = filesOf(*run.audit);
    if (run.source) {
        Texts inside = roots;
        std::erase_if(inside, [](const std::string& root) { return root.starts_with('/') || root.starts_with(".."); });
        std::ranges::move(sourcesBelow(run.source->root(), inside), std::back_inserter(files));
        sortDistinct(files);
    }
    std::set<std::string> listed;
    std::ranges::transform(ledger.files, std::inserter(listed, listed.end()), &LedgerRow::file);
    for (const std::string& file : files) {
        if (!listed.contains(file)) {
            ledger.files.push_back({file});
        }
    }
}

} // namespace

Result<Run> openRun(RunFiles files, std::vector<Diagnostic>* faults)
{
    return orRejection([&] {
        Run run{std::move(files)};
        if (!run.files.review.empty()) {
            readReviewOf(run, faults);
        }
        run.audit = run.files.audit.empty() ? nullptr : share(readAudit(run.files.audit));
        readOthers(run);
        return run;
    });
}

Result<Run> runOf(std::shared_ptr<const Audit> audit, RunFiles files)
{
    return orRejection([&] {
        Run run{.files = std::move(files), .audit = std::move(audit)};
        readOthers(run);
        return run;
    });
}

Result<Review> amend(const Review& review, const Run& run, const Edit& edit)
{
    return orRejection([&] {
        Review amended = review;
        amended.status = Status::Open;
        edit(amended, run);
        // What could not be read back must not be saved.
        amended = orReject(parseReview(reviewText(amended), run.files.review));

        std::set<std::string> known;
        for (const Diagnostic& violation : checkRules(review, run, nullptr).violations) {
            known.insert(violation.message);
        }
        // A source that was lost must be recorded, whatever rested on it.
        const bool hasNewSources = amended.preflight.sources != review.preflight.sources;
        for (Diagnostic violation : checkRules(amended, run, &review).violations) {
            if (amended.status == Status::Done ||
                !(known.contains(violation.message) || (hasNewSources && violation.rule == "M12"))) {
                violation.place = {};
                throw Rejection{violation};
            }
        }
        return amended;
    });
}

Result<> commit(Run& run, const Edit& edit)
{
    return orRejection([&] {
        const fs::path& file = run.files.review;
        if (!run.audit) {
            reject("no_audit", file, "A review can only be changed beside its audit.");
        }
        const fs::path folder = normalPath(file).parent_path();
        orReject(makeFolder(folder));
        const FolderLock lock(folder);
        Review review = isRegularFile(file) ? orReject(readReview(file)) : (run.review ? *run.review : newReview(run));
        if (run.review && run.review->run != review.run) {
            reject("other_run", file, "The file now holds another run. Open it again.");
        }
        review = orReject(amend(review, run, edit));
        recordInputs(review, run.files);
        orReject(saveExport(file, reviewText(review), {run.files.audit, run.files.prior}));
        run.review = std::make_shared<const Review>(std::move(review));
    });
}

std::vector<SourceStatus> probeSources(const Run& run)
{
    std::vector<SourceStatus> sources;
    for (const auto& [id, role] : run.registry->sources) {
        const bool isThere = run.source && (id == "code" || (id == "dataflow-api" && hasDataflowApi(*run.source)));
        const SourceState state = isThere ? SourceState::Yes : SourceState::No;
        sources.push_back({id, isIn(run.audit->arch, role.archs) ? state : SourceState::NotApplicable});
    }
    return sources;
}

std::vector<SourceStatus> suggestedSources(const Run& run, const Review& review)
{
    std::vector<SourceStatus> sources = review.preflight.sources;
    for (SourceStatus& source : sources) {
        const SourceRole* role = run.registry->sources.of(source.id);
        const SourceStatus* prior = run.prior ? findById(run.prior->preflight.sources, source.id) : nullptr;
        source = prior != nullptr && !review.preflight.choice && role != nullptr && !role->isLocal ? *prior : source;
    }
    return sources;
}

Review newReview(const Run& run)
{
    Review review{.run = newId(nowUtc().substr(0, 10)).substr(0, 17),
                  .arch = run.audit->arch,
                  .mode = run.audit->changedFiles ? Mode::Diff : Mode::Bounded,
                  .preflight = {probeSources(run)}};
    alignWithAudit(review, run);
    reconcileAnew(review, run);
    return review;
}

void alignWithAudit(Review& review, const Run& run)
{
    for (const HazardClass hazard : every<HazardClass>()) {
        ClassState state = review.classes[hazard].value_or(ClassState());
        const auto count = static_cast<std::uint32_t>(run.audit->count(hazard));
        state.isClosed = state.isClosed && count == state.candidates;
        state.candidates = count;
        review.classes[hazard] = state;
    }
    for (const std::string& note : run.audit->notes()) {
        if (std::ranges::find(review.bounds, note, &Bound::text) == review.bounds.end()) {
            review.bounds.push_back({"B-" + sha256Of(note).substr(0, 8), note, classesOfNote(note)});
        }
    }
    reopenBoundedClasses(review);
    addLedgerRows(review.ledger, run);
}

Result<> auditAgain(Run& run, const fs::path& registry, const Progress& progress)
{
    return orRejection([&] {
        if (!run.audit || run.audit->inputs.facts.empty()) {
            reject("no_facts", run.files.audit, "The audit does not name its facts, so the checkers cannot run again.");
        }
        AuditRequest request = requestBehind(*run.audit);
        request.inputs.registry = registry;
        Run next = run;
        next.audit = std::make_shared<const Audit>(orReject(auditFiles(request, progress)).audit);
        next.registry = share(loadRegistry(next.audit->inputs.registry));
        for (const Entry& entry : run.review ? run.review->entries : std::vector<Entry>()) {
            if (!entry.candidate.empty() && findById(next.audit->findings, entry.candidate) == nullptr) {
                reject("M08", run.files.review,
                       fmt::format(
                           "The candidate at {}, which has a verdict, would disappear. Start the next run instead.",
                           describe(entry.site)));
            }
        }
        if (!run.files.audit.empty()) {
            orReject(saveAudit(*next.audit, run.files.audit));
        }
        if (next.review) {
            orReject(commit(next, alignWithAudit));
        }
        run = std::move(next);
    });
}

std::string newId(std::string_view prefix)
{
    std::random_device device;
    return fmt::format("{}-{:08x}{:08x}", prefix, device(), device());
}

} // namespace assay::llk
