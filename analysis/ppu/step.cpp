// What all steps do alike.
#include "analysis/core/text.h"
#include "analysis/ppu/steps.h"

#include <fmt/format.h>

#include <cmath>

namespace assay::ppu {

std::string StepArgument::misfit(const std::string& text) const
{
    if (type == Type::Integer && toInteger(text).value_or(-1) < 0) {
        return "must be a whole number from 0";
    }
    if (type == Type::Number && !std::isfinite(toDouble(text).value_or(NAN))) {
        return "must be a number, with a point before any decimals";
    }
    if (type == Type::Choice && std::ranges::count(choices, text) == 0) {
        return fmt::format("must be one of {}", fmt::join(choices, ", "));
    }
    return {};
}

Result<StepResult> Step::run(const StepValues& values, const Progress& progress) const
{
    StepValues complete = values;
    for (const StepArgument& argument : arguments) {
        std::vector<std::string>& given = complete[argument.option];
        std::erase_if(given, [](const std::string& text) { return trimmed(text).empty(); });
        if (given.empty() && !argument.fallback.empty()) {
            given.push_back(argument.fallback);
        }
        const std::string complaint =
            given.empty() ? std::string(argument.isRequired() ? "must be given" : "") : argument.misfit(given.front());
        if (!complaint.empty()) {
            return failure("EV-FIELD", {}, fmt::format("{} {}.", argument.label, complaint));
        }
    }
    Examiner examiner(progress);
    return orRejection([&] { return perform(examiner, GivenValues(std::move(complete))); });
}

std::optional<std::filesystem::path> Step::wouldReplace(const StepValues& values) const
{
    const auto given = values.find(arguments.back().option);
    if (!seals || given == values.end() || given->second.empty()) {
        return std::nullopt;
    }
    std::filesystem::path file = given->second.front() + std::string(schemaOf(*seals).suffix);
    std::error_code unknown;
    return std::filesystem::exists(file, unknown) ? std::optional(file) : std::nullopt;
}

std::string optionOf(std::string_view key)
{
    std::string option(key);
    std::ranges::replace(option, '_', '-');
    return option;
}

const Step& stepNamed(std::string_view name)
{
    return *std::ranges::find(steps(), name, &Step::name);
}

std::int64_t GivenValues::integer(std::string_view option) const
{
    return toInteger(text(option)).value_or(0);
}

std::optional<double> GivenValues::number(std::string_view option) const
{
    return toDouble(text(option));
}

} // namespace assay::ppu
