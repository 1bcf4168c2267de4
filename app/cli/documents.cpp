#include "app/cli/documents.h"

#include "analysis/core/text.h"
#include "analysis/kinds.h"

#include <fmt/format.h>

namespace assay::cli {

std::vector<Option> DocumentArguments::addTo(std::vector<Option> options)
{
    for (const DocumentKind& kind : documentKinds()) {
        for (const KindOption& option : kind.options) {
            if (const auto [entry, isNew] = values.try_emplace(option.name); isNew) {
                options.push_back({option.name, option.help, &entry->second, option.valueName, option.choices});
            }
        }
    }
    return options;
}

std::string DocumentArguments::misfit(const DocumentKind* kind, std::string_view except) const
{
    for (const auto& [name, value] : values) {
        const bool isTaken = kind != nullptr && std::ranges::count(kind->options, name, &KindOption::name) > 0;
        if (!value.empty() && !isTaken && name != except) {
            return fmt::format("{} does not apply to {}.", name, kind != nullptr ? kind->name : printable(path));
        }
    }
    return {};
}

DocumentRequest DocumentArguments::request(Output& output) const
{
    DocumentRequest request{path, {values.begin(), values.end()}, output.progress()};
    std::erase_if(request.options, [](const auto& option) { return option.second.empty(); });
    return request;
}

std::string tallyOf(std::span<const Diagnostic> problems)
{
    const auto counted = [&](Severity severity) {
        const auto count = static_cast<std::uint64_t>(std::ranges::count(problems, severity, &Diagnostic::severity));
        return count == 0 ? fmt::format("no {}s", nameOf(severity)) : countOf(count, nameOf(severity));
    };
    return counted(Severity::Error) + ", " + counted(Severity::Warning);
}

} // namespace assay::cli
