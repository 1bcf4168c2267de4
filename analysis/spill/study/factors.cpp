#include "analysis/spill/study/study.h"

#include <fmt/format.h>

#include <set>

namespace assay::spill {

namespace {

constexpr auto kKnobsThatDefaultToOne = wordList("num_ctas", "occupancy");

/// Those that are unset are left out.
Settings factorsOf(const Variant& variant)
{
    const Environment& environment = variant.environment;
    Settings factors{{"workload", variant.workload},
                     {"backend", std::string(wordOf(variant.backend))},
                     {"numeric", environment.numericMode()}};
    // A knob may share its name with a variable, and neither must hide the other.
    const auto add = [&](std::string_view name, const std::string& value) {
        if (!value.empty()) {
            std::string& known = factors[std::string(name)];
            known += known.empty() ? value : ", " + value;
        }
    };
    for (const EnvironmentText& text : kEnvironmentTexts) {
        add(text.key, text.isFactor ? environment.*text.member : "");
    }
    for (const auto& [name, value] : environment.variables) {
        add(name, name == kEnableTile || name == kApprox || name == kFtz ? "" : value);
    }
    for (const auto& [name, value] : variant.knobs) {
        add(name, value);
    }
    for (const std::string_view name : kKnobsThatDefaultToOne) {
        factors.emplace(name, "1");
    }
    return factors;
}

std::string valueIn(const Settings& settings, std::string_view name)
{
    const auto found = settings.find(name);
    return found != settings.end() ? found->second : "";
}

} // namespace

bool Environment::isOn(std::string_view variable) const
{
    return valueIn(variables, variable) == "1";
}

std::string Environment::numericMode() const
{
    return fmt::format("approx={:d},ftz={:d}", isOn(kApprox), isOn(kFtz));
}

std::string Variant::knob(std::string_view name) const
{
    return !knobs.contains(name) && std::ranges::count(kKnobsThatDefaultToOne, name) > 0 ? "1" : valueIn(knobs, name);
}

std::vector<std::string> confoundersOf(std::span<const Variant* const> variants, std::string_view declared)
{
    std::set<std::string> names;
    const Settings first = variants.empty() ? Settings() : factorsOf(*variants.front());
    for (const Variant* variant : variants) {
        std::vector<Settings::value_type> unshared;
        std::ranges::set_symmetric_difference(first, factorsOf(*variant), std::back_inserter(unshared));
        for (const auto& [name, value] : unshared) {
            names.insert(name);
        }
    }
    names.erase(std::string(declared));
    return {names.begin(), names.end()};
}

std::string factorOf(const Variant& variant, std::string_view factor)
{
    return valueIn(factorsOf(variant), factor);
}

bool differIn(const Variant& a, const Variant& b, std::string_view factor)
{
    return factorOf(a, factor) != factorOf(b, factor);
}

} // namespace assay::spill
