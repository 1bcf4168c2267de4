// What extraction from a tree and from a log share. Its functions end a reader by rejection: see core's field.h.
#pragma once

#include "analysis/llk/extract/extract.h"
#include "analysis/llk/extract/units.h"

namespace assay::llk {

class ExtractSession {
public:
    /// Parses units that the cache lacks. It may take short cuts, and must then list the includes that those hide.
    using Parse = std::function<std::vector<ParsedUnit>(std::vector<SourceUnit>)>;

    ExtractSession(const ExtractRequest& request, const Progress& progress);

    [[nodiscard]] const Registry& registry() const { return m_registry; }
    /// Holds the stand-ins for the toolchain's headers.
    [[nodiscard]] const std::filesystem::path& stubs() const { return m_stubs; }
    /// The language, the options and the request's defines.
    [[nodiscard]] Texts commonArguments() const;

    [[nodiscard]] std::vector<ParsedUnit> parse(const std::vector<SourceUnit>& units) const;
    [[nodiscard]] std::vector<ParsedUnit> parseOrRecall(const std::vector<SourceUnit>& units, const Parse& parseAfresh);

    /// Adds a line to the fact base. `facts` is a JSON list.
    void addLine(const std::string& unit, const ParsedUnit& parsed, std::string_view facts);
    /// A file beside the facts.
    void addFile(const std::string& name, std::string_view content);
    /// Saves the facts.
    [[nodiscard]] Extraction finish();

    Extraction result;

private:
    void save(const std::filesystem::path& file, std::string_view content);

    const ExtractRequest& m_request;
    const Progress& m_progress;
    Registry m_registry;
    Extractor m_extractor;
    std::filesystem::path m_stubs;
    std::vector<std::filesystem::path> m_inputs;
    std::string m_lines;
};

} // namespace assay::llk
