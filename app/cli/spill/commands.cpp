#include "app/cli/spill/commands.h"

#include "analysis/core/text.h"
#include "analysis/spill/read/lines.h"
#include "app/cli/groups.h"

#include <fmt/format.h>

namespace assay {

cli::CommandGroup cli::spillCommands()
{
    using namespace spill;
    return {"spill",
            "Register spills: of single files, and in studies",
            {readCommand(), occupancyCommand(), newCommand(), addCommand(), runCommand(), analyzeCommand(),
             bundleCommand(), newCapsuleCommand(), addToCapsuleCommand(), toolsCommand()}};
}

namespace spill {

Option countOption(std::string name, std::string help, std::string& target, std::int64_t least)
{
    static constexpr std::int64_t kMost = std::int64_t{1} << 30;
    return {std::move(name), std::move(help), &target, "N", {}, [least](const std::string& text) {
                return toInteger(text) >= least && toInteger(text) <= kMost
                           ? ""
                           : fmt::format("expected a whole number from {} to 2^30", least);
            }};
}

Option settingsOption(std::string name, std::string help, std::vector<std::string>& target)
{
    return {std::move(name), std::move(help), &target, "NAME=VALUE", {}, [](const std::string& text) {
                return contains(text, "=") && !text.starts_with('=') ? "" : "expected NAME=VALUE";
            }};
}

std::pair<std::string, std::string> toSetting(std::string_view text)
{
    return {std::string(upTo(text, "=")), std::string(after(text, "=").value_or(""))};
}

std::string titled(std::string_view title, const Table& table)
{
    return table.rowCount == 0
               ? ""
               : fmt::format("\n{}{}{}", title, title.empty() ? "" : "\n", cli::toAlignedText(table, table.rowCount));
}

} // namespace spill

} // namespace assay
