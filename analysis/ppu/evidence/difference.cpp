#include "analysis/ppu/evidence/difference.h"

#include "analysis/core/text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <map>
#include <set>

namespace assay::ppu {

namespace {

using KeySet = std::set<std::string_view>;

const KeySet kProse{"interpretation_limits", "errors", "warnings", "notes"};
const KeySet kMayBeAbsent{
    "flags", "begin_flags", "end_flags", "id", "slowest_owner_stable", "missing_decision_bindings", "timer_sanity"};
/// Their keys are names of the user's, so one more is a further result rather than an unknown key.
const KeySet kMaps{"ranges",       "metric_summaries",      "metrics",        "components",
                   "measurements", "component_duration_ns", "validity_counts"};
const KeySet kWholeValues{"device_identity", "runtime_identity", "device",
                          "runtime",         "deviceIdentity",   "runtimeIdentity"};
const KeySet kUnordered{"launch_ids", "capture_evidence_ids", "missing_requested_metrics",
                        "uninterpretable_requested_metrics"};

bool isSameNumber(const Json& a, const Json& b)
{
    // The library's own comparison casts between signed and unsigned.
    if (a.is_number_integer() && b.is_number_integer()) {
        return a.get<std::uint64_t>() == b.get<std::uint64_t>() && (a.get<double>() < 0) == (b.get<double>() < 0);
    }
    return a.get<double>() == b.get<double>();
}

[[noreturn]] void rejectAs(const Field& stored, const Json& derived)
{
    const auto shown = [](const Json& value) {
        return printable(value.dump(-1, ' ', true, Json::error_handler_t::replace).substr(0, 80));
    };
    stored.reject(fmt::format("is {}, but deriving it again gives {}", shown(stored.json()), shown(derived)));
}

void compare(const Field& stored, const Json& derived, std::string_view key);

void compareMembers(const Field& stored, const Json& derived, bool isMap)
{
    const std::vector<std::pair<std::string_view, Field>> members = stored.members();
    const std::map<std::string_view, Field> byKey(members.begin(), members.end());
    stored.require(!isMap || members.size() <= derived.size(), "has an entry that deriving it again does not give");
    const bool isDescriptor = derived.contains("size_bytes");
    for (const auto& [key, value] : derived.get_ref<const Json::object_t&>()) {
        const auto found = byKey.find(key);
        const bool isPassedOver = kProse.contains(key) || (isDescriptor && key.ends_with("path")) ||
                                  (found == byKey.end() && kMayBeAbsent.contains(key));
        if (isMap || !isPassedOver) {
            compare(found != byKey.end() ? found->second : stored[key], value, isMap ? std::string_view() : key);
        }
    }
}

void compare(const Field& stored, const Json& derived, std::string_view key)
{
    const Json& value = stored.json();
    if (kWholeValues.contains(key) || !derived.is_structured()) {
        const bool isReal =
            (value.is_number_float() || derived.is_number_float()) && value.is_number() && derived.is_number();
        if (isReal ? !isClose(value.get<double>(), derived.get<double>()) : !isSameValue(value, derived)) {
            rejectAs(stored, derived);
        }
    } else if (derived.is_object()) {
        compareMembers(stored, derived, kMaps.contains(key));
    } else if (const std::vector<Field> items = stored.items(); items.size() != derived.size()) {
        stored.reject(
            fmt::format("has {}, but deriving it again gives {}", countOf(items.size(), "item"), derived.size()));
    } else if (!kUnordered.contains(key)) {
        for (std::size_t at = 0; at < items.size(); ++at) {
            compare(items[at], derived[at], {});
        }
    } else if (!std::is_permutation(value.begin(), value.end(), derived.begin(), isSameValue)) {
        rejectAs(stored, derived);
    }
}

} // namespace

bool isSameValue(const Json& a, const Json& b)
{
    if (a.is_number() && b.is_number()) {
        return isSameNumber(a, b);
    }
    if (a.type() != b.type() || a.size() != b.size() || !a.is_structured()) {
        return a == b;
    }
    if (a.is_array()) {
        return std::equal(a.begin(), a.end(), b.begin(), isSameValue);
    }
    std::map<std::string_view, const Json*> others;
    for (const auto& [key, value] : b.get_ref<const Json::object_t&>()) {
        others.emplace(key, &value);
    }
    return std::ranges::all_of(a.get_ref<const Json::object_t&>(), [&](const auto& member) {
        const auto other = others.find(member.first);
        return other != others.end() && isSameValue(member.second, *other->second);
    });
}

bool isClose(double a, double b)
{
    constexpr double kTolerance = 1e-12;
    return std::abs(a - b) <= kTolerance * std::max({1.0, std::abs(a), std::abs(b)});
}

void requireDerived(const Field& stored, const Json& derived)
{
    compare(stored.under("EV-DERIVED"), derived, {});
}

} // namespace assay::ppu
