#include "analysis/llk/extract/extract.h"

#include "analysis/core/text.h"
#include "app/cli/llk/commands.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::cli {

using namespace llk;

namespace {

struct ExtractArguments {
    std::string tree;
    std::string log;
    std::string arch;
    std::string output;
    std::string hardware;
    std::string registry;
    Texts defines;
    bool isPlain = false;
};

ExitStatus runExtract(const ExtractArguments& arguments, const CommonOptions& common, Output& output)
{
    const bool isLog = !arguments.log.empty();
    if (isLog == !arguments.tree.empty()) {
        return output.refuseUsage("Give either TREE or --build-log.");
    }
    const ExtractRequest request{chosen<Arch>(arguments.arch),
                                 isLog ? arguments.log : arguments.tree,
                                 arguments.output,
                                 arguments.hardware,
                                 arguments.registry,
                                 arguments.defines,
                                 !common.noCache,
                                 arguments.isPlain};
    const Result<Extraction> result = (isLog ? extractBuildLog : extractTree)(request, output.progress());
    if (!result) {
        return output.reject(result.error());
    }
    Json units = Json::array();
    std::uint64_t facts = 0;
    std::uint64_t errors = 0;
    for (const UnitOutcome& unit : result->units) {
        units.push_back({{"label", unit.label},
                         {"status", wordOf(unit.status)},
                         {"facts", unit.facts},
                         {"parse_errors", unit.parseErrors}});
        facts += unit.facts;
        errors += unit.parseErrors;
    }
    std::string text =
        fmt::format("{}/{} TUs parsed, {} of them afresh: {} and {}.\n", units.size() - holesIn(result->units),
                    units.size(), result->parsedAfresh, countOf(facts, "fact"), countOf(errors, "parse error"));
    for (const std::filesystem::path& file : result->written) {
        text += fmt::format("Wrote {}\n", printable(file.string()));
    }
    return output.finish(
        result->problems,
        {{"facts", facts}, {"parse_errors", errors}, {"parsed_afresh", result->parsedAfresh}, {"units", units}}, text);
}

} // namespace

Command extractCommand()
{
    const auto arguments = std::make_shared<ExtractArguments>();
    return {
        "extract",
        "Make a fact base from LLK headers, or from the kernels of a build log",
        {{.names = "TREE", .help = "A tt-llk or tt-metal checkout", .target = &arguments->tree, .isOptional = true},
         {"--build-log", "A log made with TT_METAL_LOG_KERNELS_COMPILE_COMMANDS=1", &arguments->log, "FILE"},
         archOption(arguments->arch),
         required({"-o,--output", "The facts; the defines or the coverage go beside them", &arguments->output, "FILE"}),
         {"--hardware", "The folder with cfg_defines.h, if the tree lacks it", &arguments->hardware, "DIR"},
         {"-D,--define", "A further macro, to see the other branch of an #if", &arguments->defines, "NAME[=VALUE]"},
         registryOption(arguments->registry),
         {"--plain", "One whole parse after another, with no short cut and no cache", &arguments->isPlain}},
        [arguments](const CommonOptions& common, Output& output) { return runExtract(*arguments, common, output); }};
}

} // namespace assay::cli
