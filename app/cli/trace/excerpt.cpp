#include "analysis/trace/excerpt.h"

#include "analysis/core/io/files.h"
#include "app/cli/trace/commands.h"
#include "app/cli/trace/session.h"

#include <nlohmann/json.hpp>

namespace assay::cli {

using namespace trace;

namespace {

struct ExcerptArguments : TraceArguments {
    std::string output;
};

ExitStatus runExcerpt(const ExcerptArguments& arguments, const CommonOptions& common, Output& output)
{
    Session session(common, output);
    const Result<SheetSource> source = session.prepare(arguments, nullptr, SheetKind::Needs::Trace);
    const Result<> saved = source.and_then([&](const SheetSource& made) {
        return saveExport(arguments.output, excerptOf(*made.analysis, timeOf(*made.analysis, made.scope)),
                          arguments.inputs());
    });
    return saved ? session.finish({{"scope", source->scope.label()}, {"files", {arguments.output}}}, "")
                 : output.reject(saved.error());
}

} // namespace

Command excerptCommand()
{
    const auto arguments = std::make_shared<ExcerptArguments>();
    return {
        "excerpt", "Save a range or a step as a small trace that Perfetto opens",
        arguments->withScopeOptions({{"TRACE", kTraceHelp, &arguments->path.front()},
                                     {.names = "-o,--output",
                                      .help = "The JSON file to write",
                                      .target = &arguments->output,
                                      .valueName = "FILE",
                                      .isRequired = true}}),
        [arguments](const CommonOptions& common, Output& output) { return runExcerpt(*arguments, common, output); }};
}

} // namespace assay::cli
