#include "analysis/trace/notices.h"

#include "analysis/core/text.h"

#include <fmt/format.h>

namespace assay::trace {

namespace {

struct Wording {
    std::string_view code;
    std::string_view noun;    ///< what is counted
    std::string_view message; ///< {} is the count with its noun
};

constexpr auto kWordings = std::to_array<Wording>({
    {"invalid_utf8", "string", "Replaced invalid UTF-8 with U+FFFD in {}."},
    {"control_char", "string", "Kept raw control characters in {}; they are shown escaped."},
    {"bad_escape", "string", "Read the backslashes literally in {} with an invalid escape."},
    {"unescaped_quote", "name", "Read unescaped quotes as part of {}."},
    {"nonfinite", "value", "Read {} such as NaN, inf or N/A as null."},
    {"missing_value", "key", "Read null for {} without a value."},
    {"stray_comma", "comma", "Read past {} out of place."},
    {"bad_event", "unreadable part", "Skipped {} up to the next whole event, so totals are lower bounds."},
    {"truncated", "", "The file is cut short. Every complete event was kept, so totals are lower bounds."},
    {"trailing_data", "byte", "Left {} unread after the end of the trace."},
    {"bad_time", "slice", "Set aside {} without a usable ts or dur."},
    {"negative_duration", "slice", "Set aside {} with a negative duration."},
    {"zero_timestamp", "slice", "Set aside {} with a lost timestamp: ts 0, long before everything else."},
    {"unmatched", "event", "Set aside {}: a begin without its end, or an end without its begin."},
    {"data_loss", "", "The profiler says that it dropped data, so totals are lower bounds."},
    {"owner_local", "",
     "Each lane of this PPU timeline has its own origin: lanes are unaligned, and times compare only within one. Open "
     "it in the window, or use assay-cli ppu."},
    {"overlap", "kernel", "{} started before an earlier one on the same stream had ended. Extra lanes show them."},
    {"suspect_duration", "kernel", "{} wholly covered two or more later ones, so the duration is suspect."},
    {"zero_duration", "GPU event", "{} lasted 0 ns: counted, but adding no time."},
    {"graph_launch", "kernel", "{} ran from a graph launch, which hides the operator."},
    {"unlinked", "kernel", "{} had no recorded launch."},
    {"early_kernel", "kernel", "{} started before the launch did, so host and GPU clocks disagree."},
    {"multi_device", "device", "GPU work ran on {}. Each is reported on its own."},
    {"no_gpu", "", "The trace has no GPU work, so there is no busy or idle time to report."},
    {"graph_opaque", "graph replay", "The kernels inside {} were not recorded."},
    {"straddling", "host event", "Left {} out of the call tree for ending after the caller."},
    {"not_drawn", "event", "Did not draw {} of an unknown phase or without a time of its own."},
});
static_assert(kWordings.size() == static_cast<std::size_t>(Notice::NotDrawn) + 1);

} // namespace

std::string_view codeOf(Notice notice)
{
    return kWordings[static_cast<std::size_t>(notice)].code;
}

void NoticeLog::add(Notice notice, SliceId event, std::uint64_t byteOffset, std::uint64_t count)
{
    Tally& tally = m_tallies[static_cast<std::size_t>(notice)];
    tally.count += count;
    if (std::pair(byteOffset, event) < std::pair(tally.firstOffset, tally.firstEvent)) {
        tally.firstOffset = byteOffset;
        tally.firstEvent = event;
    }
    if (event != SliceId::None && tally.listed < kListedEvents) {
        ++tally.listed;
        m_listed.push({static_cast<std::uint32_t>(notice), event});
    }
}

std::vector<Diagnostic> NoticeLog::diagnostics(const std::filesystem::path& file) const
{
    std::vector<Diagnostic> diagnostics;
    for (std::size_t notice = 0; notice < m_tallies.size(); ++notice) {
        const Tally& tally = m_tallies[notice];
        if (tally.count == 0) {
            continue;
        }
        const Wording& wording = kWordings[notice];
        Diagnostic& diagnostic = diagnostics.emplace_back(Diagnostic{
            .rule = std::string(wording.code),
            .severity = static_cast<Notice>(notice) < Notice::Overlap ? Severity::Warning : Severity::Note,
            .message = fmt::format(fmt::runtime(wording.message), countOf(tally.count, wording.noun)),
            .file = file.string(),
            .place = {.event = tally.firstEvent},
            .count = tally.count,
        });
        if (tally.firstOffset != kNoOffset) {
            diagnostic.place.byteOffset = tally.firstOffset;
        }
        for (const Listed& listed : m_listed) {
            if (listed.notice == notice) {
                diagnostic.events.push_back(listed.event);
            }
        }
        std::ranges::sort(diagnostic.events);
        diagnostic.events.erase(std::ranges::unique(diagnostic.events).begin(), diagnostic.events.end());
    }
    return diagnostics;
}

} // namespace assay::trace
