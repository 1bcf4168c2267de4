// A command from a struct of arguments and a function of them.
#pragma once

#include "analysis/core/documents/field.h"
#include "analysis/core/words.h"
#include "app/cli/command.h"

namespace assay::cli {

/// `run` takes the arguments that `optionsOf` has pointed the options at. It may reject its input.
template <typename Arguments>
Command makeCommand(std::string name, std::string help, ExitStatus (*run)(const Arguments&, Output&),
                    const auto& optionsOf)
{
    const auto arguments = std::make_shared<Arguments>();
    return {std::move(name), std::move(help), std::invoke(optionsOf, *arguments),
            [arguments, run](const CommonOptions&, Output& output) {
                const Result<ExitStatus> status = orRejection([&] { return run(*arguments, output); });
                return status ? *status : output.reject(status.error());
            }};
}

template <typename Arguments>
Command makeCommand(std::string name, std::string help, ExitStatus (*run)(const Arguments&, Output&))
{
    return makeCommand(std::move(name), std::move(help), run, &Arguments::options);
}

template <Worded Enum>
[[nodiscard]] std::vector<std::string> choicesOf()
{
    return {kWords<Enum>.begin(), kWords<Enum>.end()};
}

} // namespace assay::cli
