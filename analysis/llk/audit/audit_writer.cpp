// An audit can have a hundred thousand sites, so its text is written directly and on all cores, a record to a line.
#include "analysis/core/documents/document_kind.h"
#include "analysis/core/io/file_saver.h"
#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/llk/audit/audit_file.h"
#include "analysis/llk/catalogue.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

namespace assay::llk {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t kRecordsPerPiece = 128;

template <typename T>
struct Member {
    std::string_view key;
    const T& value;
};
template <typename T>
Member(std::string_view, const T&) -> Member<T>;

class JsonText {
public:
    void raw(std::string_view part) { text.append(part); }

    /// The members, with a comma before each but the first of an object.
    void members(const auto&... each) { (add(each), ...); }

    void add(std::string_view string)
    {
        text += '"';
        const auto needsEscape = [](char c) { return c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' '; };
        // Without an early exit, the compiler vectorises the test.
        std::uint8_t any = 0;
        for (const char c : string) {
            any |= static_cast<std::uint8_t>(needsEscape(c));
        }
        if (any == 0) {
            text.append(string);
        }
        for (const char c : any == 0 ? "" : string) {
            text += needsEscape(c) ? fmt::format("\\u{:04x}", static_cast<int>(c)) : std::string(1, c);
        }
        text += '"';
    }

    template <std::integral T>
    void add(T number)
    {
        if constexpr (std::is_same_v<T, bool>) {
            raw(number ? "true" : "false");
        } else {
            raw(fmt::format_int(number).c_str());
        }
    }

    template <typename Enum>
        requires std::is_enum_v<Enum>
    void add(Enum value)
    {
        add(wordOf(value));
    }

    template <typename T>
    void add(const Member<T>& member)
    {
        text.append(text.back() == '{' ? "\"" : ", \"").append(member.key).append("\": ");
        add(member.value);
    }

    template <typename T>
    void add(const std::vector<T>& list)
    {
        raw("[");
        for (const T& item : list) {
            raw(&item == list.data() ? "" : ", ");
            add(item);
        }
        raw("]");
    }

    void object(const auto&... each)
    {
        raw("{");
        members(each...);
        raw("}");
    }

    void add(const Site& site) { object(Member{"file", site.file}, Member{"line", site.line}); }

    void add(const AuditedFile& file)
    {
        object(Member{"file", file.file}, Member{"facts", file.facts}, Member{"parse_errors", file.parseErrors});
    }

    void add(const UnknownCall& call)
    {
        object(Member{"name", call.name}, Member{"file", call.first.file}, Member{"line", call.first.line},
               Member{"count", call.count});
    }

    void add(const Evidence& evidence)
    {
        m_scratch.assign(evidence.site.file).append(":").append(fmt::format_int(evidence.site.line).c_str());
        m_scratch.append(" ").append(wordOf(evidence.role)).append(" ").append(wordOf(evidence.thread));
        add(m_scratch.append(" ").append(evidence.text));
    }

    void add(const Writer& writer)
    {
        object(Member{"file", writer.site.file}, Member{"line", writer.site.line}, Member{"thread", writer.thread},
               Member{"field", writer.field}, Member{"mode", writer.mode}, Member{"mask", writer.mask},
               Member{"exact", writer.isExact});
    }

    void addIf(bool isGiven, const auto& member)
    {
        if (isGiven) {
            add(member);
        }
    }

    void add(const Finding& finding)
    {
        raw("{");
        members(Member{"id", finding.id}, Member{"file", finding.anchor.file}, Member{"line", finding.anchor.line});
        addIf(finding.offset.has_value(), Member{"off", finding.offset.value_or(0)});
        members(Member{"function", finding.function}, Member{"thread", finding.thread}, Member{"kind", finding.kind},
                Member{"hint", finding.hint});
        addIf(!finding.safety.empty(), Member{"safety", finding.safety});
        members(Member{"subject", finding.subject}, Member{"detail", finding.detail},
                Member{"evidence", finding.evidence}, Member{"resources", finding.resources},
                Member{"sites", finding.sites});
        addIf(finding.omittedSites > 0, Member{"omitted_sites", finding.omittedSites});
        addIf(!finding.writers.empty(), Member{"writers", finding.writers});
        raw("}");
    }

    void add(const Seam& seam)
    {
        std::vector<Thread> threads;
        std::ranges::transform(seam.sites, std::back_inserter(threads), &SeamSite::thread);
        raw("{");
        members(Member{"id", seam.id}, Member{"row", seam.row}, Member{"file", seam.file},
                Member{"function", seam.function}, Member{"key", seam.key}, Member{"resources", seam.resources},
                Member{"sites", seam.sites}, Member{"threads", threads});
        addIf(seam.omittedSites > 0, Member{"omitted_sites", seam.omittedSites});
        raw("}");
    }

    std::string text;

private:
    std::string m_scratch;
};

/// Text in pieces, as joining them would cost as much as making them.
class Pieces : public JsonText {
public:
    template <typename T>
    void addLines(std::string_view key, std::span<const T> records)
    {
        text += fmt::format(",\n \"{}\": [", key);
        m_pieces.push_back(std::exchange(text, "]"));
        const std::size_t first = m_pieces.size();
        m_pieces.resize(first + ((records.size() + kRecordsPerPiece - 1) / kRecordsPerPiece));
        tbb::parallel_for(first, m_pieces.size(), [&](std::size_t piece) {
            JsonText part;
            const std::size_t begin = (piece - first) * kRecordsPerPiece;
            for (std::size_t at = begin; at < std::min(records.size(), begin + kRecordsPerPiece); ++at) {
                part.raw(at == 0 ? "\n  " : ",\n  ");
                part.add(records[at]);
            }
            m_pieces[piece] = std::move(part.text);
        });
    }

    Texts finish()
    {
        m_pieces.push_back(text);
        return std::move(m_pieces);
    }

private:
    Texts m_pieces;
};

void addInputs(JsonText& out, const AuditInputs& inputs, const fs::path& folder)
{
    Texts facts;
    std::ranges::transform(inputs.facts, std::back_inserter(facts),
                           [&](const fs::path& file) { return relativeName(file, folder); });
    out.raw(",\n \"inputs\": {");
    out.add(Member{"facts", facts});
    for (const auto& [key, path] : {std::pair("defines", inputs.defines),
                                    {"registry", inputs.registry},
                                    {"coverage", inputs.coverage},
                                    {"source", inputs.source},
                                    {"hardware", inputs.hardware},
                                    {"log", inputs.log}}) {
        out.addIf(!path.empty(), Member{key, relativeName(path, folder)});
    }
    out.addIf(!inputs.root.empty(), Member{"root", inputs.root});
    out.raw("}");
}

Texts piecesOf(const Audit& audit, const fs::path& folder)
{
    Pieces out;
    out.raw("{");
    out.members(Member{"tool", audit.tool}, Member{"format", kAuditFormat}, Member{"arch", audit.arch},
                Member{"authority", std::string_view("advisory")}, Member{"parse_errors", audit.parseErrors},
                Member{"scoped_to_changed", audit.changedFiles.has_value()});
    out.addIf(audit.changedFiles.has_value(), Member{"changed_files", audit.changedFiles.value_or(Texts())});
    out.addIf(!audit.degraded.empty(), Member{"degraded", audit.degraded});
    out.members(Member{"bounds", audit.bounds}, Member{"registry_sha256", audit.registrySha256});
    addInputs(out, audit.inputs, folder);
    out.raw(",\n \"checks\": {");
    for (const Checker checker : every<Checker>()) {
        if (audit.wasRun[checker]) {
            const std::span<const Finding> findings =
                std::ranges::equal_range(audit.findings, checker, {}, &Finding::checker);
            out.raw(fmt::format("{}\n \"{}\": {{", out.text.back() == '{' ? "" : ",", wordOf(checker)));
            out.members(Member{"description", textOf(checker).description},
                        Member{"blind_spots", textOf(checker).blindSpots}, Member{"count", findings.size()});
            out.addLines("findings", findings);
            out.raw("}");
        }
    }
    out.raw("}");
    out.addLines("seams", std::span(audit.seams));
    out.addLines("files", std::span(audit.files));
    out.addLines("unknown_calls", std::span(audit.unknownCalls));
    out.raw("\n}\n");
    return out.finish();
}

} // namespace

std::string auditName(Arch arch)
{
    return fmt::format("audit.{}.json", wordOf(arch));
}

std::string relativeName(const fs::path& path, const fs::path& folder)
{
    std::error_code unknown;
    return path.empty() ? "" : fs::proximate(normalPath(path), folder.empty() ? "." : folder, unknown).string();
}

fs::path pathNamed(std::string_view name, const fs::path& folder)
{
    std::error_code unknown;
    return name.empty() ? fs::path() : fs::weakly_canonical(fs::absolute(folder / name, unknown), unknown);
}

std::string auditText(const Audit& audit, const fs::path& folder)
{
    return fmt::to_string(fmt::join(piecesOf(audit, folder), ""));
}

Result<> saveAudit(const Audit& audit, const fs::path& file, std::vector<fs::path> inputs)
{
    if (contains(headOf(file), "\"assay-llk-review/")) {
        return failure("would_replace", file, "This is a review, which an audit must not replace.");
    }
    inputs.insert(inputs.end(), audit.inputs.facts.begin(), audit.inputs.facts.end());
    inputs.insert(inputs.end(), {audit.inputs.defines, audit.inputs.registry, audit.inputs.coverage});
    std::error_code missing;
    if (std::ranges::any_of(inputs, [&](const fs::path& input) { return fs::equivalent(file, input, missing); })) {
        return failure("read_only", file, "This file is one of the inputs, which an audit never replaces.");
    }
    const fs::path folder = normalPath(file).parent_path();
    return makeFolder(folder).and_then([&] {
        FileSaver saver(file);
        for (const std::string& piece : piecesOf(audit, folder)) {
            saver.write(piece);
        }
        return saver.commit();
    });
}

} // namespace assay::llk
