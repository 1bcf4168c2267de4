#include "analysis/core/text.h"
#include "analysis/ppu/evidence/schemas.h"
#include "analysis/ppu/timeline/declarations.h"

#include <fmt/format.h>

namespace assay::ppu {

namespace {

void requireWindow(const Receipt& receipt, const Analysis& analysis, SiteId site)
{
    const Timeline& timeline = receipt.timeline;
    const std::span<const Event> events = timeline.eventsOf(analysis.owner);
    const auto isWindow = [site](const Event& event) { return event.isRangeOn(site); };
    if (const auto count = std::ranges::count_if(events, isWindow); count != 1) {
        reject("TL-WINDOW", receipt.raw.path,
               fmt::format("Owner {} has {} ranges on the window site {}, and must have one.", analysis.owner, count,
                           numberOf(site)));
    }
    const Interval window = std::ranges::find_if(events, isWindow)->time;
    for (const Event& event : events) {
        if (analysis.covers(event) && event.time.clippedTo(window) != event.time) {
            reject("TL-WINDOW", receipt.raw.path,
                   fmt::format("Owner {}, record {}: \"{}\" sticks out of the analysis window.", analysis.owner,
                               event.begin.sequence, printable(timeline.siteOf(event).name)));
        }
    }
}

void requireEveryBlock(const Receipt& receipt, SiteId site)
{
    std::vector<std::size_t> counts(receipt.launch.grid.count()); // no more than there are owners
    for (const Event& event : receipt.timeline.events) {
        counts[receipt.timeline.owners[event.owner].block] += event.isRangeOn(site) ? 1U : 0U;
    }
    if (const auto wrong = std::ranges::find_if(counts, [](std::size_t count) { return count != 1; });
        wrong != counts.end()) {
        reject("TL-BLOCKS", receipt.raw.path,
               fmt::format("Block {} has {} ranges on the coverage site {}, and must have one.", wrong - counts.begin(),
                           *wrong, numberOf(site)));
    }
}

} // namespace

std::shared_ptr<Receipt> decode(Examiner& examiner, const TimelineFiles& files)
{
    examiner.progress().report("Decoding");
    const auto [raw, bytes] = examiner.read(files.raw, kCaptureLimitBytes);
    const Buffer buffer(bytes, raw.path);
    auto receipt = std::make_shared<Receipt>();
    receipt->manifest = examiner.readDocument(files.manifest, kManifestSchema);
    receipt->dictionary = examiner.readDocument(files.dictionary, kDictionarySchema);
    receipt->raw = raw;
    receipt->bound = {raw, receipt->manifest.file, receipt->dictionary.file};
    readDeclarations(examiner, &buffer, *receipt);
    receipt->records = buffer.decodeInto(receipt->timeline);

    if (const std::optional<Analysis>& analysis = receipt->analysis; analysis && analysis->window) {
        requireWindow(*receipt, *analysis, *analysis->window);
    }
    if (const BlockCoverage& coverage = receipt->coverage; coverage.hasAllBlocks && coverage.site) {
        requireEveryBlock(*receipt, *coverage.site);
    }
    const auto outlasts = [&](const Event& event) {
        return static_cast<double>(event.time.endNs) > receipt->durationNs;
    };
    if (const auto late = std::ranges::find_if(receipt->timeline.events, outlasts);
        late != receipt->timeline.events.end()) {
        receipt->remark("TL-SPAN", Severity::Note, raw.path,
                        fmt::format("The records of owner {} span more than \"kernel_duration_ns\".", late->owner));
    }
    return receipt;
}

} // namespace assay::ppu
