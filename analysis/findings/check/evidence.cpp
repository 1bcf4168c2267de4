#include "analysis/findings/check/evidence.h"

#include "analysis/core/io/files.h"
#include "analysis/findings/draft/draft.h"
#include "analysis/findings/helpers.h"
#include "analysis/findings/layout.h"
#include "analysis/findings/metrics/words.h"

namespace assay::findings {

namespace fs = std::filesystem;

namespace {

Expectation expectationOf(Topic topic, const Metrics& metrics)
{
    Expectation expected{std::move(topic)};
    expected.spans = spansOf(expected.topic, metrics);
    for (const Operation* op : expected.topic.operations) {
        const ExpectedRow& row =
            expected.rows.emplace_back(computeRow(*op, expected.topic.isHeuristic(), metrics.manifest.scope));
        const std::array<std::string_view, 4> cells{row[0].text, row[1].text, row[2].text, row[3].text};
        expected.rowsByKey[keyOfRow(cells)].push_back(expected.rows.size() - 1);
    }
    return expected;
}

void prepareReport(Evidence& evidence)
{
    const Metrics& metrics = *evidence.metrics;
    for (const std::vector<Topic>& topics : {rankedComputeTopics(metrics), topicsOf(metrics, kFusionKey),
                                             topicsOf(metrics, kIdleKey), topicsOf(metrics, kTransfersKey)}) {
        for (const Topic& topic : topics) {
            evidence.expectations.push_back(expectationOf(topic, metrics));
        }
    }
    for (const CategoryMetrics& category : metrics.categories) {
        for (const Operation& op : category.operations) {
            const ExpectedCell args = textCell("A05", op.args.value_or(""));
            evidence.argsCells.insert({args.text, args.unescaped.empty() ? args.text : args.unescaped});
        }
    }
    evidence.draftText = assembleReport(metrics);
}

void prepareFindings(Evidence& evidence)
{
    const Metrics& metrics = *evidence.metrics;
    for (Topic& topic : topicsOf(metrics, evidence.category)) {
        evidence.expectations.push_back(expectationOf(std::move(topic), metrics));
    }
    evidence.fieldNames = fieldNamesOf(metrics, evidence.category);
    evidence.draftText = draftFindings(metrics, evidence.category);
}

void learnFromDraft(Evidence& evidence)
{
    const Outline& draft = evidence.draft;
    for (std::size_t at = 0; at < evidence.expectations.size(); ++at) {
        Expectation& expected = evidence.expectations[at];
        expected.card = &draft.cards.at(at);
        expected.block = &draft.blocks.at(at);
        expected.quantities.add(draft, expected.card->lines);
        expected.quantities.add(draft, expected.block->lines);
        for (KnownQuantities* known : {&expected.quantities, &evidence.ofAnything}) {
            known->add(expected.topic.impact.value_or(Impact()));
        }
        for (const Operation* op : expected.topic.operations) {
            expected.quantities.add(*op);
        }
        expected.quantities.sort();
    }
    evidence.draftedQuantities = quantitiesIn(draft, draft.all());
    for (const Quantity& quantity : evidence.draftedQuantities) {
        evidence.draftedLines.insert(draft.lines[quantity.line].text);
    }
    evidence.ofAnything.add(draft, draft.all());
    for (const CategoryMetrics& category : evidence.metrics->categories) {
        for (const Operation& op : category.operations) {
            evidence.ofAnything.add(op);
        }
    }
    for (KnownQuantities* known : {&evidence.ofTheRun, &evidence.ofAnything}) {
        known->add(*evidence.metrics);
        known->sort();
    }
}

EvidencePtr complete(std::shared_ptr<Evidence> evidence, std::shared_ptr<const Metrics> metrics)
{
    evidence->metrics = std::move(metrics);
    const CategoryMetrics* category = evidence->metrics->categoryOf(evidence->category);
    if (category != nullptr && category->status == Status::Error) {
        evidence->whyUnusable = category->error.value_or("The analysis of this category failed.");
    } else if (evidence->isUsable() && evidence->tier == Tier::Compute && category == nullptr) {
        evidence->whyUnusable = "The run has no such category.";
    }
    if (evidence->isUsable()) {
        (evidence->tier ? prepareFindings : prepareReport)(*evidence);
        evidence->draft = Outline(evidence->draftText);
        learnFromDraft(*evidence);
    }
    return evidence;
}

std::shared_ptr<Evidence> identify(const fs::path& file, const DocumentRole& kind)
{
    auto evidence = std::make_shared<Evidence>();
    evidence->file = file;
    evidence->tier = kind.tier;
    evidence->category = kind.category;
    evidence->isDrafted =
        isRegularFile(kind.reportFolder / kDraftsFolder / (kind.tier ? findingsFileOf(kind.category) : kReportFile));
    return evidence;
}

/// Only what the document is about, with the manifest if there is one.
Result<Metrics> readFor(const DocumentRole& kind)
{
    if (!kind.tier) {
        return readMetrics(kind.reportFolder);
    }
    if (tierOf(kind.category) != *kind.tier) {
        return failure("F16", {},
                       fmt::format("'{}' has no metrics of the {} tier.", kind.category, wordOf(*kind.tier)));
    }
    Metrics metrics{readManifest(kind.reportFolder).value_or(Manifest())};
    return readCategory(kind.reportFolder, kind.category, *kind.tier, metrics).map([&] { return std::move(metrics); });
}

std::optional<ComparisonScope> scopeOf(const Metrics& metrics, std::optional<Tier> tier)
{
    if (!tier) {
        return metrics.manifest.scope;
    }
    return metrics.categories.empty() ? metrics.fusion.scope : metrics.categories.front().scope;
}

/// A system file has its own order, so its cards are known by their ids.
const Expectation* systemExpectationOf(const Evidence& evidence, const Outline& document, const Entry& entry)
{
    const auto numberOf = [&](const Entry& each) {
        return evidence.tier || each.tier == Tier::System ? each.number : 0;
    };
    const Entry* card = entry.id.empty() ? findBy(document.cards, entry.number, numberOf) : &entry;
    return card == nullptr
               ? nullptr
               : findBy(evidence.expectations, card->id, [](const Expectation& each) { return each.topic.id; });
}

std::vector<const Expectation*> matchInReport(const Evidence& evidence, const Outline& document,
                                              std::span<const Entry> entries)
{
    std::map<std::optional<Tier>, std::size_t> counts;
    std::vector<const Expectation*> matched;
    for (const Entry& entry : entries) {
        const auto ofTier =
            std::ranges::equal_range(evidence.expectations, entry.tier, {},
                                     [](const Expectation& each) { return std::optional(each.topic.tier); });
        const std::size_t at = entries.data() == document.cards.data() ? counts[entry.tier]++ : entry.number - 1;
        const Expectation* byPlace = at < ofTier.size() ? &ofTier[static_cast<std::ptrdiff_t>(at)] : nullptr;
        matched.push_back(entry.tier == Tier::System ? systemExpectationOf(evidence, document, entry) : byPlace);
    }
    return matched;
}

} // namespace

std::size_t keyOfRow(std::span<const std::string_view> cells)
{
    constexpr std::size_t kPrime = 31;
    const std::hash<std::string_view> hash;
    return (hash(cells[1]) * kPrime + hash(cells[2])) * kPrime + hash(cells[3]);
}

std::vector<const Expectation*> Evidence::match(const Outline& document, std::span<const Entry> entries) const
{
    if (!tier) {
        return matchInReport(*this, document, entries);
    }
    std::set<std::size_t> numbers;
    for (const Entry& entry : entries) {
        numbers.insert(entry.number >= 1 && entry.number <= expectations.size() ? entry.number : 0);
    }
    const bool areNumbersSound = !numbers.contains(0) && numbers.size() == entries.size();
    std::vector<const Expectation*> matched;
    for (const Entry& entry : entries) {
        const std::size_t at = areNumbersSound ? entry.number - 1 : matched.size();
        const Expectation* byRank = at < expectations.size() ? &expectations[at] : nullptr;
        matched.push_back(tier == Tier::System ? systemExpectationOf(*this, document, entry) : byRank);
    }
    return matched;
}

EvidencePtr loadEvidence(const fs::path& file, const CheckOptions& options)
{
    std::error_code ignored;
    const fs::path folder = fs::absolute(file, ignored).lexically_normal().parent_path();
    DocumentRole kind =
        documentRoleOf(file).value_or(options.tier ? DocumentRole{{}, file.stem().string(), folder.parent_path()}
                                                   : DocumentRole{.reportFolder = folder});
    kind.tier = options.tier ? options.tier : kind.tier;
    kind.reportFolder = options.reportFolder.value_or(kind.reportFolder);

    std::shared_ptr<Evidence> evidence = identify(file, kind);
    evidence->isMisplaced = kind.tier && (folder.filename() != folderOf(*kind.tier) ||
                                          (kind.tier == Tier::Fusion) != (kind.category == kFusionKey));
    Result<Metrics> read = readFor(kind);
    if (!read) {
        const std::string name = fs::path(read.error().file).filename().string();
        evidence->whyUnusable = fmt::format("{}{}{}", name, name.empty() ? "" : ": ", read.error().message);
    }
    Metrics metrics = std::move(read).value_or(Metrics());
    const std::optional<ComparisonScope> own = scopeOf(metrics, kind.tier);
    evidence->scope = metrics.manifest.scope = options.scope.value_or(own.value_or(metrics.manifest.scope));
    if (evidence->isUsable() && own && own != evidence->scope) {
        evidence->whyUnusable = fmt::format("They are {}, and the check is {}.", wordOf(*own), wordOf(evidence->scope));
    }
    return complete(std::move(evidence), std::make_shared<const Metrics>(std::move(metrics)));
}

EvidencePtr evidenceFrom(std::shared_ptr<const Metrics> metrics, const fs::path& file)
{
    std::shared_ptr<Evidence> evidence = identify(file, documentRoleOf(file).value_or(DocumentRole()));
    evidence->scope = metrics->manifest.scope;
    return complete(std::move(evidence), std::move(metrics));
}

} // namespace assay::findings
