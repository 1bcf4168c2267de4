// The steps that write files, with their arguments as data. The CLI's options and the window's forms are both made
// from these, so neither can lack what the other has.
#pragma once

#include "analysis/ppu/evidence/examiner.h"

namespace assay::ppu {

struct StepArgument {
    enum class Type : std::uint8_t { File, Files, Folder, Output, Text, Texts, Integer, Number, Choice };

    std::string option; ///< without its dashes
    std::string label;  ///< empty if a form has no use for it
    Type type = Type::File;
    std::string help;
    bool isOptional = false;
    std::string fallback; ///< makes it optional too
    std::vector<std::string> choices;

    [[nodiscard]] bool isRequired() const { return !isOptional && fallback.empty(); }
    [[nodiscard]] bool isList() const { return type == Type::Files || type == Type::Texts; }
    /// Why the text is not of its type; empty if it is.
    [[nodiscard]] std::string misfit(const std::string& text) const;
};

/// "launch-topology" for "launch_topology".
[[nodiscard]] std::string optionOf(std::string_view key);

/// By option.
using StepValues = std::map<std::string, std::vector<std::string>, std::less<>>;

struct StepResult {
    EvidencePtr evidence; ///< null for a step that seals nothing
    std::vector<std::filesystem::path> written;
};

class GivenValues;

struct Step {
    std::string name; ///< of its command
    std::string title;
    std::string help;
    std::vector<StepArgument> arguments;
    StepResult (*perform)(Examiner&, const GivenValues&) = nullptr;
    std::optional<Kind> seals;

    /// For a button.
    [[nodiscard]] std::string verb() const { return title.substr(0, title.find(' ')); }
    /// A rejected step writes nothing.
    [[nodiscard]] Result<StepResult> run(const StepValues& values, const Progress& progress) const;
    /// The sealed document that running it would replace, if there is one.
    [[nodiscard]] std::optional<std::filesystem::path> wouldReplace(const StepValues& values) const;
};

[[nodiscard]] std::span<const Step> steps();
[[nodiscard]] const Step& stepNamed(std::string_view name);

/// Values as a step reads them. They have been checked against its arguments.
class GivenValues {
public:
    explicit GivenValues(StepValues values)
        : m_values(std::move(values))
    {
    }

    [[nodiscard]] const std::vector<std::string>& texts(std::string_view option) const
    {
        return m_values.find(option)->second;
    }
    /// Empty if it was not given.
    [[nodiscard]] std::string text(std::string_view option) const
    {
        return texts(option).empty() ? "" : texts(option).front();
    }
    [[nodiscard]] std::filesystem::path path(std::string_view option) const { return text(option); }
    [[nodiscard]] std::vector<std::filesystem::path> paths(std::string_view option) const
    {
        return {texts(option).begin(), texts(option).end()};
    }
    [[nodiscard]] std::int64_t integer(std::string_view option) const;
    [[nodiscard]] std::optional<double> number(std::string_view option) const;

private:
    StepValues m_values;
};

} // namespace assay::ppu
