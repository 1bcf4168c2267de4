// The commands of `assay-cli llk`, and what they share.
#pragma once

#include "analysis/llk/publish/tables.h"
#include "app/cli/make_command.h"

namespace assay::cli {

[[nodiscard]] Command extractCommand();
[[nodiscard]] std::vector<Command> auditCommands();
[[nodiscard]] std::vector<Command> runCommands();
[[nodiscard]] std::vector<Command> reviewCommands();

/// Of a word that the parser has checked against choicesOf.
template <typename Enum>
[[nodiscard]] Enum chosen(std::string_view word)
{
    return fromWord<Enum>(word).value_or(Enum{});
}

[[nodiscard]] Option required(Option option);
[[nodiscard]] Option archOption(std::string& target);
[[nodiscard]] Option registryOption(std::string& target);

/// Every row, in full: the reader needs ids that can be copied.
[[nodiscard]] std::string wholeText(const Table& table);

/// A file of a run, and options for the inputs that it does not name.
struct RunArguments {
    std::string path;
    std::string audit;
    std::string source;
    std::string prior;

    /// Puts the file before `others`, and the options after them.
    [[nodiscard]] std::vector<Option> around(std::string name, std::string help, std::vector<Option> others = {});
    [[nodiscard]] Result<llk::Run> open(Output& output) const;
};

/// The headline, the caveats and the tally, which go with any count.
[[nodiscard]] ExitStatus finishWith(const llk::RunState& state, Output& output, Json fields, std::string_view text);

} // namespace assay::cli
