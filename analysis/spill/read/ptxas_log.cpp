#include "analysis/core/text.h"
#include "analysis/spill/read/compiler_output.h"
#include "analysis/spill/read/lines.h"

#include <fmt/format.h>

namespace assay::spill {

namespace {

constexpr std::string_view kEntry = "Compiling entry function '";
constexpr std::string_view kFailed = "compile_failed";

struct Sign {
    std::string_view text;
    std::string_view rule;
    Severity severity;
    std::string_view meaning;
};

constexpr auto kSigns = std::to_array<Sign>({
    {"adjusting per thread register count of", "cap_raised", Severity::Warning,
     "The register cap was below the least that ptxas allows, and was raised"},
    {"Overriding global maxrregcount", "cap_overridden", Severity::Warning,
     "The kernel's launch bounds won over the register cap"},
    {".minnctapersm will be ignored", "bounds_ignored", Severity::Warning, "The launch bounds were ignored"},
    {"cannot be statically determined", "stack_unknown", Severity::Warning, "The stack may be larger than is shown"},
    {"ptxas error", kFailed, Severity::Error, "The compilation failed"},
    {"ptxas fatal", kFailed, Severity::Error, "The compilation failed"},
    {"nvcc fatal", kFailed, Severity::Error, "The compilation failed"},
});

/// 16 for "16 bytes smem" and the `suffix` " bytes smem".
Value numberBefore(std::string_view line, std::string_view suffix)
{
    const std::size_t end = line.find(suffix);
    if (end == std::string_view::npos) {
        return std::nullopt;
    }
    line = line.substr(0, end);
    return toCount(line.substr(line.find_last_not_of("0123456789") + 1));
}

class LogReader {
public:
    LogReader(std::string_view text, const std::filesystem::path& file)
        : m_lines(text)
        , m_file(file)
    {
    }

    PtxasLog read()
    {
        while (const std::optional<std::string_view> line = m_lines.next()) {
            readLine(*line);
        }
        dropOpenEntry();
        return std::move(m_log);
    }

private:
    void readLine(std::string_view line)
    {
        if (contains(line, "nvlink info")) {
            m_log.isLinkedLater = true;
            say("linked_later", Severity::Note, m_lines.number(),
                "The code is linked later, which can raise its registers and stack. A resource dump of the linked "
                "binary has the final counts.");
        } else if (const std::optional<std::string_view> entry = after(line, kEntry)) {
            openEntry(*entry);
        } else if (const std::optional<std::string_view> name = after(line, "Function properties for ")) {
            m_described = FunctionRecord{std::string(upTo(*name, " \t\x1b")), m_arch, m_lines.number()};
        } else if (contains(line, " bytes stack frame")) {
            readProperties(line);
        } else if (const auto usage = after(line, "Used "); usage && numberBefore(*usage, " register")) {
            closeEntry(*usage);
        } else {
            readSigns(line);
        }
    }

    void openEntry(std::string_view rest)
    {
        dropOpenEntry();
        m_arch = upTo(after(rest, "' for '").value_or(""), "'");
        m_open = LoggedFunction{{std::string(upTo(rest, "'")), m_arch, m_lines.number()}};
        // Device functions that come before any entry are of the first entry's architecture.
        for (std::size_t at = 0; at < m_log.deviceFunctions.size() && m_log.deviceFunctions[at].arch.empty(); ++at) {
            m_log.deviceFunctions[at].arch = m_arch;
        }
    }

    void readProperties(std::string_view line)
    {
        const std::optional<FunctionRecord> described = std::exchange(m_described, std::nullopt);
        if (!described) {
            return;
        }
        LoggedFunction& function = m_open && m_open->name == described->name
                                       ? *m_open
                                       : m_log.deviceFunctions.emplace_back(LoggedFunction{*described});
        function.frame = function.stack = numberBefore(line, " bytes stack frame");
        function.spillStores = numberBefore(line, " bytes spill stores");
        function.spillLoads = numberBefore(line, " bytes spill loads");
        m_log.hasSpills = m_log.hasSpills || isPositive(function.spillBytes());
    }

    void closeEntry(std::string_view usage)
    {
        if (std::optional<LoggedFunction> entry = std::exchange(m_open, std::nullopt)) {
            entry->regs = numberBefore(usage, " register");
            entry->barriers = numberBefore(usage, " barrier");
            entry->smem = numberBefore(usage, " bytes smem").value_or(0);
            entry->stack = std::max(entry->frame, numberBefore(usage, " bytes cumulative stack size"));
            m_log.entries.push_back(std::move(*entry));
        }
    }

    void dropOpenEntry()
    {
        if (const std::optional<LoggedFunction> entry = std::exchange(m_open, std::nullopt)) {
            say("truncated", Severity::Warning, entry->line,
                fmt::format("The entry of {} never ends, and is left out. The log is cut short, or parallel jobs "
                            "wrote into it at once.",
                            printable(entry->name)));
        }
    }

    void readSigns(std::string_view line)
    {
        for (const Sign& sign : kSigns) {
            if (contains(line, sign.text)) {
                m_log.hasFailed = m_log.hasFailed || sign.rule == kFailed;
                say(sign.rule, sign.severity, m_lines.number(),
                    fmt::format("{}: {}", sign.meaning,
                                printable(trimmed(after(line, " : ").value_or(line)).substr(0, 300))));
            }
        }
    }

    void say(std::string_view rule, Severity severity, std::uint64_t line, std::string message)
    {
        remark(m_log.remarks, {std::string(rule), severity, std::move(message), m_file, {.line = line}});
    }

    Lines m_lines;
    const std::filesystem::path& m_file;
    PtxasLog m_log;
    std::string m_arch;
    std::optional<LoggedFunction> m_open;
    std::optional<FunctionRecord> m_described; ///< whose properties come next
};

} // namespace

bool looksLikePtxasLog(std::string_view text)
{
    return contains(text, kEntry) || contains(text, "ptxas info") || std::ranges::any_of(kSigns, [&](const Sign& sign) {
               return sign.rule == kFailed && contains(text, sign.text);
           });
}

Result<PtxasLog> readPtxasLog(std::string_view text, const std::filesystem::path& file)
{
    PtxasLog log = LogReader(text, file).read();
    if (log.entries.empty() && !log.hasFailed) {
        return failure("ptxas_no_data", file,
                       "The log has no whole entry of a kernel. Compile with -Xptxas -v, and keep standard error.");
    }
    return log;
}

} // namespace assay::spill
