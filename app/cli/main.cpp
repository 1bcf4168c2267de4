#include "app/cli/command_line.h"
#include "app/cli/documents.h"
#include "app/cli/groups.h"
#include "app/cli/trace/commands.h"
#include "app/end_process.h"

int main(int argc, char** argv)
{
    using namespace assay::cli;
    const std::vector<CommandGroup> groups{
        traceCommands(), ppuCommands(),
        llkCommands(),   planCommands(),
        spillCommands(), {.commands = {checkCommand(), exportCommand(), relinkCommand(), explainCommand()}}};
    assay::endProcess(runCommandLine("assay-cli", "Assay without a window: the same analyses, for scripts and CI.",
                                     groups, argc, argv));
}
